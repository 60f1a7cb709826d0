"""Braced initializers. CUDA's vectors are plain structs and HIP's have constructors."""

import re
from collections.abc import Iterator
from itertools import accumulate

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.keywords import CLASS_KEYWORDS
from translator.syntax.outline import Function, Kind
from translator.syntax.vectors import VECTOR_TYPES
from translator.targets.hip.dialect.dependent_types import aliases_in, braces_after_typename

_ZERO = re.compile(r"0(\.0*)?[fFuU]?")
_BEFORE_A_HEAD = CLASS_KEYWORDS | {"->", "public", "protected", "private", "virtual"}
_BEFORE_A_COLON = CLASS_KEYWORDS | {"?", ";", "{", "}"}


def complete_vector_initializers(context: Context) -> Iterator[Change]:
    """`float4 v{1}` becomes `float4 v{1, 0, 0, 0}`, since HIP would fill it with four ones."""
    texts = context.texts
    lengths = _vector_lengths(context)
    for index in context.tokens.find_any(lengths.keys()):
        length = lengths[texts[index]]
        if texts[index + 1] == "{" and not _heads_a_body(context, index):
            yield from _complete(context, index + 1, texts[index], length)
        elif is_word(texts[index + 1]) and texts[index - 1] not in ("(", ","):
            for one in context.syntax.declarations.specified_by(index):
                if one.initializer and texts[one.initializer.start] == "{" and not one.is_pointer:
                    yield from _complete(context, one.initializer.start, texts[index], length, one.rank)


def _heads_a_body(context: Context, index: int) -> bool:
    """Return whether the braces after a type are a class's or a function's, as in `-> const float4 {`."""
    texts, before = context.texts, index - 1
    while texts[before] in ("const", "volatile", "::"):
        before -= 1
    if texts[before] == ":":  # That of a base class, or of `?:` or a label.
        while before > 0 and texts[before] not in _BEFORE_A_COLON:
            before -= 1
    return texts[before] in _BEFORE_A_HEAD


def complete_dependent_initializers(context: Context) -> Iterator[Change]:
    """`T v{x}` becomes `T v{uncuda::first_only<T>(x)}` where `T` may be a vector. So does a member's `: v{x}`."""
    syntax = context.syntax
    functions = [
        one
        for one in dict.fromkeys(map(syntax.function_at, syntax.braced_lists))
        if one and one.body and (one.is_structor or "template" in context.tokens.words)
    ]
    if not functions or not context.view.mentions(VECTOR_TYPES):
        return
    for function in functions:
        types = syntax.type_parameters(function)
        for opener, type_ in (
            *_braces_after(context, function, types | aliases_in(context, function, types)),
            *braces_after_typename(context, function),
            *_braces_of_members(context, function, types),
        ):
            items = syntax.brackets.split(opener, syntax.brackets.after(opener) - 1)
            if context.texts[opener] == "{" and len(items) == 1 and _may_fill(context, items[0]):
                parts = f"{{uncuda::first_only<{type_}>(", context.span(items[0]), ")}"
                yield context.replace(
                    opener, items[0].stop, *parts, needs=("uncuda/braced.hpp", "uncuda/narrowing.hpp")
                )


def _braces_after(context: Context, function: Function, types: set[str]) -> Iterator[tuple[int, str]]:
    """Yield where the braces of `T v{...}` or `T{...}` would open, with the `T`."""
    for type_ in sorted(types):
        for index in context.tokens.find_within(type_, range(function.body or 0, function.end)):
            declarators = context.syntax.declarations.specified_by(index)
            plain = (
                one
                for one in declarators
                if one.initializer and one.name == one.run.start > index and not one.rank
            )
            yield from (
                (one.initializer.start, type_) for one in plain if index + 1 == declarators[0].run.start
            )
            is_braced = context.expressions.spells(index + 1, "{") and not _heads_a_body(context, index)
            if is_braced and context.expressions.is_unqualified(index):
                yield index + 1, type_


def _braces_of_members(context: Context, function: Function, types: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the braces that a constructor gives a member which may be a vector, with its type."""
    for opener in context.tokens.find_within("{", range(function.parameters, function.body or 0)):
        name, owner = context.texts[opener - 1], function.declared.scope[-1:]
        fields = (one for one in context.view.declarations(name) if one.is_member and one.scope[-1:] == owner)
        if any(
            one.kind is Kind.VARIABLE and context.view.expand(one.words) & (VECTOR_TYPES | types)
            for one in fields
        ):
            yield opener, f"decltype(this->{name})"


def _may_fill(context: Context, item: range) -> bool:
    """Return whether the only item in braces may be a number other than zero."""
    words = context.texts[item.start : item.stop]
    is_other = (
        words[0] in ("{", ".", "NULL", "nullptr")
        or words[0].endswith('"')
        or (len(words) == 1 and _ZERO.fullmatch(words[0]))
    )
    is_list = (
        "..." in words
        or "__VA_ARGS__" in words
        or (context.view.is_macro(words[0]) and _may_be_a_list(context, words[0]))
    )
    return not (
        is_other or is_list or "first_only" in words or context.syntax.is_split(item.start - 1, item.stop)
    )


def _vector_lengths(context: Context) -> dict[str, int]:
    """Return the vector types of this file, with the user's typedefs and macros for them."""
    lengths = {}
    for word in context.tokens.words & VECTOR_TYPES | context.tokens.words & context.view.vector_aliases:
        if word in VECTOR_TYPES and not context.view.declarations(word):
            lengths[word] = int(word[-1])
        else:
            declared = context.view.declarations(word)
            meanings = {
                frozenset(name.words - {"typedef"})
                for name in declared
                if name.kind in (Kind.MACRO, Kind.TYPE)
            }
            sizes = {
                min(words)[-1] if len(words) == 1 and words <= VECTOR_TYPES else "" for words in meanings
            }
            if len(sizes) == 1 and "" not in sizes:
                lengths[word] = int(sizes.pop())
    return lengths


def _complete(
    context: Context, opener: int, vector: str, length: int, dimensions: int = 0
) -> Iterator[Change]:
    texts, brackets = context.texts, context.syntax.brackets
    closer = brackets.partner.get(opener, opener)
    items = [item for item in brackets.split(opener, closer) if item]
    if context.syntax.is_split(opener, closer) or "__VA_ARGS__" in texts[opener:closer]:
        return
    if dimensions and all(texts[item.start] == "{" for item in items):
        for item in items:
            yield from _complete(context, item.start, vector, length, dimensions - 1)
        return
    if dimensions and len(items) == 1 and len(items[0]) == 1 and _ZERO.fullmatch(texts[opener + 1]):
        yield context.replace(opener, closer, "{}")
        return
    is_plain = [
        not any(map(is_word, texts[item.start : item.stop])) and texts[item.start] != "{" for item in items
    ]
    if not dimensions and 0 < len(items) < length:
        zeros, last = ", 0" * (length - len(items)), items[-1][-1]
        macros = (texts[item.start] for item in items if context.view.is_macro(texts[item.start]))
        if (
            texts[opener + 1] in ("{", ".")
            or context.expressions.spells(opener + 1, "uncuda", "::", "whole_or_first")
            or any(_may_be_a_list(context, name) for name in macros)
        ):
            return
        if len(items) > 1 or is_plain[0]:
            yield context.insert_after(last, zeros)
        else:  # Only the compiler knows whether a lone name is a number or a whole vector.
            yield context.insert_before(
                opener + 1, f"uncuda::whole_or_first<{vector}>(", ("uncuda/braced.hpp",)
            )
            yield context.insert_after(last, f"{zeros})")
    elif dimensions == 1 and all(is_plain):
        for group in (items[first : first + length] for first in range(0, len(items), length)):
            yield context.insert_before(group[0].start, "{")
            yield context.insert_after(group[-1][-1], ", 0" * (length - len(group)) + "}")


def _may_be_a_list(context: Context, macro: str) -> bool:
    """Return whether a macro, or one that it uses, has a comma outside parentheses."""
    for name in context.view.expand([macro]):
        for body in filter(None, (one.body for one in context.view.definitions(name))):
            depths = accumulate((text == "(") - (text == ")") for text in body)
            if any(
                text in (",", "__VA_ARGS__") and not depth for text, depth in zip(body, depths, strict=True)
            ):
                return True
    return False
