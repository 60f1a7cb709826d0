"""Put the target's compiler wherever nvcc is named, and report what else needs NVIDIA's toolkit."""

import re
from itertools import pairwise

from translator.buildfiles import nvcc
from translator.buildfiles.editing import Word
from translator.buildfiles.kinds import is_makefile_name
from translator.buildfiles.make.commands import Command
from translator.buildfiles.make.functions import LOOKUP
from translator.buildfiles.make.job import Job
from translator.buildfiles.make.reading import Line, text_of
from translator.buildfiles.make.syntax import (
    Assignment,
    Call,
    Directive,
    Recipe,
    all_calls,
    calls_in,
    split_words,
)
from translator.buildfiles.port import joined

_AS_CUDA = re.compile(r"-x[ =]+cu\b")
_PATH = re.compile(r"""["']?(?:(?:.*bin|\$.*[)}])["']?/+)?nvcc(?:\.exe)?["']?""")
_COMPARED = re.compile(r"""(?<=[(,"'\s])nvcc(?=\s*[),"'])""")
_TOOL = re.compile("|".join(rf"(?<![\w-]){re.escape(tool)}(?![\w-])" for tool in sorted(nvcc.TOOLS)))
_TOOLKIT = re.compile(r"/cuda\b")


def replace_nvcc(job: Job) -> None:
    for line in job.lines_with("nvcc", "$(shell", "$(wildcard"):
        statement = line.statement
        if isinstance(statement, Assignment) and statement.operator == "!=":
            _replace_in_command(job, line, statement)
        elif isinstance(statement, Assignment) and not _is_part_of_names(job, statement.name):
            _replace_in_value(job, line, statement.words)
        elif isinstance(statement, Directive) and statement.keyword.startswith(("if", "else")):
            for match in _COMPARED.finditer(line.source.text, statement.start, statement.end):
                job.editor(line).replace(*match.span(), job.cxx)
        for call in all_calls(statement.words):
            _replace_search(job, line, call)
    for line in job.lines_with("="):
        if isinstance(line.statement, Recipe):
            _quote_handed_compiler(job, line)
    for command in job.commands:
        if tool := nvcc.TOOLS.intersection(map(nvcc.program_name, command.programs)):
            message = f"{min(tool)} works only with CUDA. Replace this command."
            job.refuse(command.line, command.words[0].start, message)
        elif not command.driver and _compiles_cuda(command):
            message = f"this compiles CUDA with a program that uncuda does not know. Have it run {job.cxx}."
            job.refuse(command.line, command.words[0].start, message)


def _compiles_cuda(command: Command) -> bool:
    is_compilation = not {"-c", "-o"}.isdisjoint(command.arguments) and "hipcc" not in map(
        nvcc.program_name, command.programs
    )
    return is_compilation and any(name.endswith(".cu") for name in command.inputs)


def _quote_handed_compiler(job: Job, line: Line) -> None:
    """Quote the compiler in `make CC=$(NVCC)`, since it is now several words.

    Where there is no CUDA, CC compiles C.
    """
    for word in line.statement.words:
        name, equals, value = word.text.partition("=")
        if not (equals and name.isidentifier()) or not any(map(nvcc.is_compiler, job.variables.words(value))):
            continue
        paths = _entered_files(job, line)
        texts = [source.text for source in map(job.port.read, filter(is_makefile_name, paths)) if source]
        compiling_as_cuda = list(filter(_AS_CUDA.search, texts))
        if any("nvcc" not in text for text in compiling_as_cuda):
            message = "the Makefile that gets this compiler has -x cu, and is not read as nvcc's."
            job.refuse(line, word.start, f"{message} Set {name} = nvcc there too.")
        has_cuda = not paths or compiling_as_cuda or any(path in job.port.renames for path in paths)
        is_for_c = name == "CC" and not has_cuda
        if is_for_c or _PATH.fullmatch(value):
            job.replace(line, word, f'{name}="{job.cc if is_for_c else job.cxx}"')
        elif value[0] not in "\"'":
            job.replace(line, word, f'{name}="{value}"')


def _entered_files(job: Job, line: Line) -> list[str]:
    texts = [word.text for word in line.statement.words]
    entered = (after for before, after in pairwise(texts) if before in ("cd", "-C"))
    folders = [joined(job.makefile.folder, name) for text in entered for name in job.variables.words(text)]
    return [path for folder in folders for path in job.port.below(folder)]


def names_nvcc(job: Job, word: Word) -> bool:
    """Whether the word itself must change, there being no variable behind it that will."""
    is_unset = word.text in ("$(NVCC)", "${NVCC}") and "NVCC" not in job.variables.definitions
    return is_unset or bool(_PATH.fullmatch(word.text))


def _replace_in_value(job: Job, line: Line, words: list[Word]) -> None:
    for word in words:
        if _PATH.fullmatch(word.text):
            job.replace(line, word, job.cxx)
    for call in calls_in(words):
        if call.name in ("if", "or", "strip", "firstword"):
            for argument in call.arguments:
                _replace_in_value(job, line, split_words(argument.text, argument.start))


def _replace_in_command(job: Job, line: Line, assignment: Assignment) -> None:
    """Replace nvcc in an assignment that runs a command, such as `NVCC != which nvcc`."""
    if (lookup := LOOKUP.fullmatch(text_of(assignment))) and nvcc.is_compiler(lookup[1]):
        operator = line.source.text.index("!=", assignment.start)
        job.editor(line).replace(operator, assignment.end, f":= {job.cxx[:-1]}_IF_INSTALLED)")


def _is_part_of_names(job: Job, name: str) -> bool:
    """Whether a variable is used within a name, as in `build-$(COMPILER)`, where a command line cannot go."""
    glued = re.compile(rf"[\w./-]\$[({{]{re.escape(name)}[)}}]")
    return any(
        (found := glued.search(line.source.text, line.statement.start, line.statement.end))
        and line.source.text[found.start() - 1 : found.start() + 1] != "\t-"
        for line in job.lines_with(name.lower())
    )


def _replace_search(job: Job, line: Line, call: Call) -> None:
    if call.name not in ("shell", "wildcard"):
        return
    argument = call.arguments[0].text.strip()
    lookup = LOOKUP.fullmatch(argument)
    sought = job.variables.words(lookup[1] if lookup else argument)
    if not any(map(nvcc.is_compiler, sought)):
        is_test = isinstance(line.statement, Directive)
        if tool := _TOOL.search(argument):
            job.doubt(line, call.word.start, f"{tool[0]} is NVIDIA's, and will give no answer here.")
        elif is_test and any(map(_TOOLKIT.search, sought)):
            job.doubt(
                line, call.word.start, "this looks for the CUDA toolkit, which the build no longer needs."
            )
    elif lookup or (call.name == "wildcard" and len(sought) == 1):
        job.replace(line, call.word, f"{job.cxx[:-1]}_IF_INSTALLED)")
    else:
        message = f"this asks nvcc a question. Check what the build does with the {job.target.title} compiler's answer."
        job.doubt(line, call.word.start, message)
