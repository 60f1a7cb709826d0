"""Build systems and scripts that are not translated."""

import re
from collections.abc import Collection, Iterable

from translator.buildfiles.kinds import Kind
from translator.buildfiles.port import CUDA_SUFFIX, Port, folders_above
from translator.buildfiles.setup_script import translate_setup_script

_USES_CUDA = re.compile(
    rf"^[^#\n]*?(\bnvcc\b|-lcudart\b|\bCUDAExtension\b|{CUDA_SUFFIX.pattern})", re.MULTILINE
)


def report_foreign_files(
    port: Port, files: Iterable[tuple[str, Kind]], built_folders: Collection[str]
) -> None:
    """Report build files that are not translated: as an error if nothing else builds their folder."""
    for path, kind in files:
        if not (source := port.read(path)) or not (use := _USES_CUDA.search(source.text)):
            continue
        editor = port.editor(source)
        has_other_build = kind is Kind.SCRIPT or any(
            folder in built_folders for folder in folders_above(path)
        )
        if path.endswith("setup.py") and translate_setup_script(port, source):
            if has_other_build:
                editor.soften()
            continue
        message = (
            "this still builds CUDA: only Makefiles and CMake files are translated. "
            f"Give it the {port.target.title} compiler, and the new file names."
        )
        editor.report(use.start(1), message, is_error=not has_other_build)
