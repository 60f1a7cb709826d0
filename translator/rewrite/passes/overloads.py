"""Mark an overload of the user's so that it wins a tie with the target's, and is not a redefinition of it."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.outline import Function

MARK = "UNCUDA_PREFERRED"


def mark_preferred(context: Context, function: Function) -> Iterator[Change]:
    """An attribute goes after `noexcept`, and before a trailing return type."""
    texts, partner = context.texts, context.syntax.brackets.partner
    end = partner.get(function.parameters)
    if end is None or MARK in texts[end : function.end]:
        return
    if texts[end + 1] in ("noexcept", "throw"):
        end = partner.get(end + 2, end) if texts[end + 2] == "(" else end + 1
    yield context.insert_after(end, f" {MARK}", ("uncuda/overload.hpp",))
