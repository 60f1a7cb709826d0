"""Write files so that a build sees only real changes."""

from pathlib import Path

from translator.tree import disk


def write_if_changed(path: Path, data: bytes) -> bool:
    """Return whether the file was written."""
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    disk.replace_file(str(path), [data])
    return True
