"""`uncuda translate`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from translator.cli.options import parse_arch
from translator.errors import UsageError

_STDIN = "-"
_STDIN_NAME = "stdin.cu"


def translate(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SRC...", help="Files and folders, or - for stdin.")
    ],
    to: Annotated[str, typer.Option("--to", metavar="TARGET", help="The language to write: hip.")],
    out: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="The folder that mirrors the sources."),
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Change the sources, keeping .orig backups.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print a patch and write nothing.")] = False,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out matching files and folders.")
    ] = None,
    include_dirs: Annotated[
        list[Path] | None, typer.Option("-I", metavar="DIR", help="An include folder.")
    ] = None,
    defines: Annotated[
        list[str] | None, typer.Option("-D", metavar="NAME[=VALUE]", help="A defined macro.")
    ] = None,
    undefines: Annotated[
        list[str] | None, typer.Option("-U", metavar="NAME", help="An undefined macro.")
    ] = None,
    compile_commands: Annotated[
        Path | None, typer.Option("-p", metavar="PATH", help="A compile_commands.json, or its folder.")
    ] = None,
    arch: Annotated[
        str,
        typer.Option("--arch", metavar="ARCH", help="Decides __CUDA_ARCH__ tests: 800, 80, 8.0 or sm_80."),
    ] = "800",
    target_version: Annotated[
        str | None, typer.Option(metavar="X.Y", help="Refuse what this version of ROCm lacks.")
    ] = None,
    kernels_only: Annotated[
        bool, typer.Option("--kernels-only", help="OpenCL: write only .cl files.")
    ] = False,
    instances: Annotated[
        list[str] | None,
        typer.Option("--instance", metavar="NAME<ARGS>", help="OpenCL: a template kernel's instance."),
    ] = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=0, help="Processes to use; 0 for every core.")] = 0,
) -> None:
    """Translate CUDA source. With one file and no -o, the result goes to stdout."""
    from translator.analysis.files import is_source_file
    from translator.cli import output
    from translator.source.file import Encoding, SourceFile
    from translator.tree import writing
    from translator.tree.diff import make_patch
    from translator.tree.discovery import SourceTree, read_tree
    from translator.tree.translation import Options, standalone_text, translate_read_tree

    if (out is not None) + in_place + diff > 1:
        raise UsageError("choose only one of -o, --in-place and --diff")
    from_stdin = Path(_STDIN) in sources
    is_one_file = len(sources) == 1 and not sources[0].is_dir()
    if from_stdin and (in_place or not is_one_file):
        raise UsageError("stdin can be neither translated in place nor mixed with other sources")
    if not (out or in_place or diff or is_one_file):
        raise UsageError("say where several files should go: -o OUT, --in-place or --diff")

    if from_stdin:
        try:
            tree = SourceTree(Path.cwd(), [SourceFile.from_bytes(_STDIN_NAME, sys.stdin.buffer.read())])
        except UsageError as error:
            raise UsageError(f"cannot read stdin: {error}") from error
    else:
        tree = read_tree(sources, exclude or [], out)
    options = Options(
        include_dirs=include_dirs or [],
        defines=defines or [],
        undefines=undefines or [],
        compile_commands=compile_commands,
        arch=parse_arch(arch),
        target_version=target_version,
        kernels_only=kernels_only,
        instances=instances or [],
    )
    with output.progress_bar("Translating") as progress:
        result = translate_read_tree(tree, to, options, jobs or os.cpu_count() or 1, progress)

    if kernels_only:
        tree = replace(tree, sources=[], others=[], links={})
    if kernels_only and not (out or in_place or diff):
        sys.stdout.buffer.write(Encoding().encode("".join(result.files.values())))
    elif diff:
        sys.stdout.buffer.write(make_patch(tree, result))
    elif in_place:
        writing.write_in_place(tree, result)
    elif out and not (is_one_file and is_source_file(out.name) and not out.is_dir()):
        writing.write_tree(tree, result, out)
    else:
        for source in tree.sources:
            data = source.encoding.encode(standalone_text(source, result))
            if out:
                writing.refuse_overwriting(tree, [out])
                writing.write_file(out, data)
            else:
                sys.stdout.buffer.write(data)
    raise typer.Exit(output.report(result, tree.root))
