"""nvcc skips the constructor of a `__shared__` variable; clang refuses the variable."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.keywords import CLASS_KEYWORDS

_LIBRARY_TYPES_WITH_CONSTRUCTORS = frozenset({"dim3", "complex", "pair"})


def bypass_constructors(context: Context) -> Iterator[Change]:
    """`__shared__ T a[4];` becomes raw storage, and a reference to it that has the old name and type."""
    texts, brackets = context.texts, context.syntax.brackets
    for keyword in context.tokens.find("__shared__"):
        function = context.syntax.function_at(keyword)
        if function is None or texts[keyword - 1] not in ("{", ";", "}") or texts[keyword + 1] == "extern":
            continue
        names = context.syntax.outline.variables_after(keyword)
        type_ = range(keyword + 1 + (texts[keyword + 1] in CLASS_KEYWORDS), names[0] if names else 0)
        if not type_ or "*" in texts[type_.start : names[-1]] or not _has_constructor(context, type_):
            continue
        declarations, last = [], keyword
        for name in names:
            last = name
            while texts[last + 1] == "[" and last + 1 in brackets.partner:
                last = brackets.partner[last + 1]
            whole = context.syntax.text(type_) + context.syntax.text(range(name + 1, last + 1))
            storage = f"{texts[name]}_storage"
            declarations.append(
                f"__shared__ uncuda::raw<{whole}> {storage}; auto &{texts[name]} = {storage}.value()"
            )
        if texts[last + 1] == ";" and not any(keyword < use.first <= last for use in context.uses):
            yield context.replace(keyword, last, "; ".join(declarations), needs=("uncuda/raw.hpp",))


def _has_constructor(context: Context, type_: range) -> bool:
    words = context.view.expand(filter(is_word, context.texts[type_.start : type_.stop]))
    own = {word for word in words if context.view.is_class(word)}
    return bool(own & context.view.constructed or (words - own) & _LIBRARY_TYPES_WITH_CONSTRUCTORS)
