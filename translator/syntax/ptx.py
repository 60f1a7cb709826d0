"""Parse the text of an `asm` statement as PTX."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from translator.source.memory import remembered
from translator.syntax.grammar import parser

if TYPE_CHECKING:
    from lark import Token, Tree


class PtxError(Exception):
    """This PTX cannot be translated; the message says why."""


@dataclass(frozen=True)
class Operand:
    kind: str
    """bound (`%0`), name, number, or one of those that hold others: address, vector, pair, negated."""
    text: str = ""
    items: tuple["Operand", ...] = ()


@dataclass(frozen=True)
class Instruction:
    opcode: str
    operands: tuple[Operand, ...]
    guard: Operand | None


@dataclass(frozen=True)
class Ptx:
    instructions: tuple[Instruction, ...]
    registers: dict[str, str]
    """The type of each register that the text declares."""


@remembered
def parse_ptx(text: str) -> Ptx:
    from lark import LarkError

    try:
        tree: Any = parser("ptx").parse(text + "\n;")
    except LarkError:
        raise PtxError(f"uncuda cannot read the instruction `{' '.join(text.split())[:60]}`") from None
    instructions, registers = [], dict[str, str]()
    for item in tree.children:
        if item.data == "label":
            raise PtxError("it has a label, and branches are not translated")
        if item.data == "registers":
            type_, *names = item.children
            registers |= {_name(name): str(type_)[1:] for name in names}
        else:
            guard, opcode, *operands = item.children
            listed = tuple(_operand(operand) for operand in operands if operand is not None)
            instructions.append(Instruction(str(opcode), listed, _guard(guard) if guard else None))
    return Ptx(tuple(instructions), registers)


def _name(token: object) -> str:
    return re.sub(r"^%+", "%", str(token))


def _guard(tree: "Tree[Token]") -> Operand:
    predicate = Operand("name", _name(tree.children[-1]))
    return Operand("negated", items=(predicate,)) if "!" in tree.children else predicate


def _operand(tree: "Tree[Token]") -> Operand:
    first = tree.children[0]
    if isinstance(first, str):
        return Operand(str(tree.data), _name(first))
    items = (child for child in tree.children if child is not None and not isinstance(child, str))
    return Operand(str(tree.data), items=tuple(map(_operand, items)))
