"""Functions and macros that change no argument: the built-in ones, and those that mark a variable as unused."""

from translator.analysis.calls import CallGraph
from translator.cuda.intrinsics import INTRINSICS
from translator.rewrite.context import Context
from translator.syntax.expressions import ASSIGNMENTS
from translator.syntax.keywords import ATTRIBUTES, STATEMENT_KEYWORDS, TYPE_KEYWORDS
from translator.syntax.macros import Definition

_EMPTY_BODY = frozenset("{ } ; noexcept".split())
_DISCARDS = frozenset("( ) { } , ; void sizeof do while 0 false __VA_ARGS__".split())
_BY_VALUE = STATEMENT_KEYWORDS.union(
    TYPE_KEYWORDS,
    ATTRIBUTES,
    "constexpr min max abs printf assert static_cast reinterpret_cast const_cast size_t dim3".split(),
)


def is_built_in(context: Context, name: str) -> bool:
    """Return whether the language or CUDA gives a name that is called its meaning."""
    return name in _BY_VALUE or name in INTRINSICS or name in context.rules or name.endswith("_t")


def is_inert_function(graph: CallGraph, name: str) -> bool:
    """Return whether each function of this name is defined with an empty body."""
    same = graph.view.functions(name)
    return bool(same) and all(
        one.is_defined
        and one.words
        and not one.calls
        and one.words.isdisjoint(ASSIGNMENTS)
        and one.words <= _EMPTY_BODY.union(one.parameter_list.split())
        for one in same
    )


def is_inert_macro(graph: CallGraph, name: str) -> bool:
    """Return whether each definition is like `(void)(x)`, `do { (void)sizeof(x); } while (0)` or `ignore(x)`."""
    definitions = [one for one in graph.view.definitions(name) if one.body is not None]
    return bool(definitions) and all(_only_discards(graph, one) for one in definitions)


def _only_discards(graph: CallGraph, macro: Definition) -> bool:
    body, parameters = macro.body or (), macro.parameters or ()
    callee = body[:1] if body and body[0] not in parameters and is_inert_function(graph, body[0]) else ()
    is_discarded = bool(callee) or "void" in body or not body
    # An argument that starts a statement or is called may be anything, such as a declaration.
    is_only_read = all(
        body[at - 1] in "(,)" and at > 0 and body[at + 1 : at + 2] != ("(",)
        for at, word in enumerate(body)
        if word in parameters or word == "__VA_ARGS__"
    )
    return is_discarded and is_only_read and _DISCARDS.union(parameters, callee).issuperset(body)
