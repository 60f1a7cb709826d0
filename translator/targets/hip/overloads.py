"""The user's overloads of names that HIP declares too. They stay, and keep their meaning."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.overloads import MARK, mark_preferred
from translator.rewrite.uses import Use
from translator.source.tokens import is_word
from translator.syntax.declarations import parameter_types
from translator.syntax.outline import Function
from translator.syntax.vectors import VECTOR_TYPES

_NAMESPACE = "uncuda::"
_COMPLEX_TYPES = frozenset({"float2", "double2", "cuComplex", "cuFloatComplex", "cuDoubleComplex"})
LIBRARY_VECTORS = _COMPLEX_TYPES | {"cufftComplex", "cufftDoubleComplex"}
_COMPLEX_HEADERS = ("cuComplex.h", "cublas", "cufft", "cusparse", "cusolver")


def prefer_users_overloads(context: Context) -> Iterator[Change]:
    """`float2 operator+(float2 a, float2 b)` gets `UNCUDA_PREFERRED` after it, so that it wins over HIP's."""
    overloaded = {use.first: use for use in context.uses if use.is_overloaded}
    for function in context.syntax.outline.functions:
        declared, use = function.declared, overloaded.get(function.declared.index)
        if not (use or declared.name.startswith("operator") or declared.name in context.rules):
            continue
        closer = context.syntax.brackets.partner.get(function.parameters)
        is_member = declared.is_member or any(map(context.view.is_class, declared.scope[-1:]))
        if is_member or closer is None or MARK in context.texts[closer : function.end]:
            continue
        if use and (use.plain_rule.new_name or "").startswith(_NAMESPACE):
            yield from _join_support_namespace(context, function, use)
        elif not (_collides_with_operator(context, function) or _collides_with_function(context, function)):
            continue
        yield from mark_preferred(context, function)


def prefer_operators_in_macros(context: Context) -> Iterator[Change]:
    """Mark the operators between vectors that a macro defines: `#define OP(op) float2 operator op(float2, float2)`."""
    syntax = context.syntax
    for keyword in context.tokens.find("operator"):
        macro = syntax.macro_at(keyword)
        if not macro or context.tokens.has_within("friend", macro.body):
            continue
        opener = next(iter(context.tokens.find_within("(", range(keyword, macro.body.stop))), None)
        if opener is None or (closer := syntax.brackets.partner.get(opener)) is None:
            continue
        types = [context.view.expand(type_.split()) for type_ in parameter_types(syntax.brackets, opener)]
        is_defined = context.expressions.spells(closer, ")", "{")
        if is_defined and len(types) == 2 and all(type_ & VECTOR_TYPES for type_ in types):
            yield context.insert_after(closer, f" {MARK}", ("uncuda/overload.hpp",))


def _join_support_namespace(context: Context, function: Function, use: Use) -> Iterator[Change]:
    """Put an overload into `namespace uncuda`, since its calls are renamed to `uncuda::name`."""
    rule = use.plain_rule
    yield context.insert_before(function.start, "namespace uncuda { ", rule.needs)
    yield context.replace(use.first, use.first, (rule.new_name or "").removeprefix(_NAMESPACE))
    yield context.insert_after(function.end, " }")


def _parameter_types(context: Context, function: Function) -> list[frozenset[str]]:
    types = parameter_types(context.syntax.brackets, function.parameters)
    return [context.view.expand(filter(is_word, type_.split())) for type_ in types]


def _collides_with_operator(context: Context, function: Function) -> bool:
    """Return whether HIP has this operator too: between vectors, or between a complex number and anything."""
    name = function.declared.name
    if not name.startswith("operator"):
        return False
    types = _parameter_types(context, function)
    has_complex = any(header.startswith(_COMPLEX_HEADERS) for header in context.view.system_headers)
    if has_complex and name not in ("operator<<", "operator>>") and any(t & LIBRARY_VECTORS for t in types):
        return True
    return bool(types) and all(type_ & (VECTOR_TYPES | LIBRARY_VECTORS) for type_ in types)


def _is_specialization(context: Context, function: Function) -> bool:
    return context.expressions.spells(function.start, "template", "<", ">")


def _collides_with_function(context: Context, function: Function) -> bool:
    declared = function.declared
    if declared.scope or not any(rule.collides for rule in context.rules[declared.name]):
        return False
    if "__device__" not in context.view.spaces(declared.specifiers):
        return False
    if _is_specialization(context, function):
        # Clang drops a specialization that is not marked as its template is. One in another file is taken to be.
        templates = [
            other
            for other in context.syntax.outline.functions
            if other.declared.name == declared.name
            and context.texts[other.start] == "template"
            and not _is_specialization(context, other)
        ]
        return not templates or any(_collides_with_function(context, other) for other in templates)
    # Only an overload on types that HIP knows too can meet one of HIP's.
    own_types = (word for type_ in _parameter_types(context, function) for word in type_)
    return not any(word in VECTOR_TYPES or context.view.is_class(word) for word in own_types)
