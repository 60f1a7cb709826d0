"""The patterns of `--exclude`: those of `.gitignore`, and paths as a shell completes them."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from translator.errors import UsageError

_SPECIAL = re.compile(r"[\\*?\[\]]")


class Exclusions:
    """Tests the files and folders below a root, and remembers which patterns have matched none."""

    def __init__(self, patterns: Sequence[str], root: Path) -> None:
        self.unused = dict.fromkeys(patterns)
        self._root = _from_top(root)
        self._rules = [rule for pattern in patterns for rule in self._rules_of(pattern, root)]

    def excludes(self, path: str, is_folder: bool = False) -> bool:
        """Whether a path from the root is left out. The last pattern that matches decides."""
        path, verdict = path + "/" * is_folder, False
        for pattern, expression, prefix in self._rules:
            if found := expression.search(prefix + path):
                self.unused.pop(pattern, None)
                # `!folder` brings back the folder, and not what other patterns exclude within it.
                if not pattern.startswith("!"):
                    verdict = True
                elif found.end() == len(prefix + path) or pattern.endswith("**"):
                    verdict = False
        return verdict

    def _rules_of(self, pattern: str, root: Path) -> Iterator[tuple[str, re.Pattern[str], str]]:
        """Yield each reading of a pattern, with what to put before a path from the root."""
        bare = pattern.removeprefix("!")
        if not bare.strip("./"):
            return
        anchored = bare.removeprefix(".") if bare.startswith("./") else bare
        is_path = "/" in bare.rstrip("/")
        yield pattern, _compiled(anchored if anchored.startswith("/") else f"**/{anchored}", pattern), ""
        typed = os.path.expanduser(bare)
        if os.path.lexists(typed):
            whole = _escaped(_from_top(Path(os.path.realpath(Path(typed).parent), Path(typed).name)))
        elif is_path:
            whole = from_folder(Path.cwd(), typed)
        else:
            return
        # A pattern that covers the root itself cannot be meant: the user has named what is in it.
        if not (expression := _compiled(f"/{whole.lstrip('/')}", pattern)).search(self._root):
            yield pattern, expression, self._root


def rebased(pattern: str, folder: Path) -> list[str]:
    """Return patterns that mean, from anywhere, what this one does in a configuration in `folder`."""
    sign, bare = "!" * pattern.startswith("!"), os.path.expanduser(pattern.removeprefix("!"))
    if "/" not in bare.rstrip("/"):
        return [f"{sign}**/{bare}"]
    below = sign + from_folder(folder, bare.lstrip("/"))
    if bare.startswith("/") or os.path.isabs(bare):
        return [below, *[sign + bare] * bare.startswith(os.path.join(folder, ""))]
    return [below] if bare.startswith("../") else [below, f"{sign}**/{bare.removeprefix('./')}"]


def from_folder(folder: Path, pattern: str) -> str:
    """Return a pattern that starts in a folder as one that starts at the top of the file system."""
    parts = Path(pattern).parts
    plain = next((at for at, part in enumerate(parts) if _SPECIAL.search(part) and at), len(parts) - 1)
    plain = 0 if not parts or (_SPECIAL.search(parts[0]) and not os.path.isabs(pattern)) else plain
    start = _escaped(_from_top(Path(os.path.realpath(folder.joinpath(*parts[:plain])))))
    return f"/{start}{'/'.join(parts[plain:])}{'/' * pattern.endswith('/')}"


def _from_top(path: Path) -> str:
    """Return an absolute path with no `/` at its start. One that is a folder ends in `/`."""
    text = path.as_posix().strip("/")
    return text + "/" * bool(text and os.path.isdir(path))


def _escaped(path: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", path)


def _compiled(line: str, typed: str) -> re.Pattern[str]:
    from pathspec import GitIgnoreSpec

    try:
        [pattern] = GitIgnoreSpec.from_lines([line]).patterns
    except (ValueError, re.error) as error:
        raise UsageError(f"cannot exclude {typed}: this is not a pattern as in .gitignore") from error
    return getattr(pattern, "regex", None) or re.compile("(?!)")
