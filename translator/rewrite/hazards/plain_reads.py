"""Uses of objects that run no code of the user's, and so give all threads the same if the object does.

v.x    params.length    block.group_index().y
"""

from collections.abc import Iterator

from translator.analysis.facts import Name
from translator.analysis.view import View
from translator.rewrite.hazards.bodies import NUMBERS, Bodies
from translator.syntax.declarations import parameters
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.outline import Function, Kind
from translator.syntax.vectors import VECTOR_TYPES

VECTORS = VECTOR_TYPES | {"dim3"}
_INDICES = frozenset({"blockIdx", "blockDim", "gridDim"})
_BLOCK_QUERIES = frozenset({"group_index", "group_dim", "dim_threads", "size", "num_threads"})
_THIS_BLOCK = "this_thread_block"
_BUILT_IN = NUMBERS | VECTORS | {"void"}
_AROUND_A_TYPE = frozenset("typedef std :: * const __restrict__ __restrict".split())


def is_in_component(bodies: Bodies, index: int) -> bool:
    """Return whether a token is part of `v.x`, where `v` is a built-in index or is declared as a vector."""
    texts = bodies.context.texts
    vector = index - 2 if texts[index - 1] == "." else index
    if texts[vector + 1] != "." or not bodies.context.expressions.is_unqualified(vector):
        return False
    found = bodies.declaration_of(vector)
    return found[0].words - {"const"} <= VECTORS if found else texts[vector] in _INDICES


def field_reads(bodies: Bodies, function: Function) -> Iterator[int]:
    """Yield the tokens of each `p.n`, where `p` is a kernel's parameter and `n` a number, a pointer or a vector's `v.x`.

    No constructor runs on such a parameter. No operator changes it either, if it is `const` or only its members are used.
    """
    context, texts, member_of = bodies.context, bodies.context.texts, bodies.context.expressions.member_of
    if "__global__" not in context.view.spaces(function.declared.specifiers):
        return
    whole, body = range(function.start, function.end), range(function.body or 0, function.end)
    for parameter in parameters(context.syntax.brackets, function.parameters):
        for one in parameter.declarators if NUMBERS.isdisjoint(parameter.words) else ():
            name = texts[one.name]
            if (
                one.is_pointer
                or one.is_reference
                or len(context.syntax.declarations.of_name(name, whole)) != 1
            ):
                continue
            uses = list(filter(context.expressions.is_unqualified, context.tokens.find_within(name, body)))
            fields = set(map(member_of, uses))
            if ("" in fields and not one.is_const) or parameter.words & context.syntax.type_parameters(
                function
            ):
                continue
            classes = context.view.expand(parameter.words)
            may_be_template = _may_be_template(
                context.view, classes.union(texts[at] for at in parameter.specifiers)
            )
            plain = {
                field for field in fields if _is_plain_field(context.view, classes, field, may_be_template)
            }
            for at in (at for at in uses if member_of(at) in plain):
                if member_of(at + 2):
                    yield from range(at, at + 5)
                elif not _may_be_vector(
                    context.view, member_of(at)
                ):  # A whole one may meet the user's operators.
                    yield from range(at, at + 3)


def _may_be_vector(view: View, field: str) -> bool:
    return any(not VECTORS.isdisjoint(view.expand(one.words)) for one in view.declarations(field))


def _may_be_template(view: View, words: frozenset[str]) -> bool:
    """A typedef's words lack its template arguments."""
    is_alias = any("typedef" in one.words for word in words for one in view.declarations(word))
    return is_alias or not words.isdisjoint(("<", "::"))


def _is_plain_field(view: View, classes: frozenset[str], field: str, may_be_template: bool) -> bool:
    """In a template, what looks like an alias may be one of its parameters."""
    members = [one for one in view.declarations(field) if one.is_member and one.scope[-1] in classes]
    return (
        bool(members)
        and not view.is_macro(field)
        and all(one.kind is Kind.VARIABLE and _is_built_in(view, one, not may_be_template) for one in members)
    )


def _is_built_in(view: View, member: Name, follows_aliases: bool) -> bool:
    """Return whether a member is declared with only built-in types."""

    def adds_no_type(name: Name) -> bool:
        is_sibling = name.kind is Kind.VARIABLE  # The `a` of `int a, b;`.
        return is_sibling or (follows_aliases and (name.kind is Kind.MACRO or "typedef" in name.words))

    words = (view.expand(member.words) if follows_aliases else member.words) - _AROUND_A_TYPE
    others = (view.declarations(word) for word in words - _BUILT_IN)
    return bool(words & _BUILT_IN) and all(names and all(map(adds_no_type, names)) for names in others)


def block_uses(bodies: Bodies, function: Function) -> Iterator[int]:
    """Yield the tokens that name the group of the whole block, or ask it for its size or its place in the grid."""
    context, texts, declarations = bodies.context, bodies.context.texts, bodies.context.syntax.declarations
    whole = range(function.start, function.end)
    marks = [
        *context.tokens.find_within("thread_block", whole),
        *context.tokens.find_within(_THIS_BLOCK, whole),
    ]
    if any(context.view.declarations(texts[mark]) for mark in marks):
        return
    yield from marks
    for mark in marks:
        declaration = declarations.at(mark)
        for one in declaration.declarators if declaration else ():
            namesakes = declarations.of_name(texts[one.name], whole)
            if declaration and all(_is_block(bodies, *found) for found in namesakes):
                scope = range(one.name, declarations.scope_end(declaration) or one.name)
                for at in filter(
                    context.expressions.is_unqualified, context.tokens.find_within(texts[one.name], scope)
                ):
                    yield at
                    if context.expressions.member_of(at) in _BLOCK_QUERIES and context.expressions.spells(
                        at + 3, "(", ")"
                    ):
                        yield from range(at + 2, at + (7 if context.expressions.member_of(at + 4) else 3))


def _is_block(bodies: Bodies, declaration: Declaration, one: Declarator) -> bool:
    """Return whether a variable is declared as `cg::thread_block b` or `auto b = cg::this_thread_block()`."""
    texts, expressions = bodies.context.texts, bodies.context.expressions
    if one.is_pointer or one.rank:
        return False
    if "auto" not in declaration.words:
        return [texts[at] for at in declaration.specifiers if texts[at] != "const"][-1:] == ["thread_block"]
    callee = expressions.qualified_end(one.initializer.start)
    return texts[callee : one.initializer.stop] == [_THIS_BLOCK, "(", ")"]
