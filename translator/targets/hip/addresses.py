"""The members of the driver's structs that are integer addresses in CUDA, and `void *` in HIP."""

from collections.abc import Iterator
from functools import partial

from translator.analysis.closure import closure
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word

_MEMBERS = frozenset({"srcDevice", "dstDevice", "devPtr", "dptr", "dst"})
_STRUCTS = frozenset(
    f"CUDA_{name}{suffix}"
    for name in "MEMCPY2D MEMCPY3D RESOURCE_DESC MEMSET_NODE_PARAMS MEM_ALLOC_NODE_PARAMS MEM_FREE_NODE_PARAMS".split()
    for suffix in ("", "_st", "_v1", "_v2")
)
_HEADER = ("uncuda/deviceptr.h",)
_ENDS_A_LIST = frozenset({";", ")", "]", "}", ""})


def cast_address_members(context: Context) -> Iterator[Change]:
    """`copy.srcDevice = a + 4` becomes `copy.srcDevice = (void *)(a + 4)`, and a read is cast to the integer."""
    texts, expressions = context.texts, context.expressions
    if context.tokens.words.isdisjoint(_MEMBERS) or not context.view.mentions(_STRUCTS):
        return
    for index in filter(expressions.is_member, context.tokens.find_any(_MEMBERS)):
        owner = expressions.object_of(index)
        if not _is_drivers(context, index, owner):
            continue
        whole = range(owner.start if owner else index, index + 1)
        if texts[index + 1] == "=":
            yield from _cast_assignment(context, whole)
        elif expressions.is_assigned(whole):
            message = (
                f"{texts[index]}: HIP's is a void pointer, where CUDA's is an integer. Assign it with `=`."
            )
            yield context.finding(index, Code.CANNOT_ADAPT, message)
        else:
            is_addressed = expressions.is_addressed(whole.start)
            cast = f"(uncuda_deviceptr{' *' * is_addressed})"
            yield context.insert_before(whole.start - is_addressed, cast, _HEADER)


def _cast_assignment(context: Context, target: range) -> Iterator[Change]:
    """Cast the value to a pointer, and the result back if it is assigned in turn."""
    texts, brackets, stop = context.texts, context.syntax.brackets, target.stop + 1
    while texts[stop] not in _ENDS_A_LIST:
        stop = brackets.after(stop)
    for value in filter(None, brackets.split(target.stop, stop)[:1]):
        is_cast = context.expressions.spells(value.start, "(", "void", "*", ")")
        before, after = ("", "") if is_cast else ("(void *)(", ")")
        parts = context.span(target), f" = {before}", context.span(value), after
        if texts[target.start - 1] == "=":
            yield context.replace(target.start, value[-1], "(uncuda_deviceptr)(", *parts, ")", needs=_HEADER)
        elif not is_cast:
            yield context.insert_before(value.start, "(void *)(")
            yield context.insert_after(value[-1], ")")


def _is_drivers(context: Context, member: int, owner: range) -> bool:
    """Return whether a member is selected from, or designated in, a variable or member that is such a struct."""
    if not owner:
        opener = context.syntax.brackets.enclosing(member)
        declaration = context.syntax.declarations.at(opener) if opener else None
        owner = declaration.specifiers if declaration else owner
    return any(
        context.texts[at] in _STRUCTS
        or any(not _STRUCTS.isdisjoint(one) for one in context.names.declared_types(at))
        for at in closure(owner, partial(_type_tokens, context))
    )


def _type_tokens(context: Context, index: int) -> Iterator[int]:
    """Yield the tokens that give a local variable or alias its type, with the initializer of an `auto` or a `using`."""
    syntax, function = context.syntax, context.syntax.function_at(index)
    if function is None or not is_word(context.texts[index]) or not context.expressions.is_unqualified(index):
        return
    declared = syntax.declarations.of_name(context.texts[index], range(function.start, index))
    in_scope = [one for one in declared if index <= (syntax.declarations.scope_end(one[0]) or function.end)]
    for declaration, one in in_scope[-1:]:
        yield from declaration.specifiers
        at = one.initializer.start
        while at in one.initializer and not declaration.words.isdisjoint(("auto", "using")):
            yield at
            at = at + 1 if context.expressions.follows(at, "decltype") else syntax.brackets.after(at)
