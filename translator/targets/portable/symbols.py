"""The runtime calls that name a device variable."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code

SYMBOL_CALLS = frozenset(
    "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync "
    "cudaGetSymbolAddress cudaGetSymbolSize".split()
)


def refuse_symbols_by_string(context: Context) -> Iterator[Change]:
    """Report `cudaMemcpyToSymbol("table", ...)`, which names its variable by a string."""
    for use in context.uses:
        if use.name in SYMBOL_CALLS:
            arguments = context.syntax.brackets.arguments(use.last + 1) or []
            if any(
                context.texts[run.start].startswith('"') for run in arguments[: 1 + ("To" not in use.name)]
            ):
                message = f"{use.name}: a symbol cannot be named by a string. Pass the variable itself."
                yield context.finding(use.first, Code.CANNOT_ADAPT, message)
