"""Rename what is left in the arguments: sources, libraries, variables and languages."""

import re

from translator.buildfiles import nvcc
from translator.buildfiles.cmake import vocabulary
from translator.buildfiles.cmake.job import LANGUAGE_TEST, Job
from translator.buildfiles.cmake.syntax import Command, quoted, value_of
from translator.buildfiles.editing import Word
from translator.buildfiles.flags import library_for
from translator.buildfiles.port import CUDA_SUFFIX, is_outside, joined, relative

_LINKS = frozenset({"target_link_libraries", "link_libraries"})
_NAMES_FOLDERS = re.compile(r"(?:target_|cuda_)?(?:include|link)_directories")
_RUNS = frozenset({"add_custom_command", "add_custom_target", "execute_process", "try_compile", "try_run"})
_COMPILER = re.compile(r"\$\{(?:CMAKE_CUDA_COMPILER|CUDA\w*_NVCC_EXECUTABLE)\}|(?:.*/)?nvcc")
_GLOB_KEYWORDS = frozenset({"CONFIGURE_DEPENDS", "FOLLOW_SYMLINKS", "LIST_DIRECTORIES", "RELATIVE"})
_FILE_NAME = re.compile(r"""[^\s";:>]*$""")
_KEYWORDS = frozenset({"PRIVATE", "PUBLIC", "INTERFACE", "SYSTEM", "BEFORE", "AFTER"})


def translate_names(job: Job) -> None:
    for command in job.commands:
        if command in job.removed:
            continue
        if command.name == "file" and command.values[:1] in (["GLOB"], ["GLOB_RECURSE"]):
            _glob(job, command)
        elif command.name in _LINKS:
            _libraries(job, command)
        elif _NAMES_FOLDERS.fullmatch(command.name):
            _folders(job, command)
        elif command.name in _RUNS:
            _report_nvcc(job, command)
        elif command.name in ("find_library", "find_path", "find_program"):
            _report_search(job, command)
        _report_c_files(job, command)
        for word in command.arguments:
            if word not in job.settled and "cu" in word.text.lower():
                _rename_sources(job, command, word)
                _rename_variables(job, command, word)
                _rename_languages(job, word)


def _glob(job: Job, command: Command) -> None:
    """Translate a `file(GLOB)`. If its renamed patterns would match other files, list the files instead."""
    port, recursive = job.port, command.values[0] == "GLOB_RECURSE"
    values = command.values
    words = [
        word
        for index, word in enumerate(command.arguments)
        if index > 1
        and values[index] not in _GLOB_KEYWORDS
        and values[index - 1] not in ("RELATIVE", "LIST_DIRECTORIES")
    ]
    patterns = [joined(job.folder, text) for word in words for text in job.expand(value_of(word))]
    if any("$" in pattern for pattern in patterns):
        if any(pattern.endswith((".cu", job.target.suffix)) for pattern in patterns) and _is_merged(job):
            job.refuse(
                command.head, "this search can no longer tell CUDA from C++ by the suffix. Name the files."
            )
        return
    before = {path for pattern in patterns for path in port.glob(pattern, recursive=recursive)}
    renamed = map(port.renamed, patterns)
    if before != {
        path for pattern in renamed for path in port.glob(pattern, recursive=recursive, translated=True)
    }:
        names = sorted(relative(port.paths.get(path, path), job.folder) for path in before)
        job.settled.update(words)
        job.replace(command.arguments[0], "GLOB")
        literal = (quoted(re.sub(r"[*?[]", r"[\g<0>]", name)) for name in names)
        job.editor.replace(words[0].start, words[-1].end, " ".join(literal) or '""')


def _is_merged(job: Job) -> bool:
    paths = job.port.below(job.folder)
    return any(path.endswith(job.target.suffix) for path in paths) and not job.port.renames.keys().isdisjoint(
        paths
    )


def _libraries(job: Job, command: Command) -> None:
    for index, (word, value) in enumerate(zip(command.arguments, command.values, strict=True)):
        if index == 0 and command.name != "link_libraries":
            continue
        is_plain = nvcc.LIBRARY.fullmatch(value) and value not in job.project.own_targets
        found = library_for(value, job.target) if is_plain else vocabulary.library(value, job.target)
        if found:
            job.replace(word, found[0] or vocabulary.RUNTIME_TARGET)
            if found[1]:
                job.doubt(word, found[1])


def _folders(job: Job, command: Command) -> None:
    removed = []
    first = command.name.startswith("target")
    for index, value in list(enumerate(command.values))[first:]:
        folders = job.expand(value)
        is_library_folder = re.fullmatch(r"\$\{\w*CUDA\w*_(?:LIBRARY_DIR|IMPLICIT_LINK_DIRECTORIES)\}", value)
        if is_library_folder or any(map(nvcc.TOOLKIT_FOLDER.fullmatch, folders)):
            removed.append(index)
        for folder in folders:
            path = joined(job.folder, folder)
            if is_outside(path) and path[0] != "/" and job.port.exists(path):
                job.doubt(command.arguments[index], job.port.lies_outside(folder))
    if removed and len(removed) == sum(value not in _KEYWORDS for value in command.values[first:]):
        job.remove(command)
    else:
        job.remove_arguments(command, removed)


def _report_nvcc(job: Job, command: Command) -> None:
    for index, word in enumerate(command.arguments[1:]):
        value = value_of(word)
        if command.values[index] == "COMMAND" and (
            _COMPILER.fullmatch(value) or nvcc.program_name(value) in nvcc.TOOLS
        ):
            job.settled.update(command.arguments[index + 1 :])
            is_needed = command.name == "add_custom_command" or "ALL" in command.values
            message = f"this runs a tool of CUDA's. Write the command for {job.target.title}."
            job.editor.report(word.start, message, is_error=is_needed)
            return


def _report_search(job: Job, command: Command) -> None:
    for word, value in list(zip(command.arguments, command.values, strict=True))[1:]:
        if nvcc.LIBRARY.fullmatch(value) or value in (
            "nvcc",
            "cuda.h",
            "cuda_runtime.h",
            "cudnn.h",
            "nccl.h",
        ):
            job.settled.update(command.arguments)
            job.refuse(
                word, f"this looks for CUDA's {value}. Look for its counterpart, or remove the search."
            )
            return


def _report_c_files(job: Job, command: Command) -> None:
    if not job.target.build.has_own_language and not job.sets_languages:
        for word in (word for word in command.arguments if value_of(word).endswith(".c")):
            paths = (job.port.find(job.folder, name) for name in job.expand(value_of(word)))
            if any(path and job.port.became_cxx(path) for path in paths):
                job.refuse(word, job.port.needs_cxx(value_of(word)))


def _rename_sources(job: Job, command: Command, word: Word) -> None:
    if command.name == "message":
        return
    for match in CUDA_SUFFIX.finditer(word.text):
        start = _FILE_NAME.search(word.text, 0, match.start())
        is_whole = match.end() >= len(word.text) - 1 and ";" not in word.text and "$<" not in word.text
        written = value_of(word) if is_whole or not start else word.text[start.start() : match.end()]
        names = job.expand(written) if "$" in written else [written]
        if reason := next(filter(None, (job.port.untranslated(job.folder, name) for name in names)), ""):
            job.refuse(word, reason)
            continue
        if "BINARY_DIR" in written and command.name in ("configure_file", "add_custom_command"):
            job.refuse(
                word, f"{written} is made by the build, so it is still CUDA. Translate what it is made from."
            )
        paths = (job.port.find(job.folder, name) for name in names) if job.port.clashes else ()
        job.editor.replace(
            word.start + match.start(), word.start + match.end(), job.port.renamed(".cu", paths)
        )


def _rename_variables(job: Job, command: Command, word: Word) -> None:
    for match in vocabulary.NAME.finditer(word.text):
        name, start, end = match[0], word.start + match.start(), word.start + match.end()
        is_read = job.text[start - 2 : start] == "${" and job.text[end : end + 1] == "}"
        is_value = is_read or (
            command.name in ("if", "elseif") and job.text[:start].split()[-1:] != ["DEFINED"]
        )
        whole = (start - 2, end + 1) if is_read else (start, end)
        if word.text != name and not is_read and "::" not in name and command.name == "message":
            continue
        if new := vocabulary.renamed(name, job.target):
            job.editor.replace(start, end, new)
        elif (number := vocabulary.version(name)) and is_value:
            job.editor.replace(*whole, number)
        elif (library := vocabulary.library(name, job.target)) and (is_read or "::" in name):
            job.editor.replace(*whole, library[0])
            if library[1]:
                job.editor.report(start, library[1], is_error=False)
        elif vocabulary.is_cmakes_own(name) and command.name != "message":
            _report_leftover(job, name, start)


def _report_leftover(job: Job, name: str, offset: int) -> None:
    if name in vocabulary.ARCHITECTURES or name in vocabulary.OBSOLETE:
        return
    message = f"{name} means nothing without CUDA, and has no counterpart. Change what depends on it."
    job.editor.report(offset, message, is_error=not vocabulary.is_harmless_when_empty(name))


def _rename_languages(job: Job, word: Word) -> None:
    for test in LANGUAGE_TEST.finditer(word.text):
        kind, _, listed = test[0][2:-1].partition(":")
        languages = ["CUDA"] if kind.endswith("_AND_ID") else listed.split(",")
        new = dict.fromkeys(
            job.target.build.cmake_language if language == "CUDA" else language for language in languages
        )
        text = f"$<{kind.replace('_LANG_AND_ID', '_LANGUAGE')}:{','.join(new)}>"
        is_for_nvcc = not kind.endswith("_AND_ID") or "NVIDIA" in listed
        job.editor.replace(word.start + test.start(), word.start + test.end(), text if is_for_nvcc else "0")
