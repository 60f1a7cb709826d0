"""What nvcc lets pass and clang, which hipcc is, refuses."""

import re
from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.vectors import VECTOR_TYPES

_MACRO_AFTER_STRING = re.compile(r'"(?:PRI|SCN|__)')


def mend_nvcc_dialect(context: Context) -> Iterator[Change]:
    if not context.view.is_nvcc_code:
        return
    texts, tokens = context.texts, context.tokens
    for index in tokens.find_any({"register", "struct"}):
        # C++17 dropped `register`; HIP's vector types are aliases, which take no `struct`.
        is_refused = texts[index] == "register" or (
            texts[index + 1] in VECTOR_TYPES and not context.view.declarations(texts[index + 1])
        )
        if is_refused and context.syntax.is_code(index) and not context.view.is_macro(texts[index]):
            yield context.remove(index)
    if _MACRO_AFTER_STRING.search(context.source.text):
        for index, text in enumerate(texts):
            if (
                text.endswith('"')
                and texts[index + 1].startswith(("PRI", "SCN", "__"))
                and tokens.touch(index)
            ):
                yield context.insert_after(index, " ")  # Or it would be a literal's suffix.
