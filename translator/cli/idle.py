"""Say which typed options did nothing, and which files a run left out."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from translator.buildfiles.kinds import build_files_among
from translator.check.formats import from_here
from translator.cli import output
from translator.cli.request import Request
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.rules.statements import parse_version
from translator.tree.discovery import SourceTree

_MOST_NAMED = 3


def refuse_no_source(tree: SourceTree, lone_file: Path | None) -> None:
    """Raise if there is nothing to translate. Going on would empty the output."""
    if tree.sources or tree.diagnostics:
        return
    if lone_file:
        raise UsageError(f"{lone_file} is excluded, so there is nothing to translate")
    if build_files_among(tree.others):
        output.tell("warning: there is no source file to translate, only build files")
        return
    tell_left_out(tree, ())
    raise UsageError("there is no source file to translate: look at the paths, and at what is left out")


def warn_of_paths(request: Request, trees: Sequence[SourceTree]) -> None:
    for pattern in request.exclude:
        if all(pattern in tree.unused_exclusions for tree in trees):
            output.tell(
                f"warning: --exclude {pattern} does nothing: it matches no file or folder of the sources"
            )
    output.warn_of_missing_folders(request.flags.get("include_dirs") or ())


def warn_of_options(
    request: Request, tree: SourceTree, target: str, result: Result, is_whole: bool = True
) -> None:
    """`is_whole` says that the result covers every file of the tree."""
    for option, reason in _idle_options(request, tree, target, result, is_whole):
        output.tell(f"warning: {option} does nothing for {target}: {reason}")


def _idle_options(
    request: Request, tree: SourceTree, target: str, result: Result, is_whole: bool
) -> Iterator[tuple[str, str]]:
    options, includes = request.options(target), result.includes
    for folder in filter(os.path.isdir, request.flags.get("include_dirs") or ()):
        names = {name for _, name in includes.targets} | includes.system_headers
        if not any(os.path.isfile(Path(folder, name)) for name in names):  # noqa: PTH113 (never raises)
            yield f"-I {folder}", "it holds no file that an #include names"
    for instance in options.instances:
        name = re.escape(instance.partition("<")[0].rpartition("::")[2].strip())
        is_named = any(re.search(rf"\b{name}\b", source.text) for source in tree.sources)
        is_made = any(
            re.search(rf"(?<![^\W_]){name}(?![^\W_])", result.files[path]) for path in result.origins
        )
        if not is_named or (is_whole and result.ok and not is_made):
            yield f"--instance {instance}", "there is no template kernel of that name"
    if typed := request.flags.get("target_version"):
        chosen = options.target(target)
        if not (versions := chosen.rules.versions()):
            yield f"--target-version {typed}", f"no rule depends on the version of {chosen.platform}"
        elif parse_version(typed)[0] > max(versions)[0]:
            yield (
                f"--target-version {typed}",
                f"uncuda knows of no {chosen.platform} after {max(versions)[0]}.x",
            )


def tell_left_out(tree: SourceTree, build_products: Sequence[str]) -> None:
    if tree.git_failure:
        output.tell(
            f"warning: files that git ignores may be in the output, since git failed: {tree.git_failure}"
        )
    kinds = {
        "ignored by git": tree.ignored,
        "not added to git": tree.untracked,
        "build products": build_products,
    }
    for kind, names in kinds.items():
        if names:
            shown = ", ".join(from_here(tree.root / name) for name in names[:_MOST_NAMED])
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            output.tell(f"left out, as {kind}: {shown}{more}")
