"""The variables that the use of a macro may declare or change."""

from collections.abc import Iterator

from translator.analysis.facts import Name
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.inert import is_built_in
from translator.source.tokens import is_word
from translator.syntax.expressions import ASSIGNMENTS
from translator.syntax.keywords import ASM_KEYWORDS
from translator.syntax.outline import Kind

_CHANGES = ASSIGNMENTS | ASM_KEYWORDS | {"++", "--", "&"}


def changed_by_macro(bodies: Bodies, index: int, run: range, is_changed: bool) -> Iterator[str]:
    """`run` is the body that uses the macro. `is_changed` says that the body may change what the macro stands for."""
    context, texts, view = bodies.context, bodies.context.texts, bodies.context.view
    words = view.expand([texts[index]])
    may_write = context.expressions.starts_statement(index) or not words.isdisjoint(_CHANGES)
    if not (is_changed or may_write) and words.isdisjoint(bodies.graph.names):
        return
    call = context.expressions.call(index)
    given = [
        texts[at]
        for position, one in enumerate(call.arguments if call else ())
        if is_changed or not _only_reads(context, texts[index], position)
        for at in one
    ]
    pasted = (
        texts[at] for at in run if "##" in words and is_word(texts[at]) and not bodies.declaration_of(at)
    )
    for word in filter(is_word, words.union(given, pasted)):
        constants = context.syntax.declarations.of_name(word, range(run.start, index))
        is_constant = bool(constants) and constants[-1][1].is_const
        is_outer = any(_is_fixed(one) for one in view.declarations(word))
        if not (is_constant or (is_outer and not constants) or is_built_in(context, word)):
            yield word


def _is_fixed(name: Name) -> bool:
    """Return whether a name is a macro, a type or a constant."""
    is_constant = not name.words or not name.words.isdisjoint(("const", "constexpr"))
    return (
        name.kind is not Kind.FUNCTION
        and (name.kind is not Kind.VARIABLE or is_constant)
        and not name.is_member
    )


def _only_reads(context: Context, name: str, position: int) -> bool:
    """Return whether this file defines a macro that uses an argument just as `(x)` in arithmetic, or in an intrinsic."""
    syntax, expressions = context.syntax, context.expressions
    macros = [macro for macro in syntax.macros.values() if macro.name == name]
    if len(macros) != len(context.view.declarations(name)):
        return False
    for macro in macros:
        if position >= len(macro.parameters or ()) or syntax.tokens.has_within("&", macro.body):
            return False
        for at in syntax.tokens.find_within((macro.parameters or ())[position], macro.body):
            opener, callee = syntax.brackets.enclosing(at), expressions.callee_name_around(at)
            if opener is None or (is_word(callee) and not is_built_in(context, callee)) or callee == "for":
                return False
            around = range(opener, syntax.brackets.after(opener))
            if syntax.texts[opener] == "{" or any(
                map(expressions.is_assigned, (around, expressions.selected(at)))
            ):
                return False
    return True
