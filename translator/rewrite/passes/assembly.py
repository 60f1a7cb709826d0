"""Replace inline PTX with C++. Few files see any, so the rest are spared loading what that takes."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.keywords import ASM_KEYWORDS

Spellings = Mapping[str, tuple[str, str] | None]
"""For a name of CUDA's in the lowered code: the target's, and its header; or None, if it has none."""


def lower_inline_ptx(context: Context, spellings: Spellings = MappingProxyType({})) -> Iterator[Change]:
    if not context.tokens.words.isdisjoint(ASM_KEYWORDS) or context.view.has_macro_with(ASM_KEYWORDS):
        from translator.rewrite.ptx.replacement import replace_assembly

        yield from replace_assembly(context, spellings)
