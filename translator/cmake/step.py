"""Translate one CMake target into its build folder.

`tree/` mirrors the sources and the project's headers that they include. `include/` is searched before the target's
own folders, and leads each include that those would answer to its translation.
"""

import json
import os
import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from translator.analysis.closure import closure
from translator.analysis.includes import is_bundled
from translator.cmake.files import write_if_changed
from translator.cmake.job import Job
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.rewrite import c_interface
from translator.rewrite.support import is_support_header
from translator.rewrite.target import Target
from translator.source.includes import included_headers
from translator.toolchains.libraries import libraries_with
from translator.tree.discovery import SourceTree, absolute, read_tree
from translator.tree.outputs import translated_outputs
from translator.tree.translation import Options


def write_database(job: Job) -> Path:
    path = job.work / "compile_commands.json"
    write_if_changed(path, json.dumps(job.database(), indent=1).encode())
    return path


def read_sources(job: Job, options: Options) -> SourceTree:
    """Return the target's sources, with what they may include from within the root, in any `#if` arm."""
    database = options.database()
    folders = [*map(Path, options.include_dirs), *database.include_dirs]

    def is_the_projects(path: Path) -> bool:
        is_generated = path.is_relative_to(job.build) and not job.root.is_relative_to(job.build)
        return path.is_file() and path.is_relative_to(job.root) and not is_generated

    def included(path: Path) -> Iterator[Path]:
        for header in included_headers(path.read_text(encoding="utf-8", errors="replace")):
            found = (absolute(folder / header.name) for folder in (path.parent, *folders))
            yield from filter(is_the_projects, found)

    units = [job.root / path for path in job.flags]
    forced = (absolute(path) for command in database.all_commands for path in command.forced)
    paths = closure([*units, *filter(is_the_projects, forced)], included)
    return replace(read_tree(sorted(paths), root=job.root), named=units)


def write_outputs(job: Job, tree: SourceTree, result: Result, target: Target, inputs: Sequence[Path]) -> None:
    """Write what has changed, and touch each source that includes any of it. `inputs` are the other files read."""
    outputs = translated_outputs(tree, result)
    files = {f"tree/{name}": b"".join(output.blocks(tree)) for name, output in outputs.items()}
    files |= {name: os.fsencode(text) for name, text in _small_files(job, result, target)}
    changed = {name for name, data in files.items() if write_if_changed(job.work / name, data)}
    for path in (path for folder in ("tree", "include") for path in (job.work / folder).rglob("*")):
        if path.is_file() and (name := path.relative_to(job.work).as_posix()) not in files:
            path.unlink()
            changed.add(name)
    own = {f"tree/{name}": output.origin for name, output in outputs.items()}
    origins = {own.get(name) for name in changed}
    for unit in job.flags:
        if None in origins or not origins.isdisjoint(result.includes.below([unit])):
            (job.work / "tree" / _compiled_name(unit, target)).touch()
    read = (path for path in {*result.paths, *result.includes.includers} if not is_bundled(path))
    _write_depfile(job, [*(tree.root / path for path in sorted(read)), *inputs])
    (job.work / "stamp").touch()


def _compiled_name(unit: str, target: Target) -> str:
    """Return the name that CMake compiles, which it must know before anything is translated."""
    return unit + target.suffix * unit.endswith(".cu")


def _small_files(job: Job, result: Result, target: Target) -> Iterator[tuple[str, str]]:
    def forwarding(name: str, output: str) -> tuple[str, str]:
        return name, f'#include "{posixpath.relpath(f"tree/{output}", posixpath.dirname(name))}"\n'

    for unit in (unit for unit in job.flags if _compiled_name(unit, target) != result.paths[unit]):
        yield forwarding(f"tree/{_compiled_name(unit, target)}", result.paths[unit])
    if (interface := c_interface.STEM + target.suffix) not in result.files:
        yield f"tree/{interface}", ""
    for name, output in _searched(result).items():
        yield forwarding(f"include/{name}", output)
    yield from (forwarding(f"include/{name}", name) for name in result.files if is_support_header(name))
    headers = (header.name for text in result.files.values() for header in included_headers(text))
    libraries = [library for library in libraries_with(target.name, headers) if library.variable]
    roots = list(dict.fromkeys(filter(None, (os.environ.get(library.root) for library in libraries))))
    links = (f"-l{name}" for library in libraries for name in library.links)
    yield (
        "compile.rsp",
        shlex.join([*result.build_flags, *(f"-isystem{root}/include" for root in roots)]) + "\n",
    )
    yield "link.rsp", shlex.join([*(f"-L{root}/lib" for root in roots), *links]) + "\n"


def _searched(result: Result) -> Mapping[str, str]:
    """Return the output that each include means, if the compiler must search for it."""
    found: dict[str, str] = {}
    for (includer, name), path in result.includes.targets.items():
        is_beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), name)) == path
        if path not in result.paths or (is_beside and ".." in name):
            continue
        output = result.paths[path]
        written = posixpath.normpath(posixpath.join(posixpath.dirname(name), posixpath.basename(output)))
        if is_beside:  # Only <name> would be searched for.
            if f"<{name}>" in result.files.get(result.paths.get(includer, ""), ""):
                found.setdefault(written, output)
        elif written.startswith(("../", "/")) or found.setdefault(written, output) != output:
            raise UsageError(
                f"{includer}: uncuda_translate cannot redirect the include of {name}, which leaves its include "
                "folder or means two headers. Write the path from this file, or from the include folder."
            )
    return found


def _write_depfile(job: Job, paths: Iterable[Path]) -> None:
    def escaped(path: Path) -> str:
        return re.sub(r"([ #])", r"\\\1", os.path.normpath(path)).replace("$", "$$")

    text = f"{escaped(job.work / 'stamp')}: {' '.join(map(escaped, paths))}\n"
    write_if_changed(job.work / "depfile", os.fsencode(text))
