"""A .cl file: its kernels, and a clone of each function that they call for each combination of address spaces."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pycparser import c_ast

from translator.analysis.includes import is_bundled
from translator.targets.opencl import sub_groups
from translator.targets.opencl.printing.bodies import BodyPrinter, single_space
from translator.targets.opencl.printing.declarations import GENERIC, Declarations, Spaces, hint_for
from translator.targets.opencl.printing.generator import Node
from translator.typed.analysis.address_spaces import Shapes, Solution, solve
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.ir.types import Space
from translator.typed.refusal import Refusal

_LONGEST_SIGNATURE = 108


@dataclass(frozen=True)
class Argument:
    name: str
    type: str
    kind: str
    """pointer, value, variable (a pointer to a device variable) or local (dynamic shared memory)."""
    size: int
    """Of the value, or of the variable."""


@dataclass
class Kernel:
    function: n.Function
    name: str
    arguments: list[Argument] = field(default_factory=list)
    follows_pointers: bool = False
    """Whether it may use device pointers that are not arguments, which takes shared virtual memory."""


@dataclass
class ClFile:
    code: str
    kernels: list[Kernel]
    features: set[str]
    refused: dict[n.Function, Refusal]
    constant_bytes: int


class _NeedsGeneric(Exception):
    """A pointer that inference cannot follow is not always global."""


def print_file(passed: Mapping[n.Function, list[n.Variable]], takes_offsets: bool) -> ClFile:
    """Print the kernels. `passed` has each one, and the variables that its last parameters point to."""
    punned = _punned_types(callees_first(passed))
    opaque, has_generic, refused = Space.GLOBAL, False, dict[n.Function, Refusal]()
    while True:
        kernels = [kernel for kernel in passed if kernel not in refused]
        shapes = Shapes(opaque)
        printer = _Printer(
            Declarations(shapes, has_generic, punned), solve(callees_first(kernels), shapes), takes_offsets
        )
        made = [Kernel(k, printer.file.names.kernel(k.name, [_types_hint(k)])) for k in kernels]
        try:
            for kernel in made:
                printer.kernel(kernel, passed[kernel.function])
        except _NeedsGeneric:
            opaque = Space.GENERIC
        except Refusal as refusal:
            refused[kernel.function] = refusal
        else:
            code = printer.text()
            if has_generic or GENERIC not in printer.file.features:
                return ClFile(code, made, printer.file.features, refused, printer.constant_bytes)
            has_generic = True


def _punned_types(functions: list[n.Function]) -> set[t.Type]:
    """The types that the user reads other types' bytes as. OpenCL compilers must be told that these may alias."""
    own = (
        part for function in functions if not function.is_library for part in walk.expressions(function.body)
    )
    casts = (
        (part.operands[0].type, part.type)
        for part in own
        if isinstance(part, n.Cast) and not part.is_implicit
    )
    pairs = (
        (t.innermost(a.to), t.innermost(z.to))
        for a, z in casts
        if isinstance(a, t.Pointer) and isinstance(z, t.Pointer)
    )
    return {z for a, z in pairs if a != z and a not in (t.VOID, t.ALIGNED_BYTES) and t.size_of(z) > 1}


def _is_helper(function: n.Function) -> bool:
    return function.is_library or is_bundled(function.span.file)


def _signature(head: str, parameters: list[str], tail: str) -> str:
    line = head + ", ".join(parameters or ["void"]) + tail
    if len(line) <= _LONGEST_SIGNATURE or not parameters:
        return line
    return head + ",".join(f"\n    {parameter}" for parameter in parameters) + tail


def _types_hint(function: n.Function) -> str:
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
class _Printer:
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
            raise _NeedsGeneric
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
        hint = hint_for(sum(clone.parameters, ())) if function in self._printed else _types_hint(function)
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
                argument = self._argument(printer, parameter, variables.get(parameter), parameters, start)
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

    def _argument(
        self,
        printer: BodyPrinter,
        parameter: n.Variable,
        variable: n.Variable | None,
        parameters: list[str],
        start: list[Node],
    ) -> Argument:
        """Adds to the kernel's parameters, and to its first statements where OpenCL forbids the type there."""
        type_, spaces, text = parameter.type, printer.spaces_of(parameter), self.file.generator.text
        space = variable.space if variable else Space.GLOBAL
        declared = printer.declare(parameter)
        name = own = printer.names[parameter]
        if isinstance(type_, t.Pointer) and (
            spaces[0] != space or isinstance(t.innermost(type_.to), t.Pointer)
        ):
            name, type_, spaces = self.file.names.local(f"{own}_argument"), t.Pointer(t.VOID), (space,)
            declared.init = c_ast.Cast(
                self.file.declare(None, parameter.type, printer.spaces_of(parameter)), c_ast.ID(name)
            )
        elif isinstance(type_, t.Record) and t.holds_pointer(type_):
            name, whole = self.file.names.local(f"{own}_bytes"), self.file.spell(type_, spaces)
            type_, spaces = _bytes_of(type_), ()
            declared.init = c_ast.ID(
                f"((union {{ {self.file.spell(type_, ())} bytes; {whole} value; }}){{{name}}}).value"
            )
        qualifiers = [word for word in parameter.qualifiers if word in ("const", "restrict")]
        parameters.append(text(self.file.declare(name, type_, spaces, qualifiers, is_stored=True)))
        spelled = self.file.spell(type_, spaces)
        if self.takes_offsets and isinstance(type_, t.Pointer) and not variable:
            parameters[-1] += f" UNCUDA_OFFSET({name})"
            start.append(c_ast.ID(f"UNCUDA_MOVE({name}, {spelled})"))
        start += [declared] * (declared.init is not None)
        if variable:
            return Argument(
                variable.name,
                spelled,
                "local" if space is Space.SHARED else "variable",
                t.size_of(variable.type),
            )
        return Argument(
            parameter.name, spelled, "pointer" if isinstance(type_, t.Pointer) else "value", t.size_of(type_)
        )


def _bytes_of(record: t.Record) -> t.Record:
    """Return a struct of plain words to pass a record in, since OpenCL C 1.2 takes no pointer within an argument."""
    word = t.ULONG if record.size % t.ULONG.size == 0 else t.UCHAR
    words = t.Field("words", t.Array(word, record.size // word.size), 0)
    return t.Record(f"{record.name}_bytes", record.size, word.size, fields=[words])
