"""Ask git about the files of a work tree. Paths are absolute, with links resolved."""

import os
from collections.abc import Iterable
from pathlib import Path


class GitError(Exception):
    """git is not installed, or will not read the repository."""


def work_tree(folder: Path) -> Path | None:
    """Return the git work tree that holds a folder, unless that is the user's home."""
    found = next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)
    return None if found is None or str(found) == os.path.realpath(os.path.expanduser("~")) else found


def ignored(top: Path) -> set[str]:
    """Return what git ignores. A folder stands for all that it holds."""
    return _listed(top, "--others", "--ignored", "--exclude-standard", "--directory")


def untracked(top: Path) -> set[str]:
    """Return the files that git neither tracks nor ignores."""
    return _listed(top, "--others", "--exclude-standard")


def unstaged(top: Path) -> set[str]:
    """Return the tracked files that differ from what a commit would hold."""
    return _paths(top, _run(top, "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules"))


def ignored_among(top: Path, paths: Iterable[str]) -> set[str]:
    """Return those of some paths that git would ignore. They need not exist."""
    inside = (path for path in paths if path.startswith(os.path.join(top, "")))
    asked = b"".join(os.fsencode(path) + b"\0" for path in inside)
    return _paths(top, _run(top, "check-ignore", "-z", "--stdin", stdin=asked, statuses=(0, 1)))


def blob(folder: Path, name: str) -> bytes | None:
    """Return the content that the repository around a folder has under this object name, if it has any."""
    try:
        return _run(top, "cat-file", "blob", name) if (top := work_tree(folder)) else None
    except GitError:
        return None


def file_at(folder: Path, revision: str, name: str) -> bytes | None:
    """Return what a commit, or for ":0" the index, has of a file below a folder."""
    top = work_tree(folder)
    return blob(folder, f"{revision}:{(folder / name).relative_to(top).as_posix()}") if top else None


def sparse(top: Path) -> set[str]:
    """Return the tracked files that a sparse checkout leaves out."""
    rows = _run(top, "ls-files", "-z", "-t").split(b"\0")
    return _paths(top, b"\0".join(row[2:] for row in rows if row.startswith(b"S ")))


def _listed(top: Path, *flags: str) -> set[str]:
    return _paths(top, _run(top, "ls-files", "-z", *flags))


def _paths(top: Path, listing: bytes) -> set[str]:
    return {os.path.normpath(os.path.join(top, os.fsdecode(name))) for name in listing.split(b"\0") if name}


def _run(top: Path, *arguments: str, stdin: bytes = b"", statuses: tuple[int, ...] = (0,)) -> bytes:
    import subprocess

    # In a hook these name the repository of the commit, which is the wrong one for a submodule.
    hidden = () if top == work_tree(Path.cwd()) else ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=top, env=environment, input=stdin, capture_output=True)
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from error
    if done.returncode not in statuses:
        raise GitError(done.stderr.decode(errors="replace").partition("\n")[0])
    return done.stdout
