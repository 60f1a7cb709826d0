"""What CUDA allows in device code and SYCL does not."""

import re
from collections.abc import Iterator

from translator.analysis.closure import closure
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.outline import Function, Kind
from translator.targets.sycl.program import Program

_FORBIDDEN = {
    "new": "a SYCL kernel cannot allocate memory. Allocate on the host, and pass the pointer",
    "delete": "a SYCL kernel cannot free memory. Free it on the host",
    "__int128": "SYCL devices have no 128-bit integers. Use two 64-bit words, with __umul64hi",
    "__int128_t": "SYCL devices have no 128-bit integers. Use two 64-bit words, with __umul64hi",
    "__uint128_t": "SYCL devices have no 128-bit integers. Use two 64-bit words, with __umul64hi",
    "alloca": "a SYCL kernel's stack has a fixed size. Use an array of the largest size",
}
_MAY_BE_STATIC = frozenset({"const", "constexpr", "__shared__", "__device__", "__constant__"})
_DOUBLE_LITERAL = re.compile(r"\d*\.\d*(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+")
_ARITHMETIC = frozenset("+ - * / += -= *= /= < > <= >=".split())


def refuse_device_constructs(program: Program) -> Iterator[Finding]:
    context, texts = program.context, program.context.texts
    for index in context.tokens.find_any(_FORBIDDEN.keys()):
        is_other = (
            texts[index - 1] in ("operator", "=")
            if texts[index] == "delete"
            else texts[index - 1] == "operator"
        )
        is_placement = texts[index : index + 2] == ["new", "("]
        if not (is_other or is_placement or context.names.may_run_on_host(index)):
            yield context.finding(index, Code.NOT_ON_DEVICE, f"{texts[index]}: {_FORBIDDEN[texts[index]]}.")
    for function in program.device_functions:
        for index in context.tokens.find_within("static", range(function.body or 0, function.end)):
            if context.view.expand(texts[index - 2 : index + 4]).isdisjoint(_MAY_BE_STATIC):
                message = (
                    "a SYCL kernel cannot have a static variable that changes. Make it a __device__ variable."
                )
                yield context.finding(index, Code.NOT_ON_DEVICE, message)
    for function in context.syntax.outline.functions:
        is_virtual = "virtual" in function.declared.specifiers
        if is_virtual and context.names.runs_on_device(function.parameters):
            message = f"{function.declared.name}: a SYCL kernel cannot call a virtual function. Use a template or a switch."
            yield context.finding(function.declared.index, Code.NOT_ON_DEVICE, message)
    for index in context.tokens.find("texture", "surface"):
        if texts[index + 1] == "<" and texts[index - 1] in ("", ";", "}", "static", "extern"):
            if (
                context.view.is_nvcc_code
                and not context.view.is_class(texts[index])
                and not context.syntax.function_at(index)
            ):
                message = f"{texts[index]} references were removed in CUDA 12. Create a {texts[index]} object, and pass it."
                yield context.finding(index, Code.UNSUPPORTED, message)


def refuse_recursion(program: Program) -> Iterator[Finding]:
    """Only among functions that their name identifies: an overload or a template may call its namesake."""
    context, code = program.context, program.code

    def callees(name: str) -> frozenset[str]:
        same = context.view.functions(name)
        defined = [function for function in same if function.is_defined]
        is_one = len(defined) == 1 and len({f.parameter_types for f in same if not f.is_defined}) <= 1
        return (
            defined[0].calls & code.names - code.kernels
            if is_one and not context.rules[name]
            else frozenset()
        )

    for function in program.device_functions:
        name, body = function.declared.name, range(function.body or 0, function.end)
        for callee in sorted(callees(name)):
            calls = [at for at in context.tokens.find_within(callee, body) if _is_plain_call(context, at)]
            is_template = (
                "template" in function.declared.specifiers or "constexpr" in function.declared.specifiers
            )
            is_direct = callee == name and not (is_template and _stops_at_compile_time(context, function))
            is_mutual = callee != name and not function.declared.scope and not is_template
            if calls and (is_direct or (is_mutual and name in closure([callee], callees))):
                message = (
                    f"{name} calls itself, which a SYCL kernel cannot do. Use a loop with a stack of its own."
                )
                yield context.finding(calls[0], Code.NOT_ON_DEVICE, message)
                break


def _is_plain_call(context: Context, index: int) -> bool:
    return context.texts[index + 1] == "(" and context.texts[index - 1] not in (".", "->", "::")


def _stops_at_compile_time(context: Context, function: Function) -> bool:
    return not {"constexpr", "..."}.isdisjoint(context.texts[function.start : function.end])


def refuse_function_pointers(program: Program) -> Iterator[Finding]:
    context, texts = program.context, program.context.texts
    for index in context.tokens.find_any(program.code.names - program.code.kernels):
        before = texts[index - 1 - (texts[index - 1] == "&")]
        if before not in ("=", "(", ",", "{", "?", ":", "return") or texts[index + 1] not in (
            ";",
            ",",
            ")",
            "}",
            ":",
        ):
            continue
        opener = context.syntax.brackets.enclosing(index)
        is_other = any(
            name.kind is not Kind.FUNCTION or name.scope for name in context.view.declarations(texts[index])
        )
        is_named_only = opener and (
            context.view.is_macro(texts[opener - 1]) or texts[opener - 1] == "decltype"
        )
        if not (
            is_other
            or is_named_only
            or _is_template_argument(context, index)
            or context.names.is_local(index)
        ):
            if context.names.runs_on_device(index):
                message = (
                    f"{texts[index]}: a SYCL kernel cannot call through a function pointer. "
                    "Pass a functor or a template argument, or choose with a switch."
                )
                yield context.finding(index, Code.NOT_ON_DEVICE, message)


def _is_template_argument(context: Context, index: int) -> bool:
    start = context.syntax.brackets.enclosing(index) or index
    angles = context.tokens.find_within("<", range(start, index))
    return any((context.syntax.brackets.close_angle(angle) or 0) > index for angle in angles)


def refuse_grid_sync(program: Program) -> Iterator[Finding]:
    context, texts = program.context, program.context.texts
    if context.tokens.words.isdisjoint(("this_grid", "grid_group")):
        return
    grids = {"this_grid"} | {
        texts[at + 1 + (texts[at + 1] == "&")] for at in context.tokens.find("grid_group")
    }
    for index in context.tokens.find("this_grid"):
        equals = index - 1 - 2 * (texts[index - 1] == "::")
        grids |= {texts[equals - 1]} if texts[equals] == "=" else set()
    for index in context.tokens.find("sync"):
        is_member = texts[index - 1] == "."
        around = (
            texts[index - 4 : index]
            if is_member and texts[index - 2] == ")"
            else [texts[index - 2]]
            if is_member
            else texts[index + 2 : index + 5]
        )
        if not grids.isdisjoint(around):
            message = (
                "SYCL's work-groups cannot wait for each other. Split the kernel here, and launch both parts."
            )
            yield context.finding(index, Code.NOT_ON_DEVICE, message)


def warn_of_wide_tiles(program: Program) -> Iterator[Finding]:
    context = program.context
    for index in context.tokens.find("tiled_partition"):
        sizes = context.view.expand([context.texts[index + 2]]) if context.texts[index + 1] == "<" else ()
        if any(size.isdigit() and int(size) > 32 for size in sizes):
            message = (
                "a tile of several warps waits for its whole block in SYCL. "
                "Check that all tiles of a block make the same calls."
            )
            yield context.finding(index, Code.BEHAVES_DIFFERENTLY, message, once=True)


def warn_of_double_literals(program: Program) -> Iterator[Finding]:
    """Once a file, in a function that would otherwise do without fp64."""
    context, texts = program.context, program.context.texts
    for function in program.device_functions:
        words = texts[function.parameters : function.end]
        if "template" in function.declared.specifiers or not any(
            map(_DOUBLE_LITERAL.fullmatch, set(words) - {"."})
        ):
            continue
        if any(
            word.startswith(("double", "cuDouble")) for word in program.code.reached(function.declared.name)
        ):
            continue
        for index, text in enumerate(words, function.parameters):
            is_operand = any(
                texts[index + step] in _ARITHMETIC
                and (is_word(other := texts[index + 2 * step]) or other in ")]")
                and other != "return"
                for step in (-1, 1)
            )
            if is_operand and text != "." and _DOUBLE_LITERAL.fullmatch(text):
                message = (
                    f"{text}: this literal makes the kernel need fp64, which some GPUs lack. "
                    f"Write {text}f if float is exact enough."
                )
                yield context.finding(index, Code.NEEDS_FP64, message)
                return
