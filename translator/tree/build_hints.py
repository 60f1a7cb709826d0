"""Include folders that the tree's Makefiles name, for the many trees that have no compilation database."""

import posixpath
import re

from translator.tree.discovery import SourceTree

_MAKEFILES = frozenset({"Makefile", "makefile", "GNUmakefile"})
_LITERAL_FOLDER = re.compile(r"(?<!\S)-I[ \t]*(\.[\w./+-]*)(?!\S)")


def makefile_include_dirs(tree: SourceTree) -> list[str]:
    """Only those of the root's own Makefile: deeper ones belong to parts that may disagree."""
    makefiles = (tree.read_outside(name) for name in tree.others if name in _MAKEFILES)
    folders = (folder for file in makefiles if file for folder in _LITERAL_FOLDER.findall(file.text))
    return list(dict.fromkeys(map(posixpath.normpath, folders)))
