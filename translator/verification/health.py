"""What this machine can verify, found by trying: a tool that is present may still be broken."""

from collections.abc import Sequence
from dataclasses import dataclass

from translator.errors import UncudaError
from translator.resources import TEMPLATES
from translator.verification.api import verify
from translator.verification.targets import TOOLCHAINS
from translator.verification.toolchain import Tool

_SAMPLE = TEMPLATES / "verification" / "sample.cu"


@dataclass(frozen=True)
class Ability:
    command: str
    works: bool
    remark: str = ""


@dataclass(frozen=True)
class Health:
    tools: Sequence[Tool]
    abilities: Sequence[Ability]


def examine() -> Health:
    tools = {tool.name: tool for toolchain in TOOLCHAINS.values() for tool in toolchain.tools()}
    return Health(
        list(tools.values()), [Ability("translate", True, ": it needs no tools"), *map(_try, TOOLCHAINS)]
    )


def _try(target: str) -> Ability:
    command = f"verify --to {target}"
    try:
        verdict = verify(_SAMPLE, target)
    except UncudaError as error:
        return Ability(command, False, f": {error}")
    steps = [*verdict.checks, *verdict.notes, *verdict.detail.splitlines()]
    return Ability(
        command, verdict.ok, "".join([", tried on a small program:", *(f"\n  {step}" for step in steps)])
    )
