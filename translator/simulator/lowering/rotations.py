"""Rotations, whose shift by the full width is harmless: `x << 0 | x >> 32` is `x` on every processor."""

import re

from translator.simulator.lowering.declarations import Declaration
from translator.simulator.lowering.tokens import Node, sequences, spell, walk

_UNCHECKED_FILE = "/simulator/runtime/rotation"
_SHIFT = re.compile(r"(.+?) (< <|> >) ")
_ENDS_AN_OPERAND = frozenset({"|", ";", ",", "=", "return", "{", "?", ":", "+=", "^=", "|="})


def exempt_rotations(function: Declaration) -> None:
    """Give the two shifts of `x << n | x >> (32 - n)` a place in the runtime, where the sanitizer reports nothing."""
    for items in sequences(function.body.items, device_only=True):
        if all(node.text != "|" for node in items):
            continue
        ends = [-1, *(at for at, node in enumerate(items) if node.text in _ENDS_AN_OPERAND), len(items)]
        for start, middle, stop in zip(ends, ends[1:], ends[2:], strict=False):
            if items[middle].text != "|":
                continue
            left, right = (
                _SHIFT.match(_bare(part)) for part in (items[start + 1 : middle], items[middle + 1 : stop])
            )
            if left and right and left[1] == right[1] and left[2] != right[2]:
                for node in walk(items[start + 1 : stop]):
                    if node.text in ("<", ">"):
                        node.file = _UNCHECKED_FILE


def _bare(operand: list[Node]) -> str:
    while len(operand) == 1 and operand[0].text == "(":
        operand = operand[0].items
    return spell(operand)
