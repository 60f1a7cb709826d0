"""Arithmetic on a `CUdeviceptr`, which is an integer in CUDA and a `void *` in HIP."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.declarators import Declarator

_OFFSETS = frozenset({"+", "-"})
_STEPS = frozenset({"+=", "-=", "++", "--"})
_NOT_IN_A_SUM = frozenset({"==", "!=", "!", "<", ">", "<=", ">=", "&&", "||", "sizeof", "CUdeviceptr"})
_INTEGERS = frozenset({"size_t", "uintptr_t", "uint64_t", "int64_t", "long"})
_BEFORE_A_SUM = frozenset({"", "(", "[", "{", "}", ";", ",", "=", "+=", "-=", "?", ":", "return"})
_AFTER_A_SUM = frozenset({"", ")", "]", "}", ";", ",", "=", "+=", "-=", "?", ":"})
_NEEDS_AN_INTEGER = frozenset({"%", "/", "*", "&", "|", "^", "%=", "/=", "*=", "&=", "|="})


def offset_addresses(context: Context) -> Iterator[Change]:
    """`address + 4` becomes `(uncuda::byte *)address + 4`. Arithmetic that no pointer has is an error."""
    texts, declared = context.texts, defaultdict[str, list[Declarator]](list)
    for each in map(context.syntax.declarations.specified_by, context.tokens.find("CUdeviceptr")):
        for one in each:
            declared[texts[one.name]].append(one)
    for index in context.tokens.find_any(set(declared)):
        if not (run := _address_at(context, index, declared[texts[index]])):
            continue
        before, after = texts[run.start - 1], texts[run.stop]
        is_cast = before == ")" and context.expressions.ends_type(run.start - 1)
        if is_cast or context.expressions.is_addressed(run.start) or after in (".", "->", "("):
            continue
        is_c = context.is_read_by_c(context.tokens.starts[index])
        byte, needs = ("char", ()) if is_c else ("uncuda::byte", ("uncuda/byte.hpp",))
        if _needs_an_integer(context, run):
            message = (
                f"{texts[index]}: HIP's device address is a void pointer, where CUdeviceptr is an integer. "
                "Cast it to uintptr_t for this arithmetic, and the result back."
            )
            yield context.finding(index, Code.CANNOT_ADAPT, message)
        elif before in _STEPS - {"+=", "-="} or after in _STEPS:
            yield context.replace(run.start, run[-1], f"(*({byte} **)&", context.span(run), ")", needs=needs)
        elif before in _OFFSETS or after in _OFFSETS:
            yield context.replace(run.start, run[-1], f"({byte} *)", context.span(run), needs=needs)


def _address_at(context: Context, index: int, namesakes: Sequence[Declarator]) -> range:
    """Return the `a.b[i]` or `*p` that a name ends, if that is one address and no array of or pointer to them."""
    texts, expressions, brackets = context.texts, context.expressions, context.syntax.brackets
    if not _has_type(context, index, {"CUdeviceptr"}):
        return range(0)
    stop, depth = index + 1, 0
    while texts[stop] == "[":
        stop, depth = brackets.after(stop), depth + 1
    start = expressions.operand_before(stop).start
    while (
        texts[start - 1] == "*" and expressions.is_dereference(start - 1) and texts[stop] not in ("++", "--")
    ):
        start, depth = start - 1, depth + 1
    meant = _meant(context, index, namesakes)
    depths = {one.rank + texts[one.run.start : one.name].count("*") for one in meant}
    return range(start, stop) if depths == {depth} and all(one.name != index for one in meant) else range(0)


def _meant(context: Context, index: int, namesakes: Sequence[Declarator]) -> list[Declarator]:
    """Return the innermost local or parameter in scope, or else the members and globals."""
    syntax, local, others = context.syntax, list[Declarator](), list[Declarator]()
    for one in namesakes:
        declaration = syntax.declarations.at(one.name)
        if not syntax.function_at(one.name) and context.expressions.callee_around(one.name) is None:
            others.append(one)
        elif declaration and one.name <= index <= (syntax.declarations.scope_end(declaration) or index):
            local.append(one)
    return (local[-1:] if context.expressions.is_unqualified(index) else []) or others or local


def _needs_an_integer(context: Context, run: range) -> bool:
    """Return whether an address stands as in `a % 8`, `a >> 3` or `(a + 255) & ~255`."""
    texts, expressions = context.texts, context.expressions
    before, after = texts[run.start - 1], texts[run.stop]
    is_shifted = any(expressions.spells(run.stop, *shift) for shift in ((">", ">"), (">", ">="), ("<", "<=")))
    if is_shifted or not _NEEDS_AN_INTEGER.isdisjoint((before, after)):
        return True
    return _is_taken_for_an_integer(context, run)


def _is_taken_for_an_integer(context: Context, run: range) -> bool:
    """Return whether the sum that holds an address stands as in `(n + a) & 255`, `n += a` or `size_t n = a + 4`."""
    texts, partner = context.texts, context.syntax.brackets.partner
    start, stop = run.start, run.stop
    while texts[start - 1] not in _BEFORE_A_SUM:
        start = min(start - 1, partner.get(start - 1, start))
    while texts[stop] not in _AFTER_A_SUM:
        stop = context.syntax.brackets.after(stop)
    is_cast = texts[start - 1] == "(" and texts[start - 2] in (">", ")")
    if is_cast or texts[stop] == "?" or not _NOT_IN_A_SUM.isdisjoint(texts[start:stop]):
        return False
    names = (at for at in range(start, stop) if is_word(texts[at]) and texts[at + 1] not in (".", "->"))
    if sum(_has_type(context, at, {"CUdeviceptr"}) for at in names) != 1:
        return False  # A difference of two addresses is an integer already.
    if (texts[start - 1], texts[stop]) == ("(", ")") and not is_word(texts[start - 2].replace("return", "")):
        return not _NEEDS_AN_INTEGER.isdisjoint((texts[start - 2], texts[stop + 1]))
    if texts[start - 1] == "=":
        target = context.expressions.last_name(context.expressions.operand_before(start - 1))
        return target is not None and _has_type(context, target, _INTEGERS)
    return texts[start - 1] in _STEPS - {"++", "--"}


def _has_type(context: Context, name: int, words: Set[str]) -> bool:
    types = context.names.declared_types(name)
    return bool(types) and not any(map(words.isdisjoint, types))
