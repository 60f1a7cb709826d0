"""Look instructions up in instructions.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from translator.syntax.ptx import PtxError

_TYPE_CLASSES = {
    "<t>": r"(?P<t>pred|[bus](?:8|16|32|64)|f32|f64)",
    "<s>": r"(?P<s>[bus](?:8|16|32|64)|f32|f64)",
    "<int>": r"(?P<t>[bus](?:8|16|32|64))",
    "<word>": r"(?P<t>[bus](?:32|64))",
    "<float>": r"(?P<t>f32|f64)",
}


@dataclass(frozen=True)
class Meaning:
    result: str | None
    operands: tuple[str, ...]
    """PTX types; that of an address is in brackets."""
    code: str
    predicate_code: str | None


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("instructions.toml").read_text(encoding="utf-8"))


def cpp_type(ptx_type: str) -> str:
    if ptx_type not in table()["types"]:
        raise PtxError(f"the type .{ptx_type} is not translated")
    return str(table()["types"][ptx_type])


def bit_width(ptx_type: str) -> int:
    return 1 if ptx_type == "pred" else int(ptx_type[1:])


@cache
def meaning_of(opcode: str, count: int = 0) -> Meaning:
    """Return the first row that matches and has `count` operands, or else the first that matches."""
    found = []
    for pattern, operands, code in table()["instructions"]:
        expanded = re.sub(r"(?<!\?P)<\w+>", lambda name: _TYPE_CLASSES[name[0]], pattern)
        if match := re.fullmatch(expanded, opcode):
            found.append(_instance(opcode, match.groupdict(), operands.split(), code))
            if len(found[-1].operands) + bool(found[-1].result) == count:
                return found[-1]
    if not found:
        raise PtxError(f"the instruction {opcode} has no portable form")
    return found[0]


def _instance(opcode: str, groups: dict[str, str], operands: list[str], code: str) -> Meaning:
    types = {name: groups[name] for name in "ts" if name in groups}
    if own := types.get("t"):
        types |= {"u": own.replace("s", "u"), "w": f"{own[0]}{2 * bit_width(own)}"}
    result, *rest = (re.sub(r"\b[tsuw]\b", lambda name: types[name[0]], type_) for type_ in operands)
    code = re.sub(r"\$([tsuw])\b", lambda name: cpp_type(types[name[1]]), code).format(**groups)
    matches = ((re.fullmatch(pattern, opcode), text) for pattern, text in table()["predicates"])
    predicate = next((text.format(**match.groupdict()) for match, text in matches if match), None)
    return Meaning(None if result == "-" else result, tuple(rest), code, predicate)
