"""Options that several commands share."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from translator.targets import TARGET_NAMES

_READING = "Reading the sources"
_RUNNING = "Running"


def target_option(remark: str = "") -> Any:
    description = f"One of {', '.join(TARGET_NAMES)}. {remark}".strip()
    return typer.Option("--to", metavar="TARGET", help=description, autocompletion=lambda: list(TARGET_NAMES))


def _reading(flag: str, metavar: str, description: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=description, rich_help_panel=_READING)


Exclude = Annotated[
    list[str] | None, _reading("--exclude", "GLOB", "Leave out a path, or a pattern as in .gitignore.")
]
IncludeDirs = Annotated[list[Path] | None, _reading("-I", "DIR", "An include folder.")]
Defines = Annotated[list[str] | None, _reading("-D", "NAME[=VALUE]", "A defined macro.")]
Undefines = Annotated[list[str] | None, _reading("-U", "NAME", "An undefined macro.")]
CompileCommands = Annotated[Path | None, _reading("-p", "PATH", "A compile_commands.json, or its folder.")]
Arch = Annotated[
    str | None,
    _reading("--arch", "ARCH", "Decides __CUDA_ARCH__ tests: 800, 80, 8.0 or sm_80, the default with no -p."),
]
TargetVersion = Annotated[
    str | None, _reading("--target-version", "X.Y", "Refuse what this version of the target lacks.")
]
Rules = Annotated[
    list[Path] | None, _reading("--rules", "FILE", "Your own rules, or a custom map of hipify_torch's.")
]
Instances = Annotated[
    list[str] | None,
    _reading("--instance", "NAME<ARGS>", "OpenCL, Triton: a template kernel that nothing launches."),
]
NativeRandom = Annotated[
    bool,
    typer.Option(
        "--native-random",
        help="HIP, SYCL: the target's library for cuRAND, with other numbers.",
        rich_help_panel=_READING,
    ),
]
NoBuildFiles = Annotated[
    bool,
    typer.Option(
        "--no-build-files", help="Leave Makefiles and CMake files as they are.", rich_help_panel=_READING
    ),
]
Compile = Annotated[
    bool,
    typer.Option(
        "--compile", help="Check the output with the target's own compiler.", rich_help_panel=_RUNNING
    ),
]
NoCompile = Annotated[
    bool,
    typer.Option(
        "--no-compile", help="Compile nothing, whatever uncuda.toml says.", rich_help_panel=_RUNNING
    ),
]
ConfigFile = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="Use this, not the nearest uncuda.toml.", rich_help_panel=_RUNNING
    ),
]
NoConfig = Annotated[
    bool, typer.Option("--no-config", help="Read no configuration.", rich_help_panel=_RUNNING)
]
NoCache = Annotated[
    bool, typer.Option("--no-cache", help="Neither read nor write the cache.", rich_help_panel=_RUNNING)
]
Jobs = Annotated[
    int,
    typer.Option(
        "--jobs",
        "-j",
        min=0,
        metavar="N",
        help="Processes to use; 0 for every core.",
        rich_help_panel=_RUNNING,
    ),
]


def print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"uncuda {version('uncuda')}")
        raise typer.Exit


def split_at_dashes(words: list[str]) -> tuple[list[Path], list[str]]:
    """The sources, and the program's own arguments. The parser drops the `--`, so argv says where it was."""
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    return [Path(word) for word in words[: len(words) - len(arguments)]], arguments
