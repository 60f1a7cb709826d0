"""The entry points: a kernel, and a device function that stays one."""

from dataclasses import dataclass, field

from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import BLOCK, THREADS, VECTORS, Formula, Kernel, Parameter
from translator.targets.triton.flattening import calls, expressions, layout, memory
from translator.targets.triton.flattening.state import Again, Builder, Frame, Plan, Value
from translator.targets.triton.passes.pipeline import finish_formula
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.module import Module
from translator.typed.refusal import Refusal

_SHORTEST_LIBRARY_FORMULA = 4


@dataclass
class Flattener:
    module: Module
    formulas: dict[n.Function, Formula | None] = field(default_factory=dict)

    def kernel(self, function: n.Function) -> Kernel:
        builder, parameters, _ = self._flatten(function)
        return Kernel(function, parameters, list(builder.storage.values()), builder.body)

    def _flatten(self, function: n.Function) -> tuple[Builder, list[Parameter], Value]:
        plan = Plan()
        while True:
            builder = Builder(self.module, self._formula, plan, span=function.span)
            builder.frames.append(Frame(function, calls.changed_variables(function.body)))
            try:
                parameters = [_parameter(builder, parameter) for parameter in function.parameters]
                return builder, parameters, calls.run(builder, function.result)
            except Again:
                continue

    def _formula(self, function: n.Function) -> Formula | None:
        if function not in self.formulas:
            self.formulas[function] = None
            self.formulas[function] = self._try_formula(function)
        return self.formulas[function]

    def _try_formula(self, function: n.Function) -> Formula | None:
        kinds = [layout.kind_of(type_) for type_ in (function.result, *(p.type for p in function.parameters))]
        if not all(isinstance(kind, t.Scalar) and kind != t.VOID for kind in kinds):
            return None
        try:
            builder, parameters, value = self._flatten(function)
            result = builder.expression(
                memory.extract(builder, value, 0, layout.scalar_kind(function.result))
            )
        except (Refusal, Again):
            return None
        whole = [*builder.body, f.Effect(result)]
        if builder.storage or not all(map(_is_arithmetic, f.statements(whole))):
            return None
        body, result, needed = finish_formula(builder.body, result)
        if function.is_library and len(f.code(body)) < _SHORTEST_LIBRARY_FORMULA:
            return None
        inputs = {at: x.fields[0][1] for at, x in enumerate(parameters) if x.fields[0][1] in needed}
        return Formula(function, f"{f.FORMULA_MARK}{id(function)}", inputs, body, result) if inputs else None


def _is_arithmetic(statement: f.Stmt) -> bool:
    is_own = f.variables(statement.value).isdisjoint({*VECTORS, *BLOCK, THREADS})
    return is_own and not isinstance(statement, f.Loop) and expressions.is_harmless(statement.value)


def _parameter(builder: Builder, source: n.Variable) -> Parameter:
    fields = [
        (
            leaf.offset,
            f.Var("_".join((source.name or "unused", *leaf.path)), leaf.kind, is_fixed=True),
            leaf.type,
        )
        for leaf in memory.checked_leaves(source.type)
    ]
    is_read_only = source not in builder.frame.changed or not layout.kind_of(source.type)
    calls.bind(
        builder, source, {offset: variable for offset, variable, _ in fields}, is_temporary=is_read_only
    )
    return Parameter(source, fields)
