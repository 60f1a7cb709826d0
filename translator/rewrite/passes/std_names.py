"""The target's headers include standard ones that the program did not, and `using namespace std` opens them."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.outline import Kind

_TYPES = frozenset(
    "allocator any array atomic barrier bitset byte complex deque divides duration equal_to exception function "
    "future greater hash identity ignore iterator latch less list locale map minus modulus multimap multiplies "
    "multiset mutex negate optional pair plus promise queue ratio set span stack string thread tuple valarray "
    "variant vector atto femto pico nano micro milli centi deci deca hecto kilo mega giga tera peta exa".split()
)
"""Names in std that are no functions, and so clash with a function too."""
_FUNCTIONS = frozenset(
    "accumulate advance align apply arg begin beta bind boolalpha clamp conj copy count cout cerr cin data dec "
    "distance empty end endl ends equal exchange fill find fixed flush forward gcd generate get hex imag includes "
    "internal invoke iota launder lcm left lock max merge min minmax mismatch move next norm oct partition polar "
    "prev proj rank real reduce ref replace reverse right rotate sample search shuffle size sort swap tie "
    "transform unique visit ws".split()
)
_ALWAYS_CLASH = _TYPES | {"rank", "extent", "cout", "cerr", "cin"}
STD_NAMES = _ALWAYS_CLASH | _FUNCTIONS


def clashing_globals(context: Context) -> dict[str, set[Kind]]:
    """Return the user's global names in a file that may become ambiguous, with what they are declared as."""
    view, words = context.view, context.tokens.words & STD_NAMES
    if not words or "std" not in view.used_namespaces:
        return {}
    found = {
        word: {name.kind for name in view.declarations(word) if not name.scope} for word in sorted(words)
    }
    return {
        word: kinds
        for word, kinds in found.items()
        if kinds and Kind.MACRO not in kinds and word not in context.rules
        if Kind.FUNCTION not in kinds or word in _ALWAYS_CLASH  # Functions overload.
    }


def qualify_own_globals(context: Context) -> Iterator[Change]:
    """After `using namespace std;` and `int map[4];`, the use `map[0]` becomes `::map[0]`."""
    view, syntax, names = context.view, context.syntax, context.names
    for word, kinds in clashing_globals(context).items():
        places = [
            at
            for at in context.tokens.find(word)
            if syntax.is_used(at) and context.expressions.is_unqualified(at)
        ]
        declaring = {one.index for one in syntax.outline.declared if one.name == word}
        others = [at for at in places if at not in declaring and names.declaration_of(at)]
        # A wrong `::` would change the meaning in silence, so none goes where a namesake's scope is not known.
        if any(not syntax.function_at(at) and not syntax.macro_at(at) for at in others):
            continue  # A parameter of a class template, or of a lambda outside functions.
        holding = {macro for macro in context.tokens.words & view.macro_names if word in view.expand([macro])}
        by_macro = [
            *context.tokens.find_any(holding),
            *(at for at in places if may_be_declared_by_macro(context, at)),
        ]
        in_doubt = set(map(syntax.function_at, by_macro if kinds != {Kind.TYPE} else ())) - {None}
        for index in places:
            in_macro = syntax.macro_at(index) and (
                kinds != {Kind.TYPE} or context.expressions.is_pasted(index)
            )
            function = syntax.function_at(index)
            # Up to its name, a method's definition stands outside its class.
            is_ahead = function and index < function.declared.index and function.declared.scope[:1] == (word,)
            is_hidden = (
                index in declaring or names.is_local(index) or (names.in_own_scope(index) and not is_ahead)
            )
            if not (is_hidden or in_macro or function in in_doubt):
                yield from qualify(context, index)


def qualify(context: Context, index: int) -> Iterator[Change]:
    """Put `::` before a name, where C++ allows it."""
    if context.expressions.callee_name_around(index).startswith("UNCUDA_"):
        return  # It is translated already.
    function = context.syntax.function_at(index)
    starts_its_name = (
        function
        and index < function.declared.index
        and context.expressions.qualified_start(function.declared.index) == index
    )
    if context.expressions.may_be_qualified(index) or (function and starts_its_name and function.is_structor):
        # Not an insertion, so that it stays within any other edit of the name.
        scope = " ::" if context.source.text.endswith(":", 0, context.tokens.starts[index]) else "::"
        yield context.replace(index, index, scope, context.span(range(index, index + 1)))
    elif function and starts_its_name:  # Without parentheses, `Type ::own::f` would be one name.
        yield context.insert_before(index, "(::")
        yield context.insert_before(function.parameters, ")")


def may_be_declared_by_macro(context: Context, index: int) -> bool:
    is_argument = context.expressions.is_whole_argument(range(index, index + 1))
    return is_argument and context.view.is_macro(context.expressions.callee_name_around(index))
