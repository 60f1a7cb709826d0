"""Replace each intrinsic that OpenCL C lacks by a call of its body from `include/`, or refuse it.

__ffs(x) + __popc(x)   ->   uc_ffs(x) + __popc(x), which the printer spells `(int)popcount(x)`
"""

from dataclasses import dataclass, field
from functools import partial

from translator.cuda.intrinsics import Op, Trait
from translator.targets.opencl import builtins, defined_calls, refusals
from translator.targets.opencl.passes.printf import legalize_printf, split_at_texts
from translator.typed.analysis.calls import summarize
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.module import Module
from translator.typed.refusal import Refusal


@dataclass
class Legalizer:
    module: Module
    _done: dict[n.Function, Refusal | None] = field(default_factory=dict)

    def kernels(self) -> tuple[list[n.Function], list[Refusal]]:
        """Return the kernels that OpenCL can express, and why it cannot express each other one."""
        legal, refused = [], []
        for kernel, cursor in self.module.kernels.items():
            try:
                if reference := next((p for p in cursor.arguments if p.type.is_reference), None):
                    message = "an OpenCL kernel takes no references. Pass a pointer or a value."
                    raise Refusal(message, self.module.sources.at(reference.place))
                legal.append(self.function(kernel))
            except Refusal as refusal:
                refused.append(refusal.at(kernel.span))
            # The host's stub cannot pass on a parameter that has no name.
            pairs = zip(kernel.parameters, cursor.arguments, strict=True)
            kernel.parameters = [parameter for parameter, written in pairs if written.name]
        return legal, refused

    def function(self, function: n.Function) -> n.Function:
        """Legalize a function and all that it calls, in place and only once."""
        if function not in self._done:
            self._done[function] = None
            try:
                walk.replace_expressions(function.body, partial(self._located, function), walk.CALLS)
                summarize(function)
            except Refusal as refusal:
                self._done[function] = refusal
        if failure := self._done[function]:
            raise failure.at(None)
        return function

    def library(self, name: str) -> n.Function:
        return self.function(self.module.library_function(name))

    def _located(self, function: n.Function, part: n.Expr) -> n.Expr:
        try:
            return self._expression(part)
        except Refusal as refusal:
            raise refusal.at(None if function.is_library else part.span) from None

    def _expression(self, part: n.Expr) -> n.Expr:
        if isinstance(part, n.Call):
            self.function(part.function)
        elif isinstance(part, n.IntrinsicCall):
            return self._intrinsic(part)
        elif isinstance(part, n.ExternalCall):
            if part.name.rpartition("::")[2] == "clock" and self._has_our_host:
                return self._library_call("read_clock")
            if not part.name.startswith(builtins.NAMESPACE):
                raise refusals.of_function(part.name)
            part.traits, part.operands = builtins.traits_of_external(part), list(map(_exact, part.operands))
        return part

    @property
    def _has_our_host(self) -> bool:
        """The stand-ins for the clock and the grid's barrier count on the host code that uncuda writes."""
        return not self.module.sources.job.settings.kernels_only

    def _library_call(self, name: str) -> n.Call:
        function = self.library(name)
        return n.Call(function.result, [], function)

    def _intrinsic(self, call: n.IntrinsicCall) -> n.Expr:
        op = call.intrinsic.op
        if op in (Op.CLOCK, Op.GRID_BARRIER) and not self._has_our_host:
            raise refusals.of_intrinsic(call.intrinsic)
        if op is Op.GRID_BARRIER:
            return self._library_call("sync_grid")
        if name := defined_calls.name_for(call):
            return n.ExternalCall(
                call.type, list(map(_exact, call.operands)), builtins.NAMESPACE + name, Trait.NONE
            )
        if body := self.module.body_of(call):
            body.implements = op
            return n.Call(body.result, call.operands, self.function(body))
        if op not in builtins.BUILTINS:
            raise refusals.of_intrinsic(call.intrinsic)
        if op is Op.PRINT and (parts := split_at_texts(call, partial(self.library, "print_text"))):
            return b.sequence(*parts)
        call.operands = legalize_printf(call.operands) if op is Op.PRINT else list(map(_exact, call.operands))
        return call


def _exact(operand: n.Expr) -> n.Expr:
    """Spell out an operand's type, since OpenCL's functions are overloaded and C would promote it."""
    is_promoted = isinstance(operand.type, t.Scalar) and operand.type.size < t.INT.size
    is_cast = isinstance(operand, n.Cast)
    return n.Cast(operand.type, [operand]) if is_promoted and not is_cast else b.explicit(operand)
