"""`__device__`, `__constant__` and `__managed__` variables, with the macros of uncuda/variables.hpp."""

from collections.abc import Iterator

from translator.analysis.device_facts import is_constant
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.targets.sycl.declarations import Declaration, find_declarations, variable_uses, variables_in
from translator.targets.sycl.program import Program
from translator.targets.sycl.qualifiers import is_specifier, remove_tokens

_HEADER = ("uncuda/variables.hpp",)
_SPACES = frozenset({"__device__", "__constant__", "__managed__"})
_SYMBOL_CALLS = frozenset(
    "cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync "
    "cudaGetSymbolAddress cudaGetSymbolSize".split()
)


def rewrite_device_variables(program: Program) -> Iterator[Change]:
    context = program.context
    variables = {
        name: words
        for name, words in variables_in(context, _SPACES).items()
        if "__shared__" not in words and not _is_plain_constant(context, name)
    }
    for declaration in find_declarations(context):
        if declaration.names and "__shared__" not in declaration.words:
            yield from _declare(program, declaration, frozenset(variables))
    for index in context.tokens.find("__constant__", "__managed__"):
        if is_specifier(context, index):
            yield from remove_tokens(context, index, index)
    for use in variable_uses(context, frozenset(variables)):
        is_managed = "__managed__" in variables[context.texts[use[-1]]]
        if is_managed or program.may_run_on_device(use.start):
            macro = "UNCUDA_MANAGED(" if is_managed else "UNCUDA_GLOBAL("
            yield context.replace(use.start, use[-1], macro, context.span(use), ")", needs=_HEADER)


def refuse_symbols_by_string(program: Program) -> Iterator[Change]:
    context = program.context
    for use in context.uses:
        if use.name in _SYMBOL_CALLS:
            arguments = context.syntax.brackets.arguments(use.last + 1) or []
            if any(
                context.texts[run.start].startswith('"') for run in arguments[: 1 + ("To" not in use.name)]
            ):
                message = f"{use.name}: a symbol cannot be named by a string. Pass the variable itself."
                yield context.finding(use.first, Code.CANNOT_ADAPT, message)


def _is_plain_constant(context: Context, name: str) -> bool:
    """Kernels may read a constant of the host's, so one that no symbol call names needs no copy on the device."""
    for variable in context.view.variables(name):
        view = context.job.project.view(variable.path)
        if variable.function is None and (
            name not in context.job.project.files[variable.path].device.constants
            or (view.is_passed_to_macro(name) and any(facts.words & _SYMBOL_CALLS for facts in view.facts))
        ):
            return False
    return bool(context.view.variables(name))


def _declare(program: Program, declaration: Declaration, variables: frozenset[str]) -> Iterator[Change]:
    context, texts, words = program.context, program.context.texts, declaration.words
    first, end = declaration.first, declaration.end
    is_nested = context.syntax.function_at(first) or context.syntax.macro_at(first)
    for name in declaration.names:
        after = set(texts[name + 1 : end])
        if is_nested or texts[first - 1] == ">":
            refusal = (
                ""
                if is_constant(context.syntax, first, name)
                else "is declared in a function, macro or template"
            )
        elif texts[name] not in variables:
            continue
        elif "extern" in words and texts[name + 1 : name + 3] == ["[", "]"] and "=" not in after:
            refusal = "is declared without its size"
        elif after & program.code.names or (
            {"*"} & set(texts[first:name]) and after & variables - {texts[n] for n in declaration.names}
        ):
            refusal = "starts with an address on the device, which the host cannot give it"
        else:
            kind = "MANAGED" if "__managed__" in words else "DEVICE"
            is_declared_only = "extern" in words and "=" not in after
            linkage = "".join(f"{word} " for word in ("static", "inline") if word in words)
            is_internal = words & {"const", "constexpr"} and not words & {"*", "extern", "static", "inline"}
            if is_internal and not any(v.is_extern for v in context.view.variables(texts[name])):
                linkage = "static "
            macro = f"UNCUDA_{'EXTERN_' * is_declared_only}{kind}_GLOBAL"
            yield context.insert_after(end, f" {linkage}{macro}({texts[name]});", _HEADER)
            continue
        if refusal:
            message = (
                f"{texts[name]}: this device variable {refusal}. Declare it plainly, and set it with a copy."
            )
            yield context.finding(name, Code.CANNOT_ADAPT, message)
