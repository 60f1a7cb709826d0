"""Build systems and scripts that are not translated."""

import re
from collections.abc import Collection, Iterable

from translator.buildfiles.kinds import Kind
from translator.buildfiles.port import CUDA_SUFFIX, Port, folders_above

_USES_CUDA = re.compile(rf"^[^#\n]*?(\bnvcc\b|{CUDA_SUFFIX.pattern})", re.MULTILINE)
_QUOTED_SOURCE = re.compile(r"""(["'])([^"'\n]*)\.cu\1""")


def report_foreign_files(
    port: Port, files: Iterable[tuple[str, Kind]], built_folders: Collection[str]
) -> None:
    """Report build files that are not translated: as an error if nothing else builds their folder."""
    for path, kind in files:
        if not (source := port.read(path)) or not (use := _USES_CUDA.search(source.text)):
            continue
        editor = port.editor(source)
        if path.endswith("setup.py") and port.target.build.has_own_language:
            for name in _QUOTED_SOURCE.finditer(source.text):
                found = port.find(path.rpartition("/")[0], f"{name[2]}.cu")
                editor.replace(name.end(2), name.end() - 1, port.renamed(".cu", [found]))
            message = "only the sources' names are translated here. Check nvcc's flags, and add the root as an include folder."
            editor.report(use.start(1), message, is_error=False)
            continue
        has_other_build = kind is Kind.SCRIPT or any(
            folder in built_folders for folder in folders_above(path)
        )
        message = (
            "this still builds CUDA: only Makefiles and CMake files are translated. "
            f"Give it the {port.target.title} compiler, and the new file names."
        )
        editor.report(use.start(1), message, is_error=not has_other_build)
