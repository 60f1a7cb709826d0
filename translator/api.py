"""The public functions that translate. They print nothing, read no configuration and keep no state."""

import posixpath
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from translator.compiling.translation import translate_and_compile
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.pipeline.translation import Progress, translate_sources
from translator.rewrite.settings import DEFAULT_ARCH
from translator.source.file import SourceFile
from translator.tree.compile_commands import Database
from translator.tree.discovery import SourceTree, Take, read_tree
from translator.tree.translation import Options, PathLike, listed, mirrored
from translator.tree.writing import keep_project_name, locked_in_place, write_in_place, write_tree


def translate(
    text: str,
    target: str,
    filename: str = "input.cu",
    *,
    defines: Sequence[str] = (),
    undefines: Sequence[str] = (),
    arch: int = DEFAULT_ARCH,
    target_version: str | None = None,
    rules: Sequence[PathLike] = (),
    kernels_only: bool = False,
    instances: Sequence[str] = (),
    native_random: bool = False,
    compile: bool = False,
) -> Result:
    """Translate one text to "hip", "sycl", "opencl" or "triton". Nothing is written, and only `rules` are read.

    `filename` names the output and the diagnostics. The other arguments are those of `translate_tree`.
    """
    if not isinstance(text, str):
        raise UsageError(
            f"translate takes source text, not {type(text).__name__}: for files, use translate_tree"
        )
    source = SourceFile(posixpath.normpath(listed([filename])[0]), text.removeprefix("\ufeff"))
    options = Options(
        defines=defines,
        undefines=undefines,
        arch=arch,
        target_version=target_version,
        rules=rules,
        kernels_only=kernels_only,
        instances=instances,
        native_random=native_random,
        compile=compile,
    ).fitted_to(target)
    result = translate_sources([source], options.target(target), options.settings(Database()))
    if compile:
        from translator.compiling.checking import compile_result

        result = compile_result(SourceTree(Path.cwd(), [source]), result, target, options, 1, None)
    if options.kernels_only:
        return result
    name, mark = result.paths[source.path], text[: len(text) - len(source.text)]
    return replace(result, files={**result.files, name: mark + result.files[name]})


def translate_tree(
    src: PathLike | Sequence[PathLike],
    target: str,
    out: PathLike | None = None,
    *,
    in_place: bool = False,
    force: bool = False,
    exclude: Sequence[str] = (),
    include_dirs: Sequence[PathLike] = (),
    defines: Sequence[str] = (),
    undefines: Sequence[str] = (),
    compile_commands: PathLike | None = None,
    arch: int | None = None,
    target_version: str | None = None,
    rules: Sequence[PathLike] = (),
    build_files: bool = True,
    kernels_only: bool = False,
    instances: Sequence[str] = (),
    native_random: bool = False,
    compile: bool = False,
    cache: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Result:
    """Translate files and folders as one project, and mirror it into `out` if that is given.

    What git ignores is left out of `out`, unless you name it.

    Code that cannot be translated is a diagnostic of the result. A request that cannot be carried out
    raises `UncudaError`.

    Args:
        in_place: Change the sources, with `.orig` backups.
        force: Replace files in `out` that were edited by hand.
        exclude: Globs of files and folders to leave out.
        include_dirs, defines, undefines: As a compiler's `-I`, `-D` and `-U`.
        compile_commands: A `compile_commands.json`, or its folder.
        arch: The value of `__CUDA_ARCH__` for which its tests are decided: by default the database's, or 800.
        target_version: Make it an error to use what this version of the target lacks.
        rules: `.rules` files and hipify_torch custom maps, which come before the target's own rules.
        build_files: Translate Makefiles and CMake files too.
        kernels_only: For OpenCL, give only the `.cl` files.
        instances: For OpenCL and Triton, instances of template kernels that nothing launches, such as `scale<float>`.
        native_random: For HIP and SYCL, use the target's library for cuRAND, which draws other numbers.
        compile: Check the output with the target's compiler. Raises `ToolchainError` if that is missing.
        cache: Use the cache on disk, as the command does.
        jobs: Processes to use. Keep to 1 in a program with threads, since more are forked.
        progress: Called in this thread with the steps done and the steps in all.
    """
    if in_place and out is not None:
        raise UsageError("choose either an output folder or in-place translation")
    paths = [Path(path) for path in listed(src)]
    folder = None if out is None else Path(listed([out])[0])
    options = Options(
        include_dirs=include_dirs,
        defines=defines,
        undefines=undefines,
        compile_commands=None if compile_commands is None else listed([compile_commands])[0],
        arch=DEFAULT_ARCH if arch is None else arch,
        target_version=target_version,
        rules=rules,
        build_files=build_files,
        kernels_only=kernels_only,
        instances=instances,
        native_random=native_random,
        compile=compile,
        cache=cache,
    ).fitted_to(target)
    options = options.with_built_arch() if arch is None else options
    with locked_in_place(paths) if in_place else nullcontext():
        tree = read_tree(paths, listed(exclude), folder, take=Take.UNIGNORED if folder else Take.ALL)
        if folder:
            keep_project_name(tree, folder)
        result = translate_and_compile(tree, target, options, jobs, progress)
        if in_place:
            write_in_place(mirrored(tree, options), result)
        elif folder is not None:
            result = write_tree(mirrored(tree, options), result, folder, force=force, jobs=jobs).result
    return replace(result, files=dict(result.files), diagnostics=tuple(sorted(result.diagnostics)))
