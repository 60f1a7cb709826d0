"""What this machine can verify, found by trying: a tool that is present may still be broken."""

from collections.abc import Sequence
from dataclasses import dataclass

from translator.errors import UncudaError
from translator.resources import TEMPLATES
from translator.targets import TARGET_NAMES, target_named
from translator.toolchains.toolchain import Tool
from translator.verification.api import verify

_SAMPLE = TEMPLATES / "verification" / "sample.cu"


@dataclass(frozen=True)
class Ability:
    command: str
    works: bool
    remark: str = ""
    is_wanted: bool = True
    """False for an optional extra that is not installed."""


@dataclass(frozen=True)
class Health:
    tools: Sequence[Tool]
    abilities: Sequence[Ability]


def examine() -> Health:
    names = [name for name in TARGET_NAMES if target_named(name).toolchain_class]
    tools = {tool.name: tool for name in names for tool in target_named(name).toolchain().tools()}
    return Health(
        list(tools.values()), [Ability("translate", True, ": it needs no tools"), *map(_try, names)]
    )


def _try(target: str) -> Ability:
    command = f"verify --to {target}"
    chosen = target_named(target)
    if not chosen.has_host_code and not all(tool.path for tool in chosen.toolchain().tools()):
        return Ability(command, False, ": this optional extra is not installed", is_wanted=False)
    try:
        if chosen.has_host_code:
            verdict = verify(_SAMPLE, target)
        else:
            verdict = verify(_SAMPLE, target, kernel="warpSums", block=64, args=["2:zeros"])
    except UncudaError as error:
        return Ability(command, False, f": {error}")
    steps = [*verdict.checks, *verdict.notes, *verdict.detail.splitlines()]
    return Ability(
        command, verdict.ok, "".join([", tried on a small program:", *(f"\n  {step}" for step in steps)])
    )
