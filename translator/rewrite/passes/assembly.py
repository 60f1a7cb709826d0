"""Replace inline PTX with C++. Few files see any, so the rest are spared loading what that takes."""

from collections.abc import Callable, Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.keywords import ASM_KEYWORDS

Spelling = tuple[str, tuple[str, ...]]
"""What to write for a word of the lowered code, and the headers that it needs."""
Speller = Callable[[str], Spelling | None]
"""It gives None where the target has nothing like the word."""


def lower_inline_ptx(context: Context, spell: Speller = lambda word: (word, ())) -> Iterator[Change]:
    """`asm("membar.gl;")` becomes `__threadfence()`."""
    if not context.tokens.words.isdisjoint(ASM_KEYWORDS) or context.view.has_macro_with(ASM_KEYWORDS):
        from translator.rewrite.ptx.replacement import replace_assembly

        yield from replace_assembly(context, spell)
