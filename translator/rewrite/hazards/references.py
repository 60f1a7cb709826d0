"""Which types are references, as far as their words tell.

`int &`, `Out` after `typedef int &Out;`   ->   surely      `typename T::reference`, `decltype(auto)`   ->   perhaps
"""

from collections.abc import Iterable

from translator.analysis.view import View
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import NUMBERS
from translator.rewrite.hazards.plain_reads import VECTORS
from translator.source.tokens import is_word
from translator.syntax.declarators import SPECIFIERS
from translator.syntax.keywords import TAG_KEYWORDS, TYPE_KEYWORDS
from translator.syntax.outline import Kind

_REFERENCES = ("&", "&&")
_NO_REFERENCE = NUMBERS.union(VECTORS, SPECIFIERS, TYPE_KEYWORDS, TAG_KEYWORDS, ["std", "public"])


def is_const_reference(view: View, written: str) -> bool:
    """Return whether a type is `const T &`. In `const Out`, the `const` has no effect on an alias of a reference."""
    words = written.split()
    is_const = "&" in words and (words[0] == "const" or "const &" in written)
    return is_const and view.expand(set(words) - {"&"}).isdisjoint(("*", *_REFERENCES))


def is_writable_reference(view: View, written: str) -> bool:
    words = view.expand(written.split())
    is_reference = not words.isdisjoint(_REFERENCES)
    return "reference_wrapper" in words or (is_reference and not is_const_reference(view, written))


def forms_references(view: View) -> bool:
    """Return whether a template's parameter, a trait or a member may be a reference anywhere in sight."""
    return any(facts.device.forms_references for facts in view.facts)


def may_be_reference(context: Context, words: Iterable[str], index: int) -> bool:
    """Return whether these words of a type, which stand near a token, may name a reference."""
    view, function = context.view, context.syntax.function_at(index)
    if not (meaning := view.expand(words)).isdisjoint(_REFERENCES):
        return True
    names = [word for word in meaning - _NO_REFERENCE if is_word(word)]
    if not names or not forms_references(view):
        return False
    own = range(function.start, index) if function else range(0)
    parameters = context.syntax.type_parameters(function) if function else set()
    return any(
        name in parameters or context.syntax.declarations.of_name(name, own) or _is_open(context, name)
        for name in names
    )


def _is_open(context: Context, name: str) -> bool:
    """Return whether neither CUDA nor the user gives a word of a type its meaning."""
    kinds = {one.kind for one in context.view.declarations(name)}
    return name not in context.rules and kinds.isdisjoint((Kind.TYPE, Kind.MACRO, Kind.NAMESPACE))
