"""nvcc's flags, wherever a CMake file holds them."""

import re

from translator.buildfiles import nvcc
from translator.buildfiles.cmake.job import LANGUAGE_TEST, Job, assignment
from translator.buildfiles.cmake.syntax import Command, flag_words, value_of
from translator.buildfiles.cmake.vocabulary import FLAGS_VARIABLE
from translator.buildfiles.editing import Word
from translator.buildfiles.flag_reader import read_flags
from translator.buildfiles.flags import translate_flags
from translator.buildfiles.macros import missed_macro

_HOLD_FLAGS = frozenset(
    "add_compile_options add_definitions add_link_options link_libraries set_property "
    "set_source_files_properties set_target_properties target_compile_options target_link_libraries "
    "target_link_options cuda_add_executable cuda_add_library".split()
)
_DEFINE_MACROS = frozenset({"add_compile_definitions", "target_compile_definitions"})
_SCOPES = frozenset({"PRIVATE", "PUBLIC", "INTERFACE", "BEFORE"})
_MACRO = re.compile(r"(?:-D)?([A-Za-z_]\w*(?:=.*)?)")


def translate_options(job: Job) -> None:
    for command in job.commands:
        if command in job.removed:
            continue
        name, words = assignment(command)
        if FLAGS_VARIABLE.fullmatch(name):
            _flags_variable(job, command, name, words)
        elif name:
            is_list = name in job.project.option_variables - job.project.flag_variables
            _translate(job, words, for_nvcc=is_list or name in job.project.flag_variables, is_list=is_list)
            _keep_earlier_flags(job, command, name, words)
        elif command.name in _HOLD_FLAGS:
            _command_flags(job, command)
        if not job.target.build.compiles_kernels:
            _report_missed_macros(job, command)


def macros_of(job: Job, command: Command) -> list[str]:
    """The definitions, as `NAME[=VALUE]`, that a command may give to CUDA sources."""
    name, words = assignment(command)
    if command.name in _DEFINE_MACROS:
        values = command.values[command.name.startswith("target") :]
        items = (word for value in values if value not in _SCOPES for word in job.expand(value))
        texts = (re.sub(r"^\$<.*>:|>$", "", item) if "$<" in item else item for item in items)
        return [match[1].replace('\\"', '"') for text in texts if (match := _MACRO.fullmatch(text))]
    if FLAGS_VARIABLE.fullmatch(name) or command.name in _HOLD_FLAGS:
        own = (word.text for word in flag_words(words or command.arguments) if word.text != f"${{{name}}}")
        flags = read_flags([part for text in own for part in job.expand(text)])
        return [flag.value for flag in flags if flag.name == "--define-macro"]
    return []


def _report_missed_macros(job: Job, command: Command) -> None:
    units = [path for path in job.port.below(job.folder) if path in job.port.renames]
    for definition in macros_of(job, command):
        if message := missed_macro(job.port, definition, units or job.port.renames):
            job.editor.report(
                command.head.start, message, is_error=command.depth == 0 and "$" not in definition
            )


def _translate(job: Job, arguments: list[Word], *, for_nvcc: bool, is_list: bool) -> list[str]:
    """Translate the flags among some arguments, and return the words that are left.

    With `is_list`, a space within quotes does not part two flags.
    """
    if not any("-" in argument.text or "/lib" in argument.text for argument in arguments):
        return [word.text for word in flag_words(arguments)]
    words = flag_words(arguments)
    texts = [word.text for word in words]
    changes = list(translate_flags(texts, job.target, job.expand, for_nvcc=for_nvcc))
    standards = [word for word in words if word.text.startswith("-std=") and not for_nvcc]
    for word in standards if not job.target.build.has_own_language else ():
        job.editor.apply_flags(
            [word], translate_flags([word.text], job.target, job.expand, for_nvcc=True), is_built=True
        )
    job.links_device_code |= any(change.flag.setting in nvcc.LINKS_DEVICE_CODE for change in changes)
    changes = [change._replace(text="") if change.flag.name == "--device-c" else change for change in changes]
    for index, change in enumerate(changes if is_list else ()):
        start = words[change.flag.first].start
        around = next(argument.text for argument in arguments if argument.start <= start < argument.end)
        if change.text and around.startswith('"') and "SHELL:" not in around:
            changes[index] = change._replace(text=change.text.replace(" ", ";"))
    job.editor.apply_flags(words, changes, is_built=True)
    gone = {
        i for change in changes if change.text == "" for i in range(change.flag.first, change.flag.last + 1)
    }
    return [text for index, text in enumerate(texts) if index not in gone]


def _command_flags(job: Job, command: Command) -> None:
    """Translate a command's flags. They are nvcc's within a test for its language, and after FindCUDA's OPTIONS."""
    arguments = [word for word in command.arguments if word not in job.settled]
    groups: list[tuple[bool, list[Word]]] = []
    is_list = not any(value.endswith("_FLAGS") for value in command.values)
    depth, is_options, for_nvcc = 0, False, False
    for word in arguments:
        if not depth:
            for_nvcc = is_options or bool(LANGUAGE_TEST.search(word.text))
        if not groups or groups[-1][0] != for_nvcc:
            groups.append((for_nvcc, []))
        groups[-1][1].append(word)
        depth = max(0, depth + word.text.count("$<") - word.text.count(">"))
        is_options |= word.text == "OPTIONS"
    left = [
        text
        for for_nvcc, words in groups
        for text in _translate(job, words, for_nvcc=for_nvcc, is_list=is_list)
    ]
    flags = [text for text in left[command.name.startswith("target") :] if text not in _SCOPES]
    if command.name.endswith("_options") and not flags and flag_words(arguments)[len(left) :]:
        job.remove(command)
    elif any(for_nvcc for for_nvcc, _ in groups):
        _doubt_merged_macros(job, command, flags)


def _doubt_merged_macros(job: Job, command: Command, flags: list[str]) -> None:
    port = job.port
    names = [flag.value.partition("=")[0] for flag in read_flags(flags) if flag.name == "--define-macro"]
    if names and not job.target.build.has_own_language:
        hosts = (path for path in port.below(job.folder) if path.endswith((".cpp", ".cc", ".cxx")))
        seen = {path for host in hosts for path in port.reached_from(host)}
        for name in (name for name in names if any(port.mentions(path, name) for path in seen)):
            job.doubt(command.head, f"{name} was defined for CUDA files alone, and now C++ files see it too.")


def _flags_variable(job: Job, command: Command, name: str, words: list[Word]) -> None:
    left = _translate(job, words, for_nvcc=True, is_list=False)
    itself = f"${{{name}}}"
    adds = command.name != "set" or any(itself in word.text for word in words)
    if all(text == itself for text in left) and (adds or not job.target.build.has_own_language):
        job.remove(command)
        return
    _doubt_merged_macros(job, command, left)
    new = FLAGS_VARIABLE.sub(rf"CMAKE_{job.target.build.cmake_language}_FLAGS\1", name)
    if name.startswith("CUDA_NVCC") or len(words) > 1 or not words[0].text.startswith('"'):
        _join_list(
            job,
            command,
            new,
            words,
            keeps=command.name != "set" or not (adds or job.target.build.has_own_language),
        )
    elif not adds and not job.target.build.has_own_language:
        _prepend(job, command, new, words[0])


def _join_list(job: Job, command: Command, name: str, words: list[Word], *, keeps: bool) -> None:
    """Turn FindCUDA's list of flags into the one string that a language's variable takes."""
    named = command.arguments[command.name != "set"]
    job.settled.add(named)
    job.editor.replace(command.head.start, named.end, f'string(JOIN " " {name}' + f" ${{{name}}}" * keeps)
    if words and words[-1] != command.arguments[-1]:
        job.editor.replace(words[-1].end, command.arguments[-1].end, "")
    if "PARENT_SCOPE" in command.values:
        job.add_after(command, f'set({name} "${{{name}}}" PARENT_SCOPE)')
    if any(
        word.text.startswith('"') and re.search(r";|\$\{(?!CUDA_NVCC|CMAKE_)", word.text) for word in words
    ):
        job.add_after(command, f'string(REPLACE ";" " " {name} "${{{name}}}")')


def _prepend(job: Job, command: Command, name: str, word: Word) -> None:
    """Add former CUDA flags to those of C++, rather than replace them."""
    if "CACHE" in command.values or not word.text.startswith('"'):
        _join_list(job, command, name, [word], keeps=True)
    else:
        job.editor.insert(word.start + 1, f"${{{name}}} ")


def _keep_earlier_flags(job: Job, command: Command, name: str, words: list[Word]) -> None:
    """Make a `set` of C++'s flags keep the earlier value, which now holds the former CUDA flags."""
    if job.target.build.has_own_language or command.name != "set" or not name.startswith("CMAKE_CXX_FLAGS"):
        return
    earlier = (other for other in job.commands[: job.commands.index(command)] if other not in job.removed)
    suffix = name.removeprefix("CMAKE_CXX_FLAGS")
    follows = any(
        (m := FLAGS_VARIABLE.fullmatch(assignment(other)[0])) and (m[1] or "") == suffix for other in earlier
    )
    if follows and len(words) == 1 and f"${{{name}}}" not in value_of(words[0]):
        _prepend(job, command, name, words[0])
