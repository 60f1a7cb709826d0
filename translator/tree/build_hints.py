"""Include folders and macros from the root's build file, for the many trees that have no compilation database."""

import posixpath
import re

from translator.buildfiles.kinds import is_makefile_name, mentions_cuda
from translator.tree.build_files import port_of
from translator.tree.discovery import SourceTree

_LITERAL_FOLDER = re.compile(r"\.[\w./+-]*")


def build_hints(tree: SourceTree, target_name: str) -> tuple[list[str], list[str]]:
    """Return the include folders and macros of the root's build file. Deeper ones are not read, since they may
    disagree.

    Macros are returned only for a target whose kernels are fixed when they are translated.
    """
    names = [*filter(is_makefile_name, (name for name in tree.others if "/" not in name))]
    names += ["CMakeLists.txt"] * ("CMakeLists.txt" in tree.others)
    for source in filter(None, map(tree.read_outside, names)):
        if not mentions_cuda(source.text) and source.path == "CMakeLists.txt":
            continue
        from translator.buildfiles.flag_reader import read_flags
        from translator.buildfiles.hints import hints_by_unit

        port = port_of(tree, target_name)
        folders, defines, *_ = hints_by_unit(port, source)[""]
        anywhere = (flag for line in source.text.splitlines() for flag in read_flags(line.split()))
        written = (flag.value for flag in anywhere if flag.name == "--include-path")
        folders += map(posixpath.normpath, filter(_LITERAL_FOLDER.fullmatch, written))
        return list(dict.fromkeys(folders)), [] if port.target.build.compiles_kernels else defines
    return [], []
