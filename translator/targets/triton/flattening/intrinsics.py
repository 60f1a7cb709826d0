"""Calls of CUDA's intrinsics: each becomes a call that Triton has, is replaced by its body in C++, or is refused."""

import json
import re

from translator.cuda.intrinsics import Op, Rounding, Scope
from translator.targets.triton import builtins
from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import launch
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.nodes import Does
from translator.targets.triton.flattening import calls, expressions, layout, memory
from translator.targets.triton.flattening.state import Builder, Place, Value
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

EXCHANGES = Does.EXCHANGE | Does.MASK | Does.VARY
_ATOMIC = Does.READ | Does.WRITE | Does.MASK | Does.VARY
_CONVERSION = re.compile(r"convert_\w+_sat_rt([ezpn])")
_MODES = dict(zip("ezpn", Rounding, strict=True))
_ASSERTION = '"Assertion `%s` failed.\\n"'
_ACCESSES = (Op.LOAD, Op.LOAD_UNCACHED, Op.STORE, Op.STORE_UNCACHED)


class _NoForm(Refusal):
    """An operation that Triton lacks. If a body in C++ needs it, the user is told the name that they called."""


def _no_form(name: str) -> _NoForm:
    return _NoForm(f"{name} has no form in Triton. Do without it in device code.")


def call(builder: Builder, node: n.IntrinsicCall | n.ExternalCall) -> Value:
    if isinstance(node, n.ExternalCall):
        return {0: _external(builder, node)}
    op, name = node.intrinsic.op, node.intrinsic.name
    if (condition := _failed_condition(node)) is not None:
        builder.emit(f.Effect(_assertion(condition)))
        return {0: a.number(0)}
    if op is Op.FAIL and builder.body and f.is_op(builder.body[-1].value, "tl.device_assert"):
        return {}
    if op in builtins.REFUSED:
        raise Refusal(f"{name.removeprefix('uncuda_')}: {builtins.REFUSED[op]}")
    if op in _ACCESSES:
        return _access(builder, node)
    if op in builtins.SHUFFLES:
        return _shuffle(builder, node)
    if body := builder.module.body_of(node) or _library_body(builder, node):
        try:
            return calls.call(builder, body, node.operands)
        except _NoForm:
            raise _no_form(name) from None
    if not all(layout.kind_of(operand.type) for operand in node.operands):
        raise _no_form(name)
    args = [builder.expression(x) for x in expressions.scalars(builder, node.operands)]
    if effect := _effect(builder, node):
        builder.emit(f.Effect(effect))
    if node.type == t.VOID and (effect or op is Op.SLEEP):
        return {}
    kind = layout.kind_of(node.type)
    if kind is None or not (found := _with_result(builder, node, args, kind)):
        raise _no_form(name)
    return {0: a.cast(found, kind)}


def _library_body(builder: Builder, node: n.IntrinsicCall) -> n.Function | None:
    if node.intrinsic.op is not Op.MATH_WITH_OUTPUT or not isinstance(node.type, t.Scalar):
        return None
    name = f"{node.intrinsic.name}_{node.type.name}"
    return builder.module.library_function(name) if name in builder.module.unit.parsed.library else None


def _assertion(message: str) -> f.Op:
    return f.Op("tl.device_assert", t.VOID, (), Does.WRITE | Does.MASK, json.dumps(message))


def _failed_condition(node: n.IntrinsicCall) -> str | None:
    """Recognize the `printf` with which `assert` starts to fail, and return the condition that it prints."""
    texts = [part.text for part in walk.parts(node) if isinstance(part, n.String)]
    if node.intrinsic.op is not Op.PRINT or len(texts) != 2 or texts[0] != _ASSERTION:
        return None
    return re.sub(r"[^ -~]|[\\\"]", "", texts[1].replace("%", "mod"))


def _effect(builder: Builder, node: n.IntrinsicCall) -> f.Op | None:
    op = node.intrinsic.op
    if op in builtins.BARRIERS:
        return a.BLOCK_BARRIER if op is Op.BARRIER else a.BARRIER
    if op is Op.FENCE:
        if node.intrinsic.scope is Scope.BLOCK:
            return a.BARRIER
        return f.Op("_fence", t.VOID, (memory.spare_word(builder),), Does.WRITE)
    return _assertion("the kernel trapped") if op in (Op.TRAP, Op.BREAKPOINT, Op.FAIL) else None


def _access(builder: Builder, node: n.IntrinsicCall) -> Value:
    pointer = node.operands[0].type
    assert isinstance(pointer, t.Pointer)
    address, *given = expressions.values(builder, node.operands)
    is_volatile = node.intrinsic.op is Op.LOAD_UNCACHED
    where = Place(address[0], pointer.to, is_volatile)
    if given:
        memory.write(builder, where, given[0])
    return {} if given else memory.read(builder, where)


def _shuffle(builder: Builder, node: n.IntrinsicCall) -> Value:
    given, *rest = expressions.values(builder, node.operands)[node.intrinsic.name.endswith("_sync") :]
    others = [builder.hold(a.cast(builder.expression(x[0]), t.INT), "lane") for x in rest]
    others += [a.number(launch.WARP)] * (node.intrinsic.op is Op.READ_LANE)
    result: Value = {}
    for offset, part in builder.hold_all(given).items():
        scalar = builder.expression(part)
        is_plain = isinstance(scalar.type, t.Scalar) and scalar.type.size >= t.INT.size
        word = a.UNSIGNED[t.size_of(scalar.type)]
        sent = scalar if is_plain else a.cast(a.bitcast(scalar, word), t.ULONG if word == t.ULONG else t.UINT)
        got = builder.define(
            f.Op(builtins.SHUFFLES[node.intrinsic.op], sent.type, (sent, *others), EXCHANGES)
        )
        result[offset] = got if is_plain else a.bitcast(a.cast(got, word), scalar.type)
    return result


def _with_result(builder: Builder, node: n.IntrinsicCall, args: list[f.Expr], kind: f.Kind) -> f.Expr | None:
    intrinsic = node.intrinsic
    op, spelling = intrinsic.op, builtins.SPELLINGS.get(intrinsic.op, "")
    match op:
        case Op.THREAD_INDEX | Op.BLOCK_SIZE if isinstance(args[0], f.Const):
            return (launch.BLOCK if op is Op.BLOCK_SIZE else launch.THREAD_INDEX)[int(args[0].value)]
        case Op.BLOCK_INDEX | Op.GRID_SIZE:
            return f.Op(spelling, t.INT, (args[0],))
        case Op.BARRIER_COUNT:
            does = Does.WRITE | Does.EXCHANGE | Does.MASK | Does.AGREE
            return builder.define(f.Op(spelling, t.INT, (a.cast(args[0], t.BOOL),), does), "count")
        case Op.BALLOT:
            return builder.define(f.Op(spelling, t.UINT, (a.cast(args[0], t.BOOL),), EXCHANGES), "votes")
        case _ if op in builtins.ATOMICS:
            return _atomic(builder, op, args, intrinsic.scope)
        case Op.MIN | Op.MAX:
            return a.binary(spelling, *args)
        case Op.ABSOLUTE:
            return f.Op(spelling, kind, (a.cast(args[0], kind),))
        case Op.POPULATION_COUNT | Op.LEADING_ZEROS:
            return f.Op(spelling, t.INT, (a.cast(args[0], a.UNSIGNED[t.size_of(args[0].type)]),))
        case Op.MULTIPLY_HIGH:
            return f.Op(spelling, kind, tuple(args))
        case Op.FUSED_MULTIPLY_ADD:
            return _math("fma", args, kind)
        case Op.MATH | Op.FAST_MATH:
            return _math(intrinsic.name if op is Op.MATH else intrinsic.name[2:-1], args, kind)
        case Op.BIT_CAST:
            return a.bitcast(args[0], kind)
        case Op.CONVERT if intrinsic.rounding and a.is_integer(kind):
            return _rounded(args[0], intrinsic.rounding, kind)
        case Op.CONVERT if intrinsic.rounding is Rounding.NEAREST:
            return args[0]
        case Op.HALF_ENCODE:
            is_half = "half" in intrinsic.name
            narrow = (
                f.Op("cast", t.HALF, (args[0],)) if is_half else f.Op("_to_bfloat16", f.BFLOAT, (args[0],))
            )
            return a.bitcast(narrow, kind)
        case Op.HALF_DECODE if "half" in intrinsic.name:
            return f.Op("cast", kind, (a.bitcast(args[0], t.HALF),))
        case Op.HALF_DECODE:
            return f.Op("_from_bfloat16", kind, (a.bitcast(args[0], f.BFLOAT),))
    return None


def _math(name: str, args: list[f.Expr], kind: f.Kind) -> f.Expr | None:
    spelling = (builtins.FLOAT_MATH if args[0].type == t.FLOAT else builtins.DOUBLE_MATH).get(name)
    if name == "pow" and (power := a.constant(args[1])) and power.value == 2:
        return f.Op("_square", kind, (args[0],))
    if name in ("fmax", "fmin") and spelling:
        return a.binary(spelling, *args)
    return f.Op(spelling, t.BOOL if spelling in builtins.TESTS else kind, tuple(args)) if spelling else None


def saturated(value: f.Expr, kind: f.Kind) -> f.Expr:
    known, (low, high) = a.constant(value), a.limits(kind)
    return (
        a.number(known.value, kind)
        if known and low <= known.value <= high
        else f.Op("saturate", kind, (value,))
    )


def _rounded(value: f.Expr, rounding: Rounding, kind: f.Kind) -> f.Expr:
    name = builtins.ROUNDINGS[rounding]
    return saturated(f.Op(name, value.type, (value,)) if name else value, kind)


def _atomic(builder: Builder, op: Op, args: list[f.Expr], scope: Scope = Scope.DEVICE) -> f.Expr:
    address, *operands = args
    kind = word = operands[0].type
    if op is Op.ATOMIC_SUBTRACT:
        operands = [a.unary("neg", operands[0])]
    if op in (Op.ATOMIC_EXCHANGE, Op.ATOMIC_COMPARE_EXCHANGE):
        word = t.INT if t.size_of(kind) == t.INT.size else t.LONG
    operands = [a.bitcast(address, t.Pointer(word)), *(a.bitcast(x, word) for x in operands)]
    if op is Op.ATOMIC_COMPARE_EXCHANGE:
        operands.append(a.bitcast(memory.spare_word(builder), t.Pointer(word)))
    is_wide = scope is Scope.SYSTEM and op is not Op.ATOMIC_COMPARE_EXCHANGE
    made = f.Op(builtins.ATOMICS[op], word, tuple(operands), _ATOMIC, 'scope="sys"' * is_wide)
    return a.bitcast(builder.define(made, "old"), kind)


def _external(builder: Builder, node: n.ExternalCall) -> f.Expr:
    name = node.name.removeprefix(builtins.NAMESPACE)
    if name == node.name:
        raise _no_form(name.rpartition("::")[2])
    args = [builder.expression(x) for x in expressions.scalars(builder, node.operands)]
    kind = layout.scalar_kind(node.type)
    if conversion := _CONVERSION.fullmatch(name):
        return _rounded(args[0], _MODES[conversion[1]], kind)
    if name.endswith("cmpxchg"):
        return _atomic(builder, Op.ATOMIC_COMPARE_EXCHANGE, args)
    if name == "upsample":
        high, low = (a.cast(x, kind) for x in args)
        return a.binary("|", a.binary("<<", high, a.number(32, kind)), low)
    width = a.constant(args[1])
    assert name.startswith("warp_") and width
    return builder.define(f.Op(f"_{name}", kind, (args[0], width), EXCHANGES), "total")
