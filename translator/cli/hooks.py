"""What `translate` does for a commit hook or CI: stay within the repository, and say what there is to add."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from translator.check.formats import from_here
from translator.cli import output
from translator.configuration.config import Config
from translator.errors import UsageError
from translator.tree import git
from translator.tree.writing import Written


def is_in_hook() -> bool:
    return any(map(os.environ.get, ("GIT_INDEX_FILE", "PRE_COMMIT")))


def refuse_outputs_elsewhere(config: Config, outputs: Iterable[Path | None], is_hook: bool) -> None:
    """Raise if a configuration, which may have come with a clone, would have a hook write outside it."""
    if not (config.path and (is_hook or is_in_hook())):
        return
    folder = config.path.parent.resolve()
    top = git.work_tree(folder) or folder
    for out in (Path(os.path.realpath(out)) for out in outputs if out):
        if not out.is_relative_to(top) or ".git" in out.relative_to(top).parts:
            raise UsageError(
                f"{config.path} puts the output in {out}, and a hook writes only among the files of {top}. "
                "If you mean that folder, name it on the command line"
            )


def is_out_of_date(written: Written, is_dry_run: bool) -> bool:
    """List the changes, and return whether there is anything that a commit or a clone would lack."""
    folder = written.folder.resolve()
    changes = {folder / name: change for name, change in written.changes.items()}
    for path, change in changes.items():
        output.tell(f"{from_here(path)} {'would be' if is_dry_run else 'was'} {change}")
    if is_dry_run:
        if changes:
            output.tell("the port is out of date: translate again without --check")
        return bool(changes)
    lacking = dict(_lacking(folder, written))
    for name, reason in () if changes else sorted(lacking.items()):
        output.tell(f"{from_here(Path(name))} {reason}")
    if not (changes or lacking or written.changes_records):
        return False
    output.tell(f"add these changes with `git add {from_here(folder)}`, and commit again")
    return True


def _lacking(folder: Path, written: Written) -> Iterator[tuple[str, str]]:
    """Yield each file for want of which a commit would hold a port that is not that of its sources."""
    if not (top := git.work_tree(folder)):
        return
    paths = {os.path.normpath(folder / name): source for name, source in written.parts.items()}
    parts = {path: source for path, source in paths.items() if os.path.lexists(path)}
    try:
        untracked, ignored = git.untracked(top), git.ignored_among(top, parts)
        # Only during a commit does the index say what that holds: `git commit -a` makes one of its own.
        unstaged = git.unstaged(top) if os.environ.get("GIT_INDEX_FILE") else set()
    except git.GitError:
        return
    if parts.keys() <= (ignored if is_in_hook() else ignored | untracked):
        return  # This port is not kept under git.
    for path, source in parts.items():
        if path in untracked:
            yield path, "is not added to git"
        elif path in ignored:
            yield path, "is ignored by git: add it with `git add -f`, or exclude its source"
        elif source and (source := os.path.normpath(source)) in unstaged and path not in unstaged:
            yield source, "has changes that are not staged, though their translation is: add or stash them"
        elif source and path in unstaged and source not in unstaged:
            yield path, "has changes that are not staged"
