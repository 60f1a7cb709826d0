"""The lark parsers, built on first use because most runs need only some of them."""

from functools import cache
from typing import TYPE_CHECKING

from translator.resources import GRAMMARS

if TYPE_CHECKING:
    from lark import Lark


@cache
def parser(name: str) -> "Lark":
    from lark import Lark

    grammar = (GRAMMARS / f"{name}.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=name == "condition", maybe_placeholders=True)
