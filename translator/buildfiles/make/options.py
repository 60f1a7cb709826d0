"""Translate flags where they are written: in the variables and recipes whose words reach nvcc."""

import re
from collections.abc import Sequence

from translator.buildfiles import nvcc
from translator.buildfiles.editing import Word
from translator.buildfiles.flag_reader import read_flags
from translator.buildfiles.flags import FlagChange, translate_flags
from translator.buildfiles.make.job import Job
from translator.buildfiles.make.reading import Line, text_of
from translator.buildfiles.make.syntax import REFERENCE, Assignment, calls_in, split_words

_NOT_FLAGS = frozenset({"shell", "eval", "info", "warning", "error", "wildcard", "findstring", "filter-out"})
_FOR_OTHERS = re.compile(r"shell\s|addprefix\s+-X")
_PASSED_ON = re.compile(r"""(?:-X\w+|--\w+-options)[ =](?:"[^"]*"|\S+)""")
_ARCHITECTURES = re.compile(r"(?:(?:sm_|compute_)\d+[af]?\s*)+")


def translate_options(job: Job) -> None:
    commands = [command for command in job.compilations if command.takes_cuda_flags]
    texts = [" ".join(word.text for word in command.words) for command in commands]
    if any(map(nvcc.is_compiler, job.variables.words("$(CC) $(CXX)"))):
        texts.append("$(LINK.c) $(LINK.cc) $(LDLIBS)")
    reached = job.variables.reached_from(texts, _read_by_nvcc)
    for line in job.lines_with("-", "/lib"):
        if isinstance(statement := line.statement, Assignment) and statement.words:
            emptied = _translate(job, line, statement.words, statement.name in reached)
            if emptied and statement.operator == "+=" and statement.is_alone:
                job.editor(line).remove_lines(statement.start, statement.end)
    for command in job.compilations:
        if "--device-link" not in command.settings:
            _translate(job, command.line, command.words, command.takes_cuda_flags)
    settings = (setting for command in commands for setting in command.settings)
    job.links_device_code = not nvcc.LINKS_DEVICE_CODE.isdisjoint(settings)
    _raise_host_standards(job)


def unused_architectures(job: Job) -> list[Line]:
    """The assignments, such as `ARCH = sm_70`, that would look as if they still had an effect."""
    return [
        line
        for line in job.lines_with("sm_", "compute_")
        if isinstance(line.statement, Assignment)
        and line.statement.is_alone
        and _ARCHITECTURES.fullmatch(text_of(line.statement))
        and not line.source.text.startswith("export", line.statement.start)
    ]


def _read_by_nvcc(text: str) -> str:
    """Return the text without what goes to the shell, or through nvcc to another tool."""
    if "-X" in text or "shell" in text or "-options" in text:
        text = REFERENCE.sub(lambda match: "" if _FOR_OTHERS.match(match[0], 2) else match[0], text)
        return _PASSED_ON.sub("", text)
    return text


def _weighed(job: Job, change: FlagChange) -> FlagChange:
    """Lower a flag's error to a warning, unless a plain `make` surely passes the flag."""
    spelling = change.flag.spelling.partition("$")[0]
    commands = [command for command in job.compilations if command.takes_cuda_flags]
    built = (command for command in commands if job.graph.is_built(command.line))
    if any(flag.spelling.startswith(spelling) for command in built for flag in command.default_flags):
        return change
    is_passed = any(flag.spelling.startswith(spelling) for command in commands for flag in command.flags)
    return change._replace(error="", doubt=change.error if is_passed else "")


def _translate(job: Job, line: Line, words: Sequence[Word], for_nvcc: bool) -> bool:
    """Translate the flags among some words, and return whether no word is left."""
    texts = [word.text for word in words]
    changes = list(translate_flags(texts, job.target, job.variables.words, for_nvcc=for_nvcc))
    changes = [_weighed(job, change) if change.error else change for change in changes]
    is_built = bool(changes) and job.graph.is_built(line)
    changed = {index for change in changes for index in range(change.flag.first, change.flag.last + 1)}
    for call in calls_in([word for index, word in enumerate(words) if index not in changed]):
        first = [flag.name for flag in read_flags(call.arguments[0].text.split())]
        if call.name == "addprefix" and first == ["--compiler-options"] and len(call.arguments) == 2:
            job.editor(line).replace(call.word.start, call.arguments[1].start, "")
            job.editor(line).replace(call.word.end - 1, call.word.end, "")
            _translate(job, line, split_words(call.arguments[1].text, call.arguments[1].start), False)
        elif call.name not in _NOT_FLAGS:
            for argument in call.arguments:
                _translate(job, line, split_words(argument.text, argument.start), for_nvcc)
    return job.editor(line).apply_flags(words, changes, is_built=is_built)


def _raise_host_standards(job: Job) -> None:
    """Raise each host `-std`, since host code includes the support headers and a later `-std` wins over ours."""
    for line in job.lines_with("-std="):
        for word in line.statement.words:
            if word.text.startswith("-std="):
                for change in translate_flags([word.text], job.target, job.variables.words, for_nvcc=True):
                    job.replace(line, word, change.text or word.text)
