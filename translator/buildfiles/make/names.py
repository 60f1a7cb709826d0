"""Rename the sources in a Makefile. Where `.cu` becomes `.cpp`, keep their rules apart from those of C++ files."""

import re
from collections.abc import Iterable, Sequence

from translator.buildfiles.editing import Word
from translator.buildfiles.make.functions import UNKNOWN, listing_patterns, spelled, stem_of
from translator.buildfiles.make.graph import Step
from translator.buildfiles.make.job import Job
from translator.buildfiles.make.reading import Line, text_of
from translator.buildfiles.make.syntax import Call, Recipe, Rule, calls_in, split_words
from translator.buildfiles.port import CUDA_SUFFIX, joined

_PLAIN_NAME = re.compile(r"[\w./+@-]+")
_MESSAGES = ("info", "warning", "error")


def rename_sources(job: Job) -> None:
    _separate_rules(job)
    for line in job.lines_with(".c"):
        statement = line.statement
        heads = [*statement.targets, *statement.pattern] if isinstance(statement, Rule) else []
        _rename(job, line, [*heads, *statement.words])
    for step in job.graph.steps.values():
        for name in (name for name in step.made if name.endswith(".cu") and step.recipes):
            message = f"{name} is made by the build, so it is still CUDA. Translate what it is made from."
            job.refuse(step.line, step.rule.start, message)


def _rename(job: Job, line: Line, words: Sequence[Word]) -> None:
    for word in words:
        if ".c" not in word.text.lower():
            continue
        calls = list(calls_in([word]))
        if calls:
            _rename_around(job, line, word, calls)
        elif not ("*" in word.text and _list_matches(job, line, word, job.variables.words(word.text))):
            _rename_word(job, line, word)


def _rename_around(job: Job, line: Line, word: Word, calls: list[Call]) -> None:
    done = word.start
    for call in calls:
        _rename_word(job, line, Word(word.text[done - word.start : call.word.start - word.start], done, done))
        done = call.word.end
        if call.name not in _MESSAGES and not _list_call(job, line, call):
            for argument in call.arguments:
                _rename(job, line, split_words(argument.text, argument.start))
    _rename_word(job, line, Word(word.text[done - word.start :], done, word.end))


def _rename_word(job: Job, line: Line, word: Word) -> None:
    if not (suffixes := list(CUDA_SUFFIX.finditer(word.text))):
        return
    port, folder = job.port, job.makefile.folder
    named = job.variables.words(word.text[: suffixes[0].end()]) if ":" not in word.text else []
    for name in named:
        if reason := port.untranslated(folder, name):
            job.refuse(line, word.start, reason)
            return
    suffix = port.renamed(".cu", (port.find(folder, name) for name in named) if port.clashes else ())
    for match in suffixes:
        job.editor(line).replace(word.start + match.start(), word.start + match.end(), suffix)


def _list_matches(job: Job, line: Line, word: Word, patterns: Sequence[str], recursive: bool = False) -> bool:
    """List the files in place of patterns that would now match others. Return whether that was done."""
    port, folder = job.port, job.makefile.folder
    before = {p: port.glob(joined(folder, p), recursive=recursive) for p in patterns}
    renamed = (joined(folder, port.renamed(pattern)) for pattern in patterns)
    after = {path for pattern in renamed for path in port.glob(pattern, recursive=recursive, translated=True)}
    if after == {path for paths in before.values() for path in paths}:
        return False
    if not any(before.values()) and all(map(CUDA_SUFFIX.search, patterns)):
        return True  # It matched nothing, and left as it is, it still does.
    names = (spelled(port.paths.get(path, path), folder, p) for p, paths in before.items() for path in paths)
    _write_names(job, line, word, names)
    return True


def _list_call(job: Job, line: Line, call: Call) -> bool:
    if call.name == "shell":
        patterns, recursive = listing_patterns(job.variables.expand(call.arguments[0].text)[0])
        if not patterns and re.search(r"\*\.c(?:u|pp)\b", call.word.text) and _is_merged(job):
            message = "this command can no longer tell CUDA from C++ by the suffix. Name the files."
            job.refuse(line, call.word.start, message)
        return _list_matches(job, line, call.word, patterns, recursive)
    if call.name not in ("filter", "filter-out") or len(call.arguments) != 2:
        return False
    names = job.variables.words(call.arguments[1].text)
    patterns = job.variables.words(call.arguments[0].text)
    new = {name: job.port.renamed(name, [job.graph.source_of(name)]) for name in names}
    before = [name for name in names if any(stem_of(p, name) is not None for p in patterns)]
    after = [n for n in names if any(stem_of(job.port.renamed(p), new[n]) is not None for p in patterns)]
    if before == after or any("%" not in pattern for pattern in patterns):
        return False
    _write_names(job, line, call.arguments[0], (new[name] for name in before))
    _rename(job, line, split_words(call.arguments[1].text, call.arguments[1].start))
    return True


def _write_names(job: Job, line: Line, word: Word, names: Iterable[str]) -> None:
    if text := _listed(job, line, word.start, names):
        job.replace(line, word, text.strip())


def _listed(job: Job, line: Line, offset: int, names: Iterable[str]) -> str:
    """Return the names as make's words, or nothing if one holds a character that is special to make."""
    distinct = list(dict.fromkeys(names))
    for name in (name for name in distinct if not _PLAIN_NAME.fullmatch(name)):
        job.refuse(
            line, offset, f"the files must now be named here, and make cannot name {name!r}. Rename it."
        )
        return ""
    return " ".join(distinct) + " "


def _is_merged(job: Job) -> bool:
    """Whether former CUDA files now share their suffix with others."""
    suffix = job.target.suffix
    return any(path.endswith(suffix) for path in job.port.below(job.makefile.folder))


def _separate_rules(job: Job) -> None:
    """Turn a rule for `%.cu` into a static pattern rule, since it would now catch C++ files or lose to their rule."""
    steps = [
        step for step in job.graph.steps.values() if step.is_implicit and step.recipes and step.prerequisites
    ]
    for step in (step for step in steps if step.prerequisites[0].endswith(".cu")):
        clashing = [
            names[0] for names in step.made.values() if job.graph.source_of(names[0]) in job.port.clashes
        ]
        if clashing and not step.pattern.startswith(step.prerequisites[0]):
            message = (
                f"{clashing[0]} could not take its usual new name, so this rule misses it. Give it its own."
            )
            job.refuse(step.line, step.rule.start, message)
        elif _has_rival(job, step, steps):
            _make_static(job, step)


def _has_rival(job: Job, step: Step, steps: list[Step]) -> bool:
    source, pattern = job.port.renamed(step.prerequisites[0]), job.port.renamed(step.pattern)
    for other in steps:
        is_same_shape = (other.pattern, other.prerequisites[0]) == (pattern, source)
        overlaps = other.prerequisites[0].endswith(job.target.suffix) and any(
            (own := step.prerequisites_of(name)) and job.port.renamed(own[0]) == names[0]
            for name, names in other.made.items()
        )
        if (is_same_shape or overlaps) and _recipe(other) != _recipe(step):
            return True
    left_to_make = (step.prerequisites_of(name) for name in job.graph.unmade)
    return any(own and job.graph.source_of(job.port.renamed(own[0])) for own in left_to_make)


def _recipe(step: Step) -> list[str]:
    return [text_of(line.statement) for line in step.recipes]


def _make_static(job: Job, step: Step) -> None:
    editor, rule, port = job.editor(step.line), step.rule, job.port
    if any(UNKNOWN in name for name in job.graph.unmade):
        job.refuse(
            step.line,
            rule.start,
            "this rule can no longer tell CUDA from C++ by the suffix. Name its targets.",
        )
        return
    made = (port.renamed(name, [job.graph.source_of(names[0])]) for name, names in step.made.items())
    if not (targets := _listed(job, step.line, rule.start, made)):
        return
    targets = targets.strip() or "$(NO_TARGETS)"
    if "%" in rule.targets[0].text:
        editor.insert(rule.targets[0].start, f"{targets}: ")
    else:
        colon = step.line.source.text.index(":", rule.targets[0].end)
        editor.replace(rule.targets[0].start, colon + 1, f"{targets}: {step.pattern}: %{job.target.suffix}")
    lines, goal = job.makefile.lines, job.graph.first_goal
    is_first = goal is None or lines.index(step.line) < lines.index(goal.line)
    if is_first and not job.variables.words("$(.DEFAULT_GOAL)"):
        last = [line for line in step.recipes if isinstance(line.statement, Recipe)][-1]
        offset = last.source.next_line(last.statement.end)
        job.editor(last).insert_lines(
            offset, ["# The rule above is not the default goal.", ".DEFAULT_GOAL :="]
        )
