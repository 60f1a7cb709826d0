"""nvcc lets a value narrow within braces, and other compilers must be told to."""

from collections.abc import Iterator
from itertools import takewhile

from translator.rewrite.changes import Change, Need
from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.keywords import STATEMENT_KEYWORDS, TAG_KEYWORDS

_OPENS_INITIALIZER = frozenset({"=", "(", ",", "return"})
_NEVER_BEFORE_INITIALIZER = STATEMENT_KEYWORDS | {"const", "noexcept", "override", "mutable", "namespace"}
_CONSTANT_WORDS = frozenset({"true", "false", "NULL", "nullptr"})


def allow_narrowing(context: Context) -> Iterator[Change]:
    """Include narrowing.hpp for `int a[] = {n};`. Without types, any list of more than small literals may narrow."""
    texts, partner, done = context.texts, context.syntax.brackets.partner, 0
    for opener in context.syntax.braced_lists:
        if opener < done or not _is_initializer(context, opener, closer := partner.get(opener, opener)):
            continue
        done, inside = closer, set(texts[opener:closer])
        head = set(texts[max(opener - 9, 0) : opener])
        has_names = any(map(is_word, inside - _CONSTANT_WORDS))
        is_unsigned = any(word.startswith(("unsigned", "uint", "size_t")) for word in head)
        has_high_bit = any(text.startswith(("0x", "0X")) for text in inside) and not is_unsigned
        if has_names or has_high_bit or (is_unsigned and "-" in inside):
            yield Need("uncuda/narrowing.hpp", context.tokens.starts[opener])


def _is_initializer(context: Context, opener: int, closer: int) -> bool:
    texts, before = context.texts, context.texts[opener - 1]
    if before == ")":
        macro = context.syntax.macro_at(opener)
        if not (context.expressions.ends_type(opener - 1) or (macro and opener == macro.body.start)):
            return False
    elif before not in _OPENS_INITIALIZER:
        if before in _NEVER_BEFORE_INITIALIZER or not (is_word(before) or before in (">", "]")):
            return False
        head = takewhile(
            lambda text: text not in (";", "{", "}"), reversed(texts[max(opener - 6, 0) : opener])
        )
        if not TAG_KEYWORDS.union({"namespace"}).isdisjoint(head) and not context.syntax.function_at(opener):
            return False
    return not context.tokens.find_within(";", range(opener, closer))
