"""Mark an overload of the user's so that it wins a tie with the target's, and is not a redefinition of it."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.outline import Function

MARK = "UNCUDA_PREFERRED"


def mark_preferred(context: Context, function: Function) -> Iterator[Change]:
    """`float min(float a) noexcept {` becomes `float min(float a) noexcept UNCUDA_PREFERRED {`."""
    end = context.syntax.after_parameters(function)
    if end is not None and MARK not in context.texts[end : function.end]:
        yield context.insert_after(end, f" {MARK}", ("uncuda/overload.hpp",))
