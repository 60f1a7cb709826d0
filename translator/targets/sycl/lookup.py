"""Which of several namesakes a name means, by C++'s rules of scope."""

from translator.analysis.facts import Name
from translator.rewrite.context import Context
from translator.syntax.outline import Scope


def denoted(context: Context, index: int) -> list[Name]:
    """Return the declarations that `name` or `ns::name` may mean where it stands. In doubt, that is all of them."""
    view, syntax, expressions = context.view, context.syntax, context.expressions
    every = view.declarations(context.texts[index])
    if len({name.scope for name in every}) < 2:
        return every
    first = expressions.qualified_start(index)
    written = tuple(word for word in context.texts[first:index] if word != "::")
    if not written and first == index and (syntax.macro_at(index) or _is_imported(context, index)):
        return every
    here = () if context.texts[first] == "::" else syntax.scope_at(index)
    for depth in range(len(here), 0, -1):
        bases = frozenset[str]() if written else view.expand(here[depth - 1 : depth])
        if found := [
            name
            for name in every
            if _ends_with(name.scope, here[:depth] + written) or (name.is_member and name.scope[-1] in bases)
        ]:
            return found
    opened = [(), *(tuple(name.split("::")) for name in view.used_namespaces)]
    return [name for name in every if any(name.scope == outer + written for outer in opened)] or every


def _ends_with(scope: Scope, end: Scope) -> bool:
    return scope[-len(end) :] == end


def _is_imported(context: Context, index: int) -> bool:
    """Return whether the file has a `using ns::name;` for this name."""
    expressions = context.expressions
    names = (expressions.qualified_end(keyword + 1) for keyword in context.tokens.find("using"))
    return any(expressions.spells(name, context.texts[index], ";") for name in names)
