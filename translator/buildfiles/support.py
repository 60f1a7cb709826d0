"""`uncuda/TARGET.mk` and `uncuda/TARGET.cmake`, which name the compiler and the flags that the output needs."""

from typing import TYPE_CHECKING

from translator.buildfiles import nvcc
from translator.resources import TEMPLATES
from translator.source.memory import remembered
from translator.targets import target_named
from translator.toolchains.libraries import Library

if TYPE_CHECKING:
    from jinja2 import Template


def build_template(target_name: str, name: str) -> "Template":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader([TEMPLATES / target_name, TEMPLATES / "build"]),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


@remembered
def render_support_file(
    path: str, flags: tuple[str, ...], shadows: bool, libraries: tuple[Library, ...], c_interface: str = ""
) -> str:
    """Render a support file. With `shadows`, a header of the root must not be found before its namesake."""
    name, suffix = path.rpartition("/")[2].split(".")
    return build_template(name, f"build.{suffix}.j2").render(
        target=target_named(name),
        flags="".join(f"{flag} " for flag in flags),
        shadows=shadows,
        libraries=libraries,
        c_interface=c_interface,
    )


def render_extension_helper(name: str, flags: tuple[str, ...], libraries: tuple[Library, ...]) -> str:
    """Render what a translated `setup.py` calls in place of PyTorch's `CUDAExtension`."""
    target = target_named(name)
    respelled = {flag: nvcc.RESPELLED[flag] for flag in ("--device-debug", "--disable-warnings")}
    own = nvcc.DROPPED.union(respelled)
    dropped = [spelling for spelling, long_name in nvcc.LONG_NAMES.items() if long_name in own]
    return build_template(name, "extension.py.j2").render(
        target=target,
        flags=list(flags),
        libraries=libraries,
        dropped={spelling: nvcc.LONG_NAMES[spelling] for spelling in dropped},
        takes_value=sorted(nvcc.DROPPED & nvcc.TAKES_VALUE),
        warning_kinds=nvcc.WARNING_KINDS.pattern,
        counterparts=respelled
        | {flag: text for flag, text in target.build.flags.items() if flag.split("=")[0] in nvcc.DROPPED},
    )
