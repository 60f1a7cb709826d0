"""A template of std's that only the target's headers declare may outmatch the user's function.

A call finds it after `using namespace std`, and by argument-dependent lookup.
"""

import re
from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.std_names import may_be_declared_by_macro, qualify
from translator.rewrite.std_arguments import may_pass_std_type, passes_std_type
from translator.rewrite.std_functions import STD_FUNCTIONS, is_declared_in_std
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.keywords import ACCESS_KEYWORDS
from translator.syntax.outline import Kind

_UNNAMED_NAMESPACE = re.compile(r"\bnamespace\s*\{")


def keep_own_overloads(context: Context, keeps_standard: bool = False) -> Iterator[Change]:
    """`clamp(t, 3, 9)` becomes `::clamp(t, 3, 9)`, unless the user's own includes declare std's too."""
    view, words = context.view, context.tokens.words.intersection(STD_FUNCTIONS)
    for word in sorted(words):
        rivals = [
            name for name in view.declarations(word) if name.kind is Kind.FUNCTION and not name.is_member
        ]
        if not rivals or view.is_macro(word) or word in context.rules:
            continue
        if is_in_std := is_declared_in_std(context, word, keeps_standard):
            continue  # nvcc chose among both.
        opened = {"", *(name.rpartition("::")[2] for name in view.used_namespaces)}
        is_open = "std" in view.used_namespaces and any("".join(one.scope[-1:]) in opened for one in rivals)
        global_uses = set(_global_uses(context, word))
        for index in context.tokens.find(word):
            if (is_open and index in global_uses) or passes_std_type(context, index):
                yield from _qualify_or_report(context, index, is_in_std)
            elif index in global_uses and is_in_std is False and may_pass_std_type(context, index):
                yield from () if _may_mean_another(context, index) else qualify(context, index)


def _qualify_or_report(context: Context, index: int, is_in_std: bool | None) -> Iterator[Change]:
    word = context.texts[index]
    if is_in_std is None:
        doubt = f"whether your includes and C++ standard declare std::{word}"
    elif _may_mean_another(context, index):
        doubt = f"which {word} this is"
    else:
        yield from qualify(context, index)
        return
    message = (
        f"uncuda cannot tell {doubt}. After translation std::{word} may be declared, and is called where it "
        "matches better than your function. Qualify the name, or rename your function."
    )
    yield context.finding(index, Code.BEHAVES_DIFFERENTLY, message, once=True)


def _global_uses(context: Context, word: str) -> Iterator[int]:
    """Yield the uses of a name that no local, class or enclosing namespace supplies."""
    syntax, view, names, expressions = context.syntax, context.view, context.names, context.expressions
    declaring = {one.index for one in syntax.outline.declared if one.name == word}
    scopes = {name.scope[-1] for name in view.declarations(word) if name.scope and "friend" not in name.words}
    is_unnamed = any(_in_unnamed_namespace(context, at) for at in declaring)
    for index in context.tokens.find(word):
        if is_unnamed and _in_unnamed_namespace(context, index):
            continue
        if index in declaring or not syntax.is_used(index) or not expressions.is_unqualified(index):
            continue
        if expressions.is_pasted(index) or names.is_local(index) or names.declaration_of(index):
            continue
        if (scopes - {""}).isdisjoint(view.expand(syntax.scope_at(index))):
            yield index


def _may_mean_another(context: Context, index: int) -> bool:
    """Return whether `::` could hide what a use means, or would not keep std's function out."""
    syntax, view, word = context.syntax, context.view, context.texts[index]
    scoped = [name for name in view.declarations(word) if name.scope]
    if any(not name.is_member or "friend" in name.words for name in scoped):
        return True  # A call may find it by its arguments, or through `using`.
    declaring = {one.index for one in syntax.outline.declared if one.name == word}
    elsewhere = {name.path for name in view.declarations(word)} - {view.path}
    if any(_in_unnamed_namespace(context, at) for at in declaring) or any(
        path in context.job.texts and _UNNAMED_NAMESPACE.search(context.job.texts[path].text)
        for path in elsewhere
    ):
        return True  # `::` finds what an unnamed namespace declares only together with std's.
    holding = {name for name in context.tokens.words & view.macro_names if word in view.expand([name])}
    namesakes = [
        at
        for at in context.tokens.find(word)
        if at not in declaring and (context.names.declaration_of(at) or may_be_declared_by_macro(context, at))
    ]
    if syntax.macro_at(index):
        return bool(scoped or namesakes) or _has_unseen_overload(context, index)
    function = syntax.function_at(index)
    if any(syntax.function_at(at) in (None, function) for at in namesakes):
        return True
    if any(map(syntax.macro_at, namesakes)) and function in map(
        syntax.function_at, context.tokens.find_any(holding)
    ):
        return True
    classes = (one for name in view.expand(syntax.scope_at(index)) for one in view.declarations(name))
    bases = {base for one in classes if one.kind is Kind.TYPE for base in one.words if is_word(base)}
    if not all(map(view.declarations, bases - ACCESS_KEYWORDS)):
        return True  # A library's base class may have such a method.
    is_plain = (
        function
        and not function.declared.scope
        and {"template", "auto"}.isdisjoint(context.texts[function.start : function.body or function.end])
    )
    return not is_plain and _has_unseen_overload(context, index)


def _in_unnamed_namespace(context: Context, index: int) -> bool:
    return any(
        block.opener < index < block.closer and context.expressions.follows(block.opener, "namespace")
        for block in context.syntax.outline.blocks
    )


def _has_unseen_overload(context: Context, index: int) -> bool:
    """Return whether an overload may be declared only after a use. In a template, that use can still call it."""
    view, word = context.view, context.texts[index]
    overloads = [one for one in view.functions(word) if not one.scope]
    if len({one.signature for one in overloads}) == 1 and context.syntax.macro_at(index):
        return False
    included = view.project.graph.below([view.path]) - {view.path}
    earlier = sum(
        one.name == word and one.index < index and not one.scope for one in context.syntax.outline.declared
    )
    seen = [one for one in overloads if one.path == view.path][:earlier]
    seen += (one for one in overloads if one.path in included)
    return {one.signature for one in overloads} != {one.signature for one in seen}
