"""`uncuda/TARGET.mk` and `uncuda/TARGET.cmake`, which name the compiler and the flags that the output needs."""

from translator.resources import TEMPLATES
from translator.source.memory import remembered
from translator.targets import target_named
from translator.toolchains.libraries import Library


@remembered
def render_support_file(
    path: str, flags: tuple[str, ...], shadows: bool, libraries: tuple[Library, ...]
) -> str:
    """Render a support file. With `shadows`, a header of the root must not be found before its namesake."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    name, suffix = path.rpartition("/")[2].split(".")
    environment = Environment(
        loader=FileSystemLoader([TEMPLATES / name, TEMPLATES / "build"]),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"build.{suffix}.j2").render(
        target=target_named(name),
        flags="".join(f"{flag} " for flag in flags),
        shadows=shadows,
        libraries=libraries,
    )
