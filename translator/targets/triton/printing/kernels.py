"""A kernel as a `@triton.jit` function and its launcher, and a formula as a function."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence

from translator.cuda.intrinsics import Op
from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import (
    BLOCK,
    BLOCK_NUMBER,
    DYNAMIC_BYTES,
    IN_BLOCK,
    THREAD,
    THREAD_INDEX,
    THREADS,
    Formula,
    Kernel,
    Parameter,
)
from translator.targets.triton.flattening import layout
from translator.targets.triton.printing.bodies import INDENT, Writer
from translator.targets.triton.printing.literals import STRUCT_CODES, comment_lines, dtype_name, triton_type
from translator.targets.triton.printing.names import local_name
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

_WIDTH = 110
_PROLOGUE = {
    THREAD_INDEX[0]: "thread % BLOCK_X",
    THREAD_INDEX[1]: "thread // BLOCK_X % BLOCK_Y",
    THREAD_INDEX[2]: "thread // (BLOCK_X * BLOCK_Y) % BLOCK_Z",
    IN_BLOCK: "thread < BLOCK_X * BLOCK_Y * BLOCK_Z",
}
_NEVER_FUSED = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY})


def call_lines(head: str, arguments: Sequence[str], tail: str, indent: str = "") -> list[str]:
    line = f"{head}({', '.join(arguments)}){tail}"
    if len(indent + line) <= _WIDTH:
        return [line]
    return [f"{head}(", *(f"{INDENT}{argument}," for argument in arguments), f"){tail}"]


def function_text(before: Sequence[str], name: str, parameters: Sequence[str], body: Sequence[str]) -> str:
    head = call_lines(f"def {name}", parameters, ":")
    return "\n".join([*before, *head, *(line and INDENT + line for line in body)])


def _comment(function: n.Function) -> list[str]:
    return comment_lines(function.comment) if function.comment and not function.is_library else []


def print_formula(formula: Formula, name: str, taken: set[str], formula_name: Callable[[str], str]) -> str:
    writer = Writer(set(taken), set(), formula_name)
    parameters = list(map(writer.name_of, formula.parameters.values()))
    lines = writer.lines(formula.body, f.variables(formula.result))
    lines.append(f"return {writer.expressions.tensor(formula.result).code}")
    return function_text(
        [*_comment(formula.source), "@triton.jit"], name, parameters, writer.constant_lines() + lines
    )


def print_kernel(kernel: Kernel, name: str, taken: set[str], formula_name: Callable[[str], str]) -> str:
    writer = Writer(set(taken), kernel.varying, formula_name)
    operations = {part.name for part in f.operations_in(kernel.body)}
    writer.expressions.atomics_are_relaxed = "_fence" not in operations
    inputs = _inputs(kernel)
    parameters = [f"{writer.name_of(x)}: {_annotation(x.type)}" for x in inputs]
    parameters += (f"{size.name}: tl.constexpr" for size in (*BLOCK, THREADS))
    writer.expressions.numbers.update(x for x in inputs if x.type == t.FLOAT)
    starts = [
        f.Assign(
            a.offset(one.pointer, a.binary("*", BLOCK_NUMBER, a.cast(one.count, t.LONG))), target=one.pointer
        )
        for one in kernel.storage
        if one.count
    ]
    body = writer.lines([*starts, *kernel.body])
    used = {variable for statement in f.statements(kernel.body) for variable in f.variables(statement.value)}
    vectors = [f"{variable.name} = {value}" for variable, value in _PROLOGUE.items() if variable in used]
    lines = [
        *writer.constant_lines(),
        *(line for x in inputs if x in used for line in _received(writer.name_of(x), x.type)),
        f"{THREAD.name} = tl.arange(0, THREADS)",
        *vectors,
        *["", *body] * bool(body),
    ]
    return function_text([*_comment(kernel.source), "@triton.jit"], name, parameters, lines)


def _inputs(kernel: Kernel) -> list[f.Var]:
    sizes = [DYNAMIC_BYTES] * any(one.count is DYNAMIC_BYTES for one in kernel.storage)
    given = (variable for parameter in kernel.parameters for _, variable, _ in parameter.fields)
    return [*given, *(one.pointer for one in kernel.storage), *sizes]


def _annotation(kind: f.Kind) -> str:
    return "tl.int16" if kind in (t.HALF, f.BFLOAT) else triton_type(kind)


def _received(name: str, kind: f.Kind) -> Iterator[str]:
    """Triton's interpreter ignores annotations, and a launch cannot pass a 16-bit float but as its bits."""
    if kind in (t.HALF, f.BFLOAT):
        yield f"{name} = tl.cast({name}, tl.int16).to({triton_type(kind)}, bitcast=True)"
    elif isinstance(kind, t.Scalar) and kind not in (t.INT, t.FLOAT, t.BOOL):
        yield f"{name} = tl.full((), {name}, {triton_type(kind)})"


def print_launcher(
    kernel: Kernel,
    name: str,
    jit_name: str,
    source_name: str,
    taken: set[str],
    variables: Mapping[n.Variable, str],
) -> str:
    taken = set(taken)
    names = [local_name(parameter.source.name or "unused", taken) for parameter in kernel.parameters]
    launch = f"Launch {source_name}<<<grid, block, shared_bytes>>>({', '.join(names)})."
    lines = [f'""{json.dumps(launch)}""', f'launch = _Launch("{name}", grid, block, shared_bytes)']
    arguments = []
    for parameter, own in zip(kernel.parameters, names, strict=True):
        members = [own]
        if not layout.kind_of(parameter.source.type):
            members = [local_name(variable.name, taken) for _, variable, _ in parameter.fields]
            unpacking = f'launch.fields("{own}", {own}, {len(members)}, {json.dumps(_layout(parameter))})'
            lines += [f"[{', '.join(members)}] = {unpacking}"] * bool(members)
        for member, (_, variable, type_) in zip(members, parameter.fields, strict=True):
            lines.append(f"{member} = {_checked(member, variable.type, type_)}")
        arguments += members
    for one in kernel.storage:
        assert isinstance(one.pointer.type, t.Pointer) and isinstance(one.pointer.type.to, t.Scalar)
        arguments.append(local := local_name(one.pointer.name, taken))
        if one.count is None:
            assert one.source
            lines.append(f"{local} = {variables[one.source]}(launch.place())")
        elif one.count is DYNAMIC_BYTES:
            lines.append(f"{local} = launch.dynamic_shared()")
        else:
            lines.append(
                f"{local} = launch.scratch({_count(one.count)}, torch.{dtype_name(one.pointer.type.to)})"
            )
    arguments += ["launch.shared_bytes"] * (DYNAMIC_BYTES in _inputs(kernel))
    arguments += ["debug=True"] * any(
        part.name == "tl.device_assert" for part in f.operations_in(kernel.body)
    )
    arguments += ["enable_fp_fusion=False"] * bool(kernel.source.ops & _NEVER_FUSED)
    lines += call_lines("launch.run", [jit_name, *arguments], "", INDENT)
    return function_text([], name, ["grid", "block", *names, "shared_bytes=0"], lines)


def _count(count: f.Expr) -> str:
    if isinstance(count, f.Op):
        return " * ".join(map(_count, count.args))
    return str(count.value) if isinstance(count, f.Const) else "launch.threads"


def _checked(name: str, kind: f.Kind, type_: t.Type) -> str:
    if isinstance(kind, t.Scalar):
        return (
            f'launch.{"real" if a.is_real(kind) else "integer"}("{name}", {name}, torch.{dtype_name(kind)})'
        )
    assert isinstance(kind.to, t.Scalar) and isinstance(type_, t.Pointer)
    is_bytes = type_.to == t.VOID or layout.units_of(type_.to) != {kind.to}
    alignment = t.alignment_of(type_.to)
    dtype = "None" if is_bytes else f"torch.{dtype_name(kind.to)}"
    options = f", {alignment}" * (alignment > kind.to.size)
    options += ", or_bytes=True" * (not is_bytes and _holds_users_struct(type_.to))
    return f'launch.tensor("{name}", {name}, {dtype}{options})'


def _holds_users_struct(type_: t.Type) -> bool:
    if isinstance(type_, t.Array):
        return _holds_users_struct(type_.of)
    return isinstance(type_, t.Record) and not type_.may_alias


def _layout(parameter: Parameter) -> str:
    """A struct's format for Python's `struct`, or nothing if that has no code for a member."""
    codes, end = "<", 0
    for offset, variable, _ in parameter.fields:
        if not isinstance(variable.type, t.Scalar) or variable.type.name not in STRUCT_CODES or offset < end:
            return ""
        codes += "x" * (offset - end) + STRUCT_CODES[variable.type.name]
        end = offset + variable.type.size
    return codes + "x" * (t.size_of(parameter.source.type) - end)
