"""What `find_package(Uncuda)` includes: the compiler, flags and languages of one target."""

from pathlib import Path

from translator.buildfiles.support import build_template, render_support_file
from translator.cmake.files import write_if_changed
from translator.errors import UsageError
from translator.rewrite.target import Target

_OF_THE_RUNTIME = ("cudart", "cudart_static", "cuda_driver", "toolkit")


def write_toolchain(target: Target, folder: Path) -> None:
    if not target.has_host_code:
        raise UsageError(f"CMake cannot build {target.title}: UNCUDA_TARGET is cuda, hip, sycl or opencl")
    support, names = target.support_file(".cmake"), (*_OF_THE_RUNTIME, *target.build.libraries)
    texts = {
        support: render_support_file(support, target.build.needed_flags, False, ()),
        "enable.cmake": build_template(target.name, "enable.cmake.j2").render(target=target, names=names),
    }
    for name, text in texts.items():
        write_if_changed(folder / name, text.encode())
