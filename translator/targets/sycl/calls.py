"""Calls that a SYCL kernel cannot make: recursive, virtual, or through a pointer."""

from collections.abc import Iterator, Mapping
from functools import cache, partial

from translator.analysis.closure import components
from translator.analysis.device_facts import launched_name
from translator.analysis.facts import Name
from translator.rewrite.changes import Change, Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.launches import kernel_start
from translator.syntax.outline import Function, Kind
from translator.targets.sycl.deduction import takes_any_type
from translator.targets.sycl.file_analysis import FileAnalysis
from translator.targets.sycl.lookup import denoted

ONLY_NAMES = frozenset({"decltype", "sizeof", "typeof", "__typeof__"})
_TAKE_ANY_OPERATOR = frozenset({"reduce", "inclusive_scan", "exclusive_scan"})
_ADVICE = "a SYCL kernel cannot call through a function pointer. Pass a functor or a template argument, or choose with a switch."


def functions_as_value(context: Context, first: int, name: int, last: int) -> list[Name] | None:
    """Return the functions that a name used as a value may mean, or None if it is called or is no function.

    `first` and `last` enclose the name with its qualifiers and template arguments.
    """
    if not context.expressions.is_whole_operand(range(first, last + 1)) or not context.syntax.is_code(name):
        return None
    if context.expressions.callee_name_around(name) in ONLY_NAMES or (
        first == name and context.names.is_local(name)
    ):
        return None
    found = denoted(context, name)
    return (
        found if all(one.kind is Kind.FUNCTION and one.scope[-1:] != (one.name,) for one in found) else None
    )


def pass_functions_as_objects(analysis: FileAnalysis) -> Iterator[Change]:
    """`fold(x, twice)` becomes `fold(x, uncuda::function<twice>())`. A pointer that remains at run time is refused."""
    context, expressions = analysis.context, analysis.context.expressions
    for index in context.tokens.find_any(analysis.graph.names - analysis.graph.kernels):
        name, first, last = (
            context.texts[index],
            expressions.qualified_start(index),
            expressions.template_end(index),
        )
        is_chosen = expressions.is_called(last) and analysis.once(_returns_function, name)
        if not is_chosen and not functions_as_value(context, first, index, last):
            continue
        if (owner := expressions.qualifier(index)) and all(
            owner not in f.scope for f in context.view.functions(name)
        ):
            continue  # It is a library's namesake.
        if not context.names.runs_on_device(index) or _is_constant(context, first):
            continue
        run = range(first - expressions.follows(first, "&"), last + 1)
        keeps_its_type = not is_chosen and _keeps_its_type(analysis, run)
        if keeps_its_type and _is_overload_set(context, index, last):
            call = (
                "[](auto &&...values) { return ",
                context.span(range(first, last + 1)),
                "(static_cast<decltype(values)>(values)...); }",
            )
            yield context.replace(run.start, last, *call)
        elif keeps_its_type:
            parts = "uncuda::function<", context.span(run), ">()"
            yield context.replace(run.start, last, *parts, needs=("uncuda/function.hpp",))
        elif is_chosen or not context.view.is_macro(expressions.callee_name_around(index)):
            yield context.finding(index, Code.NOT_ON_DEVICE, f"{name}: {_ADVICE}")


def _is_overload_set(context: Context, name: int, last: int) -> bool:
    """Return whether a name stands for several functions, of which only a pointer's type could choose one."""
    functions = context.view.functions(context.texts[name])
    is_template = name == last and any("template" in function.specifiers for function in functions)
    return is_template or len({function.signature for function in functions}) > 1


def _returns_function(analysis: FileAnalysis, name: str) -> bool:
    """Return whether a constexpr function names a device function other than to call it."""
    view, graph = analysis.context.view, analysis.graph
    constant = (function for function in graph.definitions(name) if "constexpr" in function.specifiers)
    named = (word for f in constant if not f.scope for word in (f.words - f.calls) & graph.names)
    return any(
        all(one.kind is Kind.FUNCTION and not one.scope for one in view.declarations(word))
        and any(
            _is_value_in(analysis, function, word)
            for function in analysis.device_functions_named.get(name, ())
        )
        for word in named
    )


def _is_value_in(analysis: FileAnalysis, function: Function, word: str) -> bool:
    places = analysis.context.tokens.find_within(word, range(function.parameters, function.end))
    return any(functions_as_value(analysis.context, at, at, at) for at in places)


def _is_constant(context: Context, index: int) -> bool:
    """Return whether the compiler works a token out: in a template argument, or what is declared constexpr."""
    syntax, function = context.syntax, context.syntax.function_at(index)
    if context.expressions.is_template_argument(index):
        return True
    if function and "constexpr" in function.declared.specifiers:
        return True
    place: int | None = index
    while place is not None and not (declaration := syntax.declarations.at(place)):
        place = syntax.brackets.enclosing(place)
    return declaration is not None and "constexpr" in declaration.words


def _keeps_its_type(analysis: FileAnalysis, run: range) -> bool:
    """Return whether a value initializes an `auto` variable, or a parameter of any type."""
    context = analysis.context
    if initialized := context.syntax.declarations.initialized_by(run.start):
        return (
            "auto" in initialized[0].words
            and initialized[1].initializer == run
            and not initialized[1].is_pointer
        )
    end = context.expressions.callee_around(run.start)
    arguments = [] if end is None else context.syntax.brackets.arguments(end + 1) or []
    if end is None or run not in arguments:
        return False
    named = launched_name(context.syntax, range(kernel_start(context.syntax.brackets, end + 1), end + 1))
    callee = context.texts[end if named is None else named]
    if callee in _TAKE_ANY_OPERATOR and not context.view.functions(callee):
        return True
    return takes_any_type(context, callee, arguments.index(run))


def refuse_virtual_functions(analysis: FileAnalysis) -> Iterator[Finding]:
    """Report `__device__ virtual int f();`."""
    context = analysis.context
    for function in context.syntax.outline.functions:
        declared = function.declared
        is_virtual = "virtual" in declared.specifiers and context.names.runs_on_device(function.parameters)
        if is_virtual and not _is_never_overridden(context, function):
            message = (
                f"{declared.name}: a SYCL kernel cannot call a virtual function. Use a template or a switch."
            )
            yield context.finding(declared.index, Code.NOT_ON_DEVICE, message)


def _is_never_overridden(context: Context, function: Function) -> bool:
    """Return whether a function is pure, in a class that nothing derives from, so that it cannot be called."""
    if not context.expressions.spells(function.end - 2, "=", "0"):
        return False
    owner = set(function.declared.scope[-1:])
    names = [name for facts in context.view.facts for name in facts.names]
    mentioning = (name for name in names if name.kind is not Kind.FUNCTION and owner & name.words)
    return all(name.kind is Kind.MACRO and ":" not in name.words for name in mentioning)


def refuse_recursion(analysis: FileAnalysis) -> Iterator[Finding]:
    """Report `__device__ int f(int n) { return f(n - 1); }`, and longer cycles of calls."""
    context = analysis.context
    callees_of = cache(partial(_callees, analysis))
    cycles = components((function.declared.name for function in analysis.device_functions), callees_of)
    for function in analysis.device_functions:
        name = function.declared.name
        callees = [callee for callee in callees_of(name) if _leads_back(context, function, callee, cycles)]
        calls = (
            index
            for callee in callees
            for index in context.tokens.find_within(callee, range(function.parameters, function.end))
            if context.expressions.is_called(index) or _calls_own_instance(context, function, index)
            if _stays_in_scope(context, function, index)
        )
        if call := min(calls, default=None):
            message = (
                f"{name} calls itself, which a SYCL kernel cannot do. Use a loop with a stack of its own."
            )
            yield context.finding(call, Code.NOT_ON_DEVICE, message)


def _calls_own_instance(context: Context, function: Function, index: int) -> bool:
    """Return whether a call is `f<T, N>()` within `template <class T, int N> void f()`."""
    texts, expressions = context.texts, context.expressions
    if texts[function.start] != "template" or not expressions.is_called(expressions.template_end(index)):
        return False
    parameters = [[texts[run[-1]]] for run in expressions.template_arguments(function.start) if len(run) > 1]
    return parameters == [list(texts[run.start : run.stop]) for run in expressions.template_arguments(index)]


def _stays_in_scope(context: Context, function: Function, index: int) -> bool:
    """Return whether a call is `f()`, or plainly one of the caller's own class: `Node::f()` or `next->f()`."""
    expressions, owner = context.expressions, function.declared.scope[-1:]
    if not expressions.is_member(index):
        if expressions.is_unqualified(index):
            return not _is_hidden(context, function, index)
        return (expressions.qualifier(index),) == owner
    receiver = context.texts[expressions.receiver_name(index)]
    declared = [
        one for one, _ in context.syntax.declarations.of_name(receiver, range(function.start, function.end))
    ]
    fields = (name.words for name in context.view.declarations(receiver) if name.scope[-1:] == owner)
    is_own = any(not words.isdisjoint(owner) for words in [one.words for one in declared] or fields)
    # An instance of a template may hold another instance, but hardly points to one.
    is_template = any(expressions.spells(at + 1, "<") for at in context.tokens.find(*owner))
    return receiver == "this" or (is_own and (expressions.follows(index, "->") or not is_template))


def _is_hidden(context: Context, function: Function, index: int) -> bool:
    """Return whether the function has given a name to a type or an object of its own."""
    name, earlier = context.texts[index], range(function.parameters, index)
    is_alias = any(context.texts[at - 1] == "using" for at in context.tokens.find_within(name, earlier))
    return is_alias or any(
        not one.may_be_function for one, _ in context.syntax.declarations.of_name(name, earlier)
    )


def _callees(analysis: FileAnalysis, name: str) -> frozenset[str]:
    """Return the device functions that one certainly calls. An overload of CUDA's own may be calling that."""
    graph = analysis.graph
    return (
        frozenset()
        if name in analysis.context.rules
        else (graph.certain_callees(name) & graph.names) - graph.kernels
    )


def _leads_back(context: Context, function: Function, callee: str, cycles: Mapping[str, str]) -> bool:
    """Return whether a call surely recurses at run time, rather than unfolds when it is compiled."""
    declared = function.declared
    may_unfold = not declared.specifiers.isdisjoint(("template", "constexpr"))
    if callee == declared.name:
        words = context.texts[function.start : function.end]
        return not (may_unfold and ("constexpr" in words or "..." in words))
    is_plain = not declared.scope and not may_unfold
    return is_plain and cycles[callee] == cycles[declared.name]
