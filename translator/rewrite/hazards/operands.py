"""The expressions around a variable that may still be the variable itself, and not a copy of its value.

get(flag ? (int &)n : m)   ->   `n`, `(int &)n`, `flag ? (int &)n : m`, and the result of the call
"""

from collections.abc import Iterator

from translator.rewrite.hazards.bodies import NUMBERS, Bodies
from translator.rewrite.hazards.references import may_be_reference
from translator.source.tokens import is_word
from translator.syntax.expressions import ASSIGNMENTS

_ENDS_AN_ITEM = frozenset({",", ";", ")", "]", "}", ""})
_PRECEDES_AN_ITEM = ASSIGNMENTS | {",", ";", "(", "[", "{", "}", "return", ""}
_GIVE_AN_ARGUMENT = ("min", "max", "clamp")


def same_object(bodies: Bodies, operand: range) -> Iterator[range]:
    """Yield an operand, and then each such expression from the inside out."""
    while operand:
        yield operand
        operand = _next_around(bodies, operand)


def _next_around(bodies: Bodies, run: range) -> range:
    context, texts, brackets = bodies.context, bodies.context.texts, bodies.context.syntax.brackets
    before, after = texts[run.start - 1], texts[run.stop]
    if before in ("++", "--"):
        return range(run.start - 1, run.stop)
    if before == ")" and not context.expressions.starts_statement(run.start):
        cast = brackets.partner.get(run.start - 1, run.start)
        if _casts_to_reference(bodies, range(cast + 1, run.start - 1)):
            return range(cast, run.stop)
    if after in ASSIGNMENTS and before in ("(", ",", "?", ":"):
        return range(run.start, _item_end(bodies, run.stop))
    if before in ("?", ":") and (after == ":" or after in _ENDS_AN_ITEM):
        start = run.start
        while texts[start - 1] not in _PRECEDES_AN_ITEM:
            start = min(start - 1, brackets.partner.get(start - 1, start))
        return range(start, _item_end(bodies, run.stop) if "?" in texts[start : run.start] else start)
    opener = brackets.enclosing(run.start) if context.expressions.is_whole_argument(run) else None
    if opener is None or opener not in brackets.partner:
        return range(0)
    return range(_result_start(bodies, opener), context.expressions.selected(brackets.partner[opener]).stop)


def _result_start(bodies: Bodies, opener: int) -> int:
    """Return the start of the parentheses, cast or call that may give back what they hold; or else a place past them."""
    context, texts = bodies.context, bodies.context.texts
    callee = context.expressions.template_start(opener - 1)
    name = texts[callee]
    if not is_word(name) or name in ("return", "else"):
        return opener
    if name.endswith("_cast"):
        is_same = _casts_to_reference(bodies, range(callee + 2, opener - 1))
    elif name in bodies.graph.names:
        is_same = any("&" in one.parameter_list for one in context.view.functions(name))
    elif name.endswith("_t"):
        is_same = _casts_to_reference(bodies, range(callee, opener))
    else:
        is_same = name in _GIVE_AN_ARGUMENT and context.expressions.qualifier(callee) == "std"
    return context.expressions.object_start(callee) if is_same else len(texts)


def _casts_to_reference(bodies: Bodies, written: range) -> bool:
    words = bodies.context.texts[written.start : written.stop]
    return bool(words) and words[-1] != "*" and may_be_reference(bodies.context, words, written.start)


def _item_end(bodies: Bodies, index: int) -> int:
    while bodies.context.texts[index] not in _ENDS_AN_ITEM:
        index = bodies.context.syntax.brackets.after(index)
    return index


def decays(bodies: Bodies, operand: range, rank: int) -> bool:
    """Return whether `v`, `v[i]` or `s.row` may be an array, which stands for its address. `rank` is the variable's."""
    context, last, subscripts = bodies.context, operand[-1], 0
    while context.texts[last] == "]":
        last, subscripts = context.syntax.brackets.partner[last] - 1, subscripts + 1
    if last == operand.start:
        return rank > subscripts
    return any(
        one.is_member and one.rank > subscripts for one in context.view.declarations(context.texts[last])
    )


def leaves_the_object(bodies: Bodies, operand: range) -> bool:
    """Return whether `s.data[i]` or `s.next->n` is what a member points to."""
    context, texts = bodies.context, bodies.context.texts
    if not context.expressions.member_of(operand.start) or not {"operator[]", "operator->"}.isdisjoint(
        bodies.graph.names
    ):
        return False
    members = [one for one in context.view.declarations(texts[operand.start + 2]) if one.is_member]
    is_pointer = bool(members) and all(
        not one.rank and NUMBERS & context.view.expand(one.words) for one in members
    )
    return texts[operand.start + 3] == "->" or (texts[operand.start + 3] == "[" and is_pointer)
