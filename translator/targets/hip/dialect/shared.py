"""nvcc skips the constructor of a `__shared__` variable; clang refuses the variable."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.keywords import CLASS_KEYWORDS

_LIBRARY_TYPES_WITH_CONSTRUCTORS = frozenset({"dim3", "complex", "pair"})


def bypass_constructors(context: Context) -> Iterator[Change]:
    """`__shared__ T a[4];` becomes raw storage, and a reference to it that has the old name and type."""
    texts, syntax = context.texts, context.syntax
    for function, declaration in syntax.memory_declarations:
        keyword, variables = declaration.run.start, declaration.declarators
        if (
            function is None
            or texts[keyword] != "__shared__"
            or "extern" in declaration.words
            or not variables
        ):
            continue
        type_ = declaration.specifiers[1 + (texts[keyword + 1] in CLASS_KEYWORDS) :]
        if not type_ or any(one.is_pointer for one in variables) or not _has_constructor(context, type_):
            continue
        parts, last = [], variables[-1].run[-1]
        for one in variables:
            name, whole = texts[one.name], syntax.text(type_) + syntax.text(one.bounds)
            parts.append(
                f"__shared__ uncuda::raw<{whole}> {name}_storage; auto &{name} = {name}_storage.value()"
            )
        if texts[last + 1] == ";" and not any(keyword < use.first <= last for use in context.uses):
            yield context.replace(keyword, last, "; ".join(parts), needs=("uncuda/raw.hpp",))


def _has_constructor(context: Context, type_: range) -> bool:
    words = context.view.expand(filter(is_word, context.texts[type_.start : type_.stop]))
    own = {word for word in words if context.view.is_class(word)}
    return bool(own & context.view.constructed or (words - own) & _LIBRARY_TYPES_WITH_CONSTRUCTORS)
