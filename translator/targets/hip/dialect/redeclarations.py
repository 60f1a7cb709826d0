"""nvcc lets a definition leave out the execution spaces of its declaration; to clang that is another function."""

from collections.abc import Iterator
from itertools import pairwise

from translator.rewrite.changes import Change, Edit, Need
from translator.rewrite.context import Context
from translator.syntax.declarations import parameter_types
from translator.syntax.directives import Directive
from translator.syntax.taken import Taken

_BOTH = frozenset({"__host__", "__device__"})
_SPECIFIERS = _BOTH | {"inline", "static", "constexpr", "__inline__", "__forceinline__", "__noinline__"}


def repeat_execution_spaces(context: Context) -> Iterator[Change]:
    """After `__device__ int f();`, the definition `int f() {}` becomes `__device__ int f() {}`."""
    view = context.view
    for function in context.syntax.outline.functions:
        declared = function.declared
        is_specialization = context.expressions.spells(function.start, "template", "<", ">")
        if view.spaces(declared.specifiers) or not (
            is_specialization or (function.body and not declared.is_member)
        ):
            continue
        others = [
            other for other in view.functions(declared.name) if is_specialization or not other.is_defined
        ]
        if not any("__device__" in view.spaces(other.specifiers) for other in others):
            continue
        others = [other for other in others if other.scope[-1:] == declared.scope[-1:]]
        if is_specialization:  # It takes those of its template. Its like have none, and are left out.
            spaces = {view.spaces(other.specifiers) for other in others} - {frozenset()}
        else:
            types = parameter_types(context.syntax.brackets, function.parameters)
            spaces = {view.spaces(other.specifiers) for other in others if other.parameter_types == types}
        if len(spaces) == 1 and "__device__" in (wanted := spaces.pop()):
            start = context.syntax.first_specifier(function)
            yield context.insert_before(start, " ".join(sorted(wanted, reverse=True)) + " ")


def keep_spaces_in_host_pass(context: Context) -> Iterator[Change]:
    """Give both passes the `__host__ __device__` that only the device pass has, since hipcc checks kernels in both.

    After `#ifdef __CUDA_ARCH__`, `#define BOTH __host__ __device__` and `#else`, the line `#define BOTH` becomes
    `#define BOTH UNCUDA_HOST_DEVICE`. Specifiers that stand alone in such an arm get an `#else` like it.
    """
    syntax, texts, needs = context.syntax, context.texts, ("uncuda/spaces.hpp",)
    if "__CUDA_ARCH__" not in context.tokens.words or "__host__" not in context.tokens.words:
        return

    def is_only_in(taken_pass: int, directive: Directive) -> bool:
        taken = syntax.arms.at(directive.end).taken_by_pass
        return taken[taken_pass] is not Taken.NEVER and taken[1 - taken_pass] is Taken.NEVER

    bodies = {macro: set(texts[macro.body.start : macro.body.stop]) for macro in syntax.macros.values()}
    on_device = {
        macro.name
        for macro, body in bodies.items()
        if _BOTH <= body <= _SPECIFIERS and is_only_in(1, macro.directive)
    }
    for macro, body in bodies.items():
        if macro.name in on_device and body <= _SPECIFIERS - _BOTH and is_only_in(0, macro.directive):
            yield context.insert_after(macro.body.start - 1, " UNCUDA_HOST_DEVICE", needs)
    for line, following in pairwise(syntax.directives):
        words = set(texts[line.code_after : following.code_after]) if following.kind == "endif" else set()
        if line.kind.startswith("if") and _BOTH <= words <= _SPECIFIERS and is_only_in(1, line):
            lines = context.source.newline.join(["#else", "UNCUDA_HOST_DEVICE", ""])
            yield Edit(following.start, following.start, (lines,))
            yield Need(needs[0], line.start - 1 if line.start else 0)
