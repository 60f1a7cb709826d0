"""`__device__`, `__constant__` and `__managed__` variables, with the macros of uncuda/variables.hpp."""

from collections.abc import Iterator, Mapping, Set
from functools import partial
from itertools import pairwise

from translator.analysis.device_facts import is_constant
from translator.analysis.view import View
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.std_names import clashing_globals
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.keywords import ATTRIBUTES
from translator.syntax.macros import Definition, Expander
from translator.targets.portable.symbols import SYMBOL_CALLS
from translator.targets.sycl.declarations import find_declarations, variable_uses, variables_in
from translator.targets.sycl.file_analysis import FileAnalysis
from translator.targets.sycl.lookup import denoted
from translator.targets.sycl.variable_templates import declare_template, name_instance, template_parameters

_HEADER = ("uncuda/variables.hpp",)
_BEFORE_A_VALUE = frozenset("return else do sizeof throw delete and or not".split())
_SPACES = frozenset({"__device__", "__constant__", "__managed__"})


def rewrite_device_variables(analysis: FileAnalysis) -> Iterator[Change]:
    """`__device__ int n;` becomes `int n; UNCUDA_DEVICE_GLOBAL(n);`, and a kernel's `n` becomes `UNCUDA_GLOBAL(n)`."""
    context = analysis.context
    variables = {
        name: words
        for name, words in variables_in(context, _SPACES).items()
        if "__shared__" not in words and not _is_plain_constant(context, name)
    }
    names = frozenset(variables)
    for declaration in find_declarations(context):
        if declaration.declarators and "__shared__" not in declaration.words:
            yield from _declare(analysis, declaration, names)
    yield from _refuse_unreadable(context)
    yield from _refuse_pasted(analysis, variables) if variables else ()
    for use in variable_uses(context, names):
        is_managed = "__managed__" in variables[context.texts[use[-1]]]
        if _is_declared_by_macro(context, use[-1]):
            message = (
                f"{context.texts[use[-1]]}: this macro declares a namesake of a device variable. Rename one."
            )
            yield context.finding(use[-1], Code.CANNOT_ADAPT, message)
        elif context.expressions.template_end(use[-1]) != use[-1] and _is_template(context, use[-1]):
            yield name_instance(context, use)
        elif is_managed or analysis.may_run_on_device(use.start):
            macro = "UNCUDA_MANAGED(" if is_managed else "UNCUDA_GLOBAL("
            yield context.replace(use.start, use[-1], macro, context.span(use), ")", needs=_HEADER)


def _is_declared_by_macro(context: Context, name: int) -> bool:
    """Return whether a name is a macro's argument that follows a type once that is expanded."""
    macro = context.expressions.callee_around(name)
    if macro is None or not context.view.is_macro(context.texts[macro]):
        return False
    use = context.texts[macro : context.syntax.brackets.after(macro + 1)]
    words = [word.text for word in Expander(partial(_definition, context.view, -1)).expand(use)]
    before = (first for first, second in pairwise(words) if second == context.texts[name])
    return any(is_word(word) and word not in _BEFORE_A_VALUE for word in before)


def _refuse_unreadable(context: Context) -> Iterator[Change]:
    """Report a global in a memory space whose name cannot be told, since it would stay the host's."""
    syntax = context.syntax
    for index in filter(syntax.is_used, context.tokens.find_any(_SPACES)):
        if syntax.function_at(index) or syntax.macro_at(index):
            continue
        declaration = syntax.declarations.at(index)
        if declaration is None or index not in declaration.specifiers or "typedef" in declaration.words:
            continue
        names = [context.texts[one.name] for one in declaration.declarators]
        is_attribute = any(context.view.is_macro(n) and context.view.expand([n]) & ATTRIBUTES for n in names)
        if is_attribute or not names:
            message = "the name of this device variable cannot be told. Declare it plainly, with any attribute first."
            yield context.finding(index, Code.CANNOT_ADAPT, message)


def _refuse_pasted(analysis: FileAnalysis, variables: Mapping[str, Set[str]]) -> Iterator[Change]:
    """Report `TABLE(x)` where that pastes a device variable's name together, so that no rewrite can reach it."""
    context, view = analysis.context, analysis.context.view
    pasting = {name for name in view.function_macros & context.tokens.words if "##" in view.expand([name])}
    for index in context.tokens.find_any(pasting):
        if index not in context.tokens.code or not context.syntax.is_used(index):
            continue
        use = context.texts[index : context.syntax.brackets.after(index + 1)]
        made = {
            word.text for pick in (0, -1) for word in Expander(partial(_definition, view, pick)).expand(use)
        }
        for name in sorted((made - view.expand(use)) & variables.keys()):
            if "__managed__" in variables[name] or analysis.may_run_on_device(index):
                message = f"this macro pastes the name of the device variable {name} together. Write the name whole."
                yield context.finding(index, Code.CANNOT_ADAPT, message)


def _definition(view: View, pick: int, name: str) -> Definition | None:
    """Return the first or the last definition of a macro, since each arm of an `#if` may have one."""
    found = [one for one in view.definitions(name) if one.body is not None] if view.is_macro(name) else []
    return found[pick] if found else None


def _is_plain_constant(context: Context, name: str) -> bool:
    """Return whether a variable is a constant that no symbol call names. Kernels may read the host's copy of that."""
    for variable in context.view.variables(name):
        view = context.job.project.view(variable.path)
        if variable.function is None and (
            name not in context.job.project.files[variable.path].device.constants
            or (view.is_passed_to_macro(name) and any(facts.words & SYMBOL_CALLS for facts in view.facts))
        ):
            return False
    return bool(context.view.variables(name))


def _declare(analysis: FileAnalysis, declaration: Declaration, variables: frozenset[str]) -> Iterator[Change]:
    context = analysis.context
    for one in declaration.declarators:
        text = context.texts[one.name]
        if refusal := _refusal(analysis, declaration, one, variables):
            message = f"{text}: this device variable {refusal}. Declare it plainly, and set it with a copy."
            yield context.finding(one.name, Code.CANNOT_ADAPT, message)
        elif text in variables and template_parameters(context, declaration):
            yield declare_template(context, declaration, one)
        elif text in variables and _is_global(context, declaration):
            is_ambiguous = text in clashing_globals(context) and not context.syntax.scope_at(one.name)
            scope = ", ::" * is_ambiguous
            yield from _name_type(context, declaration) if one is declaration.declarators[0] else ()
            yield context.insert_after(
                declaration.run.stop, f" {_companion(context, declaration, one)}({text}{scope});", _HEADER
            )


def _name_type(context: Context, declaration: Declaration) -> Iterator[Change]:
    """`struct { ... } v;` becomes `struct v_type { ... } v;`, since host and device number unnamed types differently."""
    texts = context.texts
    keyword = next(
        (at for at in declaration.specifiers if texts[at] in ("struct", "class", "union", "enum")), None
    )
    if keyword is not None and texts[keyword + 1] == "{":
        yield context.insert_after(keyword, f" {texts[declaration.declarators[0].name]}_type")


def _is_template(context: Context, name: int) -> bool:
    return any("template" in declared.words for declared in denoted(context, name))


def _is_global(context: Context, declaration: Declaration) -> bool:
    first = declaration.run.start
    return not (
        context.syntax.function_at(first) or context.syntax.macro_at(first) or context.texts[first - 1] == ">"
    )


def _refusal(
    analysis: FileAnalysis, declaration: Declaration, one: Declarator, variables: frozenset[str]
) -> str:
    context, texts = analysis.context, analysis.context.texts
    if not _is_global(context, declaration) and not template_parameters(context, declaration):
        is_plain = is_constant(declaration, one)
        return "" if is_plain else "is declared in a function, macro or template that is not plain"
    rest = set(texts[one.name + 1 : declaration.run.stop])
    if context.expressions.spells(one.bounds.start, "[", "]") and not one.initializer:
        return "is declared without its size"
    others = (rest & variables) - {texts[each.name] for each in declaration.declarators}
    holds_address = one.is_pointer or "&" in rest
    if rest & analysis.graph.names or (holds_address and others):
        return "starts with an address on the device, which the host cannot give it"
    return ""


def _companion(context: Context, declaration: Declaration, one: Declarator) -> str:
    """Return the macro that declares the device's copy, with the variable's own linkage."""
    words, name = declaration.words, context.texts[one.name]
    kind = "MANAGED" if "__managed__" in words else "DEVICE"
    if "extern" in words and not one.initializer:
        return f"UNCUDA_EXTERN_{kind}_GLOBAL"
    is_const = one.is_const and "inline" not in words
    is_static = "static" in words or (is_const and not any(v.is_extern for v in context.view.variables(name)))
    return "static " * is_static + "inline " * ("inline" in words) + f"UNCUDA_{kind}_GLOBAL"
