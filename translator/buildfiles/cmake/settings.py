"""Variables and properties that set how CUDA is compiled."""

import re

from translator.buildfiles.cmake.job import Job, assignment, is_on
from translator.buildfiles.cmake.syntax import Command, value_of
from translator.buildfiles.cmake.vocabulary import ARCHITECTURES, OBSOLETE, SEPARABLE
from translator.buildfiles.editing import Word
from translator.buildfiles.flags import raised_standard

_SHARED_WITH_CXX = re.compile(r"(?:CMAKE_)?CUDA_(?:STANDARD(?:_REQUIRED)?|EXTENSIONS)")
_STANDARDS = frozenset({"CMAKE_CXX_STANDARD", "CXX_STANDARD", "CMAKE_CUDA_STANDARD", "CUDA_STANDARD"})


def translate_settings(job: Job) -> None:
    for command in job.commands:
        if command.name in ("set_target_properties", "set_source_files_properties"):
            _properties(job, command)
        elif command.name == "set_property":
            _property(job, command)
        elif command.name == "target_compile_features" and not job.target.build.has_own_language:
            values = command.values
            twins = [
                index
                for index, value in enumerate(values)
                if value[:5] == "cuda_" and f"cxx_{value[5:]}" in values
            ]
            job.remove_arguments(command, twins)
        elif (name_and_words := assignment(command))[0]:
            _variable(job, command, *name_and_words)


def _variable(job: Job, command: Command, name: str, words: list[Word]) -> None:
    if name in SEPARABLE:
        job.links_device_code |= bool(words) and is_on(words[0])
    is_read = name in ARCHITECTURES and re.search(
        rf"\{{{name}\}}|\b{name}\s+(?:[A-Z_]+\s+)?[\d\"]*\d\"?\s*\)", _tests(job)
    )
    if _is_needless(job, name, words) and not is_read:
        job.remove(command)
    elif words:
        _change_value(job, name, words[0])


def _tests(job: Job) -> str:
    """The commands in which a variable's value decides something."""
    tests = (command for command in job.commands if command.name in ("if", "elseif", "foreach", "list"))
    return "\n".join(job.text[command.head.start : command.end] for command in tests)


def _properties(job: Job, command: Command) -> None:
    if "PROPERTIES" not in command.values:
        return
    first = command.values.index("PROPERTIES") + 1
    removed: list[int] = []
    for index in range(first, len(command.arguments) - 1, 2):
        if _set(job, command, command.arguments[: first - 1], command.arguments[index : index + 2]):
            removed += index, index + 1
    if removed and len(removed) == len(command.arguments) - first:
        job.remove(command)
    else:
        job.remove_arguments(command, removed)


def _property(job: Job, command: Command) -> None:
    values = command.values
    if "PROPERTY" in values[:-1]:
        index = values.index("PROPERTY")
        targets = [word for word in command.arguments[1:index] if not word.text.startswith("APPEND")]
        if _set(job, command, targets, command.arguments[index + 1 :]):
            job.remove(command)


def _set(job: Job, command: Command, owners: list[Word], setting: list[Word]) -> bool:
    """Translate one setting, and return whether it is to be removed."""
    name, words = value_of(setting[0]), setting[1:]
    if (
        name in SEPARABLE
        and words
        and is_on(words[0])
        and job.port.links_device_code(job.listing.source, is_asked=True)
    ):
        job.add_after(
            command, f"{job.target.name}_separable_compilation({' '.join(word.text for word in owners)})"
        )
    if _is_needless(job, name, words):
        return True
    if words:
        _change_value(job, name, words[0])
    return False


def _is_needless(job: Job, name: str, words: list[Word]) -> bool:
    if not job.target.build.has_own_language and _SHARED_WITH_CXX.fullmatch(name):
        return not (name in _STANDARDS and words and _year(words[0]) > job.target.build.least_standard)
    return name in OBSOLETE or name in ARCHITECTURES or name in SEPARABLE


def _change_value(job: Job, name: str, word: Word) -> None:
    if name in ("LANGUAGE", "LINKER_LANGUAGE") and value_of(word) == "CUDA":
        job.replace(word, job.target.build.cmake_language)
    elif (
        name in _STANDARDS
        and (year := _year(word))
        and ("CUDA" in name or not job.target.build.has_own_language)
    ):
        job.replace(word, str(max(year, _least_standard(job))))


def _least_standard(job: Job) -> int:
    """Return the later of the CUDA and C++ standards, since one now serves both."""
    assignments = () if job.target.build.has_own_language else map(assignment, job.commands)
    years = (_year(words[0]) for name, words in assignments if name in _STANDARDS and words)
    return max([job.target.build.least_standard, *years])


def _year(word: Word) -> int:
    """Return the year of a C++ standard, or 0 if it is not a literal."""
    text = value_of(word)
    return int(raised_standard(f"c++{text}", 11)[3:]) if len(text) == 2 and text.isdigit() else 0
