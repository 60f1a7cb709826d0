"""Run the target's compiler over each compiled file of a translation: syntax only, in parallel, and cached."""

import os
import pickle
import re
import tempfile
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from translator.compiling.flags import UnitFlags
from translator.compiling.locating import Locator
from translator.pipeline.result import Result
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.targets import target_named
from translator.toolchains.native import run_compiler
from translator.toolchains.toolchain import BuildInputs, CompileError, Toolchain
from translator.tree import disk
from translator.tree.build_files import port_of
from translator.tree.discovery import SourceTree
from translator.tree.outputs import Output, translated_outputs
from translator.tree.translation import Options, cache_of, kernel_files, tree_settings
from translator.tree.unbuilt import liveness_of

_HEADER_READ = re.compile(r"^\.+ (.+)\n", re.MULTILINE)
"""A line that `-H` prints."""
_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH")
_QUOTED_LINES = 3


class _Check(NamedTuple):
    source: str
    output: str
    inputs: BuildInputs
    is_c: bool


class _Pass(NamedTuple):
    """A check that passed. It need not run again while all of this is the same."""

    command: str
    versions: Mapping[str, object]
    """Of each file that the compiler read: by its name in the output, or else by its absolute path."""


def compile_result(
    tree: SourceTree, result: Result, name: str, options: Options, jobs: int, only: Collection[str] | None
) -> Result:
    """Add the compiler's errors to a whole tree's result. With `only`, compile just what includes those files."""
    toolchain, outputs = target_named(name).toolchain(), translated_outputs(tree, result)
    checks = _checks(tree, result, name, options)
    if only is not None:
        holding = result.includes.above(*only)
        checks = [check for check in checks if check.source in holding]
    surroundings = toolchain.compiler_versions(), [*map(os.environ.get, _SEARCH_VARIABLES)]

    @cache
    def version(path: str) -> object:
        if path in outputs:
            return disk.digest([ascii(outputs[path].exact_digest).encode()])
        status = disk.status_of(os.path.join(tree.root, path))  # noqa: PTH118 (one for each header)
        return status and (status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def command(check: _Check) -> str:
        return ascii((check, surroundings, sorted(result.includes.below([check.source]))))

    def has_passed(check: _Check) -> bool:
        known = passes.get(check.output)
        is_same = known is not None and known.command == command(check)
        return is_same and all(version(path) == old for path, old in passes[check.output].versions.items())

    storage, key = cache_of(tree, options), f"{name} compiled"
    data = storage and storage.load(key)
    passes: dict[str, _Pass] = pickle.loads(data) if data else {}
    due, errors = [check for check in checks if not has_passed(check)], set[Diagnostic]()
    if due:
        with tempfile.TemporaryDirectory(prefix="uncuda-") as scratch, ThreadPoolExecutor(jobs) as pool:
            folder = Path(scratch).resolve() / "work" / "output"
            _write(tree, outputs, folder)
            locator = Locator({source.path: source for source in tree.sources}, result, folder)
            outcomes = pool.map(lambda check: _run(toolchain, check, folder), due)
            for check, outcome in zip(due, outcomes, strict=True):
                if isinstance(outcome, CompileError):
                    errors.update([*locator.diagnostics(outcome, check.source)] or [_crash(outcome, check)])
                else:
                    passes[check.output] = _Pass(command(check), {path: version(path) for path in outcome})
        if storage:
            storage.save(key, pickle.dumps({path: passes[path] for path in passes.keys() & outputs.keys()}))
    # The compiler's complaint about code that was not translated would tell nothing new.
    reported = {(found.path, found.line) for found in result.diagnostics if found.severity is Severity.ERROR}
    added = (found for found in errors if (found.path, found.line) not in reported)
    return replace(
        result,
        diagnostics=tuple(sorted([*result.diagnostics, *added])),
        compiled=tuple(sorted(check.output for check in checks)),
    )


def _checks(tree: SourceTree, result: Result, name: str, options: Options) -> list[_Check]:
    target, database = target_named(name), options.database()
    settings = tree_settings(tree, name, options)[0]
    flags = UnitFlags(tree, port_of(tree, name), settings, database, result)
    is_left_out = liveness_of(tree, result, target, settings, database).of_file
    checks, units = [], set(result.units)
    for source in tree.sources:
        if (output := result.paths.get(source.path, "")) in units and not is_left_out(source.path):
            is_c = flags.is_c(source.path, result.files[output])
            checks.append(_Check(source.path, output, flags.inputs(source.path, output), is_c))
    for path in kernel_files(result, target).keys() & result.origins.keys():
        if not is_left_out(result.origins[path]):
            checks.append(_Check(result.origins[path], path, BuildInputs([Path(path)]), is_c=False))
    return checks


def _write(tree: SourceTree, outputs: Mapping[str, Output], folder: Path) -> None:
    """Write the translation into a folder, with a link for each file that the real output would have a copy of."""
    for name in (*outputs, *tree.others, *tree.links):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, output in outputs.items():
        (folder / name).write_bytes(b"".join(output.blocks(tree)))
    for name, target in ({name: str(tree.root / name) for name in tree.others} | tree.links).items():
        with suppress(OSError):  # It was translated, or no compiler could find it either.
            (folder / name).symlink_to(target)


def _run(toolchain: Toolchain, check: _Check, folder: Path) -> CompileError | set[str]:
    """Return the compiler's refusal, or else the files that it read."""
    work = Path(tempfile.mkdtemp(dir=folder.parent))
    inputs = replace(
        check.inputs,
        units=[folder / check.output],
        include_dirs=[folder / path for path in check.inputs.include_dirs],
    )
    command = toolchain.syntax_check(inputs, check.is_c, work)
    try:
        printed = run_compiler(command.arguments, work, command.environment, command.compiler)
    except CompileError as error:
        error.output = _HEADER_READ.sub("", error.output)
        return error
    read = {(work / path).resolve() for path in set(_HEADER_READ.findall(printed))}
    within = {path.relative_to(folder).as_posix() for path in read if path.is_relative_to(folder)}
    return {check.output, *within, *(str(path) for path in read if not path.is_relative_to(folder.parent))}


def _crash(failure: CompileError, check: _Check) -> Diagnostic:
    """Return the diagnostic for a compiler that failed without naming a line."""
    lines = failure.output.strip().splitlines()
    quoted = [line for line in lines if "error" in line][:_QUOTED_LINES] or lines[-_QUOTED_LINES:]
    message = f"{failure.compiler} failed on {check.output}: {' '.join(quoted) or 'it gave no reason'}"
    return Diagnostic.of(Code.DOES_NOT_COMPILE, message, check.source)
