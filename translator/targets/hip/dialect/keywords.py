"""Keywords that hipcc refuses where nvcc lets them pass."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.vectors import VECTOR_TYPES


def drop_refused_keywords(context: Context) -> Iterator[Change]:
    """`struct float4 v;` becomes `float4 v;`, and `__device__ __shared__` becomes `__shared__`."""
    texts, tokens, view = context.texts, context.tokens, context.view
    refused = [
        # HIP's vector types are aliases.
        *(
            at
            for at in tokens.find("struct")
            if texts[at + 1] in VECTOR_TYPES and not view.declarations(texts[at + 1])
        ),
        *(
            at + step
            for at in tokens.find("__shared__")
            for step in (-1, 1)
            if texts[at + step] == "__device__"
        ),
    ]
    return (
        context.remove(at) for at in refused if context.syntax.is_code(at) and not view.is_macro(texts[at])
    )
