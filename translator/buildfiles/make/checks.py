"""Report what the edits could not fix: paths that leave the tree, macros, and leftovers."""

from collections import Counter

from translator.buildfiles import nvcc
from translator.buildfiles.flag_reader import unquoted
from translator.buildfiles.flags import translate_flags
from translator.buildfiles.macros import missed_macro
from translator.buildfiles.make.commands import Command, Driver
from translator.buildfiles.make.functions import UNKNOWN
from translator.buildfiles.make.job import Job
from translator.buildfiles.make.reading import Line
from translator.buildfiles.make.syntax import Recipe
from translator.buildfiles.port import is_outside, joined


def report_outside_paths(job: Job) -> None:
    port, folder = job.port, job.makefile.folder
    for line in job.makefile.unread:
        job.doubt(line, line.statement.start, "this file was not found, so what it holds is not translated.")
    seen: set[str] = set()
    for command in job.compilations:
        folders = (unquoted(flag.value) for flag in command.flags if flag.name == "--include-path")
        for name in (*folders, *command.inputs):
            path = joined(folder, name)
            if path.startswith("..") and path not in seen and not name.endswith(".cu") and port.exists(path):
                seen.add(path)
                job.doubt(command.line, command.words[0].start, port.lies_outside(name))


def report_old_products(job: Job) -> None:
    """Report old objects and programs. They are copied with the rest, and make may take them for up to date."""
    for command in job.compilations:
        made = command.step.made if command.step and command.driver is Driver.NVCC else ()
        for name in (name for name in made if joined(job.makefile.folder, name) in job.port.files):
            job.doubt(
                command.line, command.words[0].start, f"{name} is left from a CUDA build. Run `make -B` once."
            )
            return


def report_missed_macros(job: Job) -> None:
    if job.target.build.compiles_kernels:
        return
    for command in (command for command in job.compilations if command.driver is Driver.NVCC):
        units = [path for name in command.inputs if (path := job.graph.source_of(name))]
        usual = {flag.value for flag in command.default_flags if flag.name == "--define-macro"}
        for flag in (flag for flag in command.flags if flag.name == "--define-macro"):
            if message := missed_macro(job.port, flag.value, units):
                report = job.refuse if flag.value in usual else job.doubt
                report(command.line, command.words[0].start, message)


def report_outside_edits(job: Job) -> None:
    """Report the edits that an included file outside the tree would need, since it is never written."""
    for path, line in job.makefile.included.items():
        if path in job.port.files or is_outside(line.source.path):
            continue
        editor = job.port.editors.pop(path, None)
        if editor and editor.has_edits:
            message = f"{job.makefile.name_of(path)} is written for CUDA, and is not among the sources. Name it too."
            job.refuse(line, line.statement.start, message)
        else:
            job.doubt(line, line.statement.start, job.port.lies_outside(job.makefile.name_of(path)))


def report_leftovers(job: Job, again: Job) -> None:
    """Report nvcc's flags and names that remain in `again`, which is the translated Makefile read back."""
    originals = dict(zip(_recipes(again), _recipes(job), strict=False))
    repeated = {name for command in job.compilations for name in _repeated(command, job)}
    for command in again.commands:
        if not (line := originals.get(command.line)) or command.driver not in (Driver.NVCC, Driver.TARGET):
            continue
        if message := _leftover(job, command, command.default_arguments, repeated):
            job.refuse(line, line.statement.words[0].start, message)
        elif message := _leftover(job, command, command.arguments, repeated):
            job.doubt(line, line.statement.words[0].start, message)


def _recipes(job: Job) -> list[Line]:
    return [line for line in job.makefile.lines if isinstance(line.statement, Recipe)]


def _repeated(command: Command, job: Job) -> list[str]:
    counts = Counter(command.default_arguments)
    return [job.port.renamed(name) for name in command.inputs if counts[name] > 1 and "%" not in name]


def _leftover(job: Job, command: Command, arguments: list[str], repeated: set[str]) -> str:
    advice = "It is put together in a way that uncuda cannot follow: change it by hand."
    if command.driver is Driver.NVCC:
        return f"this command still runs nvcc. {advice}"
    known = {word for flags in job.target.build.flags.values() for word in flags.split()}
    for change in translate_flags(arguments, job.target, str.split, for_nvcc=True):
        written = " ".join(arguments[change.flag.first : change.flag.last + 1])
        is_harmless = change.flag.name in nvcc.NAMES_FOLDER or written in known or UNKNOWN in written
        if not is_harmless and (change.error or change.text is not None):
            return f"this command still gets nvcc's {written}. {advice}"
    for name in command.inputs:
        if name.endswith(".cu") and name in arguments:
            return f"this command still names {name}. {advice}"
    for name in _repeated(command, job):
        if name not in repeated:
            return f"this command now gets {name} twice, since CUDA and C++ files share a suffix. Name the files."
    return ""
