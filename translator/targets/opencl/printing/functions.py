"""Kernels, and a clone of each function that they call for each combination of address spaces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from translator.analysis.includes import is_bundled
from translator.targets.opencl import sub_groups
from translator.targets.opencl.printing.arguments import Argument, pass_argument
from translator.targets.opencl.printing.bodies import BodyPrinter, single_space
from translator.targets.opencl.printing.declarations import Declarations, Spaces, hint_for
from translator.targets.opencl.printing.generator import Node
from translator.typed.analysis.address_spaces import Solution
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir.types import Space
from translator.typed.refusal import Refusal

_LONGEST_SIGNATURE = 108


@dataclass
class Kernel:
    function: n.Function
    name: str
    arguments: list[Argument] = field(default_factory=list)
    follows_pointers: bool = False
    """Whether it may use device pointers that are not arguments, which takes shared virtual memory."""


class NeedsGeneric(Exception):
    """A pointer that inference cannot follow is not always global."""


def _is_helper(function: n.Function) -> bool:
    return function.is_library or is_bundled(function.span.file)


def _signature(head: str, parameters: list[str], tail: str) -> str:
    line = head + ", ".join(parameters or ["void"]) + tail
    if len(line) <= _LONGEST_SIGNATURE or not parameters:
        return line
    return head + ",".join(f"\n    {parameter}" for parameter in parameters) + tail


def types_hint(function: n.Function) -> str:
    words = dict.fromkeys(
        t.short_name(p.type.to if isinstance(p.type, t.Pointer) else p.type)
        for p in function.parameters
        if p.name != "self"
    )
    return "_".join(words)[:40]


@dataclass
class _Clone:
    name: str
    parameters: list[Spaces]
    follows_pointers: bool = False
    casts_local_pointers: bool = False
    """Whether it casts a pointer that is not global to an integer."""
    reads_addresses: bool = False
    signature: str = ""


@dataclass
class Printer:
    file: Declarations
    solutions: Mapping[n.Function, Solution]
    takes_offsets: bool
    _clones: dict[tuple[n.Function, Spaces], _Clone] = field(default_factory=dict)
    _printed: set[n.Function] = field(default_factory=set)
    _tables: dict[n.Variable, str] = field(default_factory=dict)
    _table_texts: list[str] = field(default_factory=list)
    _helpers: list[str] = field(default_factory=list)
    _functions: list[str] = field(default_factory=list)
    _prototypes: dict[str, None] = field(default_factory=dict)
    """Of the helpers that the user's functions call."""

    @property
    def constant_bytes(self) -> int:
        return sum(t.size_of(table.type) for table in self._tables)

    def text(self) -> str:
        self.file.finish_records()
        groups = "\n".join(self.file.constant_lines()), "\n".join(self.file.structs)
        prototypes = "\n".join(["// Defined below the kernels.", *self._prototypes]) * bool(self._prototypes)
        helpers = ["// What uncuda has added.", *self._helpers] if self._helpers else []
        parts = [*groups, *self._table_texts, prototypes, *self._functions, *helpers]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _body_printer(self, function: n.Function, values: list[int], clone: _Clone) -> BodyPrinter:
        solution = self.solutions[function]
        if any(single_space(values[slot]) != self.file.shapes.opaque for slot in solution.opaque):
            raise NeedsGeneric
        clone.reads_addresses = solution.reads_addresses and not function.is_library
        clone.follows_pointers = solution.reads_addresses or bool(solution.opaque)
        clone.casts_local_pointers = not function.is_library and any(
            values[s] & ~int(Space.GLOBAL) for s in solution.numbered
        )

        def callee(called: n.Function, interface: list[int]) -> tuple[str, list[Spaces]]:
            found = self._clone(called, interface)
            clone.follows_pointers |= found.follows_pointers
            clone.casts_local_pointers |= found.casts_local_pointers
            clone.reads_addresses |= found.reads_addresses
            if _is_helper(called) and not _is_helper(function):
                self._prototypes[f"{found.signature};"] = None
            return found.name, found.parameters

        return BodyPrinter(self.file, solution, values, callee, self._table)

    def _clone(self, function: n.Function, interface: list[int]) -> _Clone:
        try:
            values = self.solutions[function].given(interface)
            key = function, tuple(map(single_space, values))
            if key not in self._clones:
                self._clones[key] = self._function(function, values)
        except Refusal as refusal:
            refusal.span = refusal.span or (None if function.is_library else function.span)
            raise
        return self._clones[key]

    def _function(self, function: n.Function, values: list[int]) -> _Clone:
        clone = _Clone("", [])
        printer = self._body_printer(function, values, clone)
        clone.parameters = [printer.spaces_of(parameter) for parameter in function.parameters]
        hint = hint_for(sum(clone.parameters, ())) if function in self._printed else types_hint(function)
        self._printed.add(function)
        clone.name = self.file.names.at_file_scope(function.name, [hint])
        with self.file.names.function():
            parameters = [self.file.generator.text(printer.declare(p)) for p in function.parameters]
            result = self.file.declare(
                f"{clone.name}()", function.result, printer.spaces(printer.solution.result)
            )
            head, tail = self.file.generator.text(result).split("()", 1)
            clone.signature = _signature(f"{head}(", parameters, f"){tail}")
            self._add(function, clone.signature, printer.statements(function.body))
        return clone

    def _add(self, function: n.Function, signature: str, body: list[Node]) -> None:
        lines = [
            *([function.comment] if function.comment else []),
            *self.file.generator.block(signature, body),
        ]
        (self._helpers if _is_helper(function) else self._functions).append("\n".join(lines))

    def _table(self, variable: n.Variable) -> str:
        if variable not in self._tables:
            assert variable.value is not None
            start = BodyPrinter(self.file, Solution(), [], lambda *_: ("", []), self._table).initializer(
                variable.value, ()
            )
            name = self._tables[variable] = self.file.names.at_file_scope(variable.name)
            declared = self.file.declare(name, variable.type, (), ["__constant"], is_stored=True)
            self._table_texts.append(f"{self.file.generator.declaration(declared, start)};")
        return self._tables[variable]

    def kernel(self, kernel: Kernel, passed: list[n.Variable]) -> None:
        function, clone = kernel.function, _Clone(kernel.name, [])
        solution = self.solutions[function]
        variables = dict(zip(reversed(function.parameters), reversed(passed), strict=False))
        space_of = {p: variables[p].space if p in variables else Space.GLOBAL for p in function.parameters}
        given = [
            space_of[p] if at == 0 else self.file.shapes.opaque if space_of[p] is Space.GLOBAL else 0
            for p in function.parameters
            for at in range(len(solution.of[p]))
        ]
        printer = self._body_printer(function, solution.given(list(map(int, given))), clone)
        parameters: list[str] = []
        start: list[Node] = []
        with self.file.names.function():
            for parameter in function.parameters:
                argument = pass_argument(
                    printer, parameter, variables.get(parameter), parameters, start, self.takes_offsets
                )
                kernel.arguments.append(argument)
            body = printer.statements(function.body)
        attribute = f"{sub_groups.ATTRIBUTE} " * sub_groups.has_warp_calls(function)
        self._add(
            function, _signature(f"{attribute}__kernel void {kernel.name}(", parameters, ")"), start + body
        )
        if clone.reads_addresses and clone.casts_local_pointers:
            message = "this kernel passes pointers around as numbers, and some of them are not global."
            raise Refusal(f"{message} Pass them as pointers.", function.span)
        held = (
            p.type.to if isinstance(p.type, t.Pointer) else p.type
            for p in function.parameters
            if space_of[p] is Space.GLOBAL
        )
        kernel.follows_pointers = clone.follows_pointers or any(map(t.holds_pointer, held))
