"""Types with their address spaces, and what stands ahead of the functions: constants and structs."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import cache

from pycparser import c_ast

from translator.targets.opencl.printing.generator import Generator, Node
from translator.targets.opencl.printing.literals import TYPE_NAMES, literal_text
from translator.targets.opencl.printing.names import Names
from translator.typed.analysis.address_spaces import Shapes
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir.types import Space

Spaces = tuple[Space, ...]
FP64, INT64_ATOMICS, GENERIC = "cl_khr_fp64", "cl_khr_int64_base_atomics", "__opencl_c_generic_address_space"
INT64_EXTENDED_ATOMICS = "cl_khr_int64_extended_atomics"


@cache
def space_word(space: Space) -> str:
    return "local" if space == Space.SHARED else str(space.name).lower()


def hint_for(spaces: Spaces) -> str:
    return "_".join(map(space_word, spaces if len(set(spaces)) > 1 else spaces[:1]))[:40]


@dataclass
class Declarations:
    shapes: Shapes
    has_generic: bool
    """Whether a pointer with no space is generic, as it is from OpenCL C 2.0 on."""
    punned: Set[t.Type]
    names: Names = field(default_factory=Names)
    generator: Generator = field(default_factory=Generator)
    features: set[str] = field(default_factory=set)
    has_double_values: bool = False
    constants: dict[tuple[str, str, bool], str] = field(default_factory=dict)
    """Their names here, by their name in the source, their text, and whether they are macros."""
    structs: list[str] = field(default_factory=list)
    members: dict[t.Field, str] = field(default_factory=dict)
    padded: set[t.Record] = field(default_factory=set)
    _records: dict[tuple[t.Record, Spaces], str] = field(default_factory=dict)
    _aliases: dict[t.Scalar, str] = field(default_factory=dict)
    _defined: set[tuple[t.Record, Spaces]] = field(default_factory=set)

    def constant(self, literal: n.Literal) -> str:
        """Name a literal. An enumerator of C is an int, so any other type needs a macro."""
        is_macro = literal.is_macro or literal.type != t.INT
        key = literal.name, literal_text(literal), is_macro
        if key not in self.constants:
            self.constants[key] = (self.names.macro if is_macro else self.names.at_file_scope)(literal.name)
        return self.constants[key]

    def constant_lines(self) -> list[str]:
        return [
            f"#define {name} {f'({text})' if text[0] == '-' else text}"
            if is_macro
            else f"enum {{ {name} = {text} }};"
            for (_, text, is_macro), name in self.constants.items()
        ]

    def declare(
        self,
        name: str | None,
        type_: t.Type,
        spaces: Spaces,
        qualifiers: Sequence[str] = (),
        extents: Sequence[Node] = (),
        is_stored: bool = False,
    ) -> Node:
        """Make a declaration, or with no name a type name. A stored bool, which the host may see, becomes a byte."""
        declarator = self._declarator(name, type_, spaces, list(qualifiers), list(extents), is_stored)
        return (
            c_ast.Decl(name, [], [], [], [], declarator, None, None)
            if name
            else c_ast.Typename(None, [], None, declarator)
        )

    def spell(self, type_: t.Type, spaces: Spaces) -> str:
        return self.generator.text(self.declare(None, type_, spaces, is_stored=True)).strip()

    def _declarator(
        self,
        name: str | None,
        type_: t.Type,
        spaces: Spaces,
        qualifiers: list[str],
        extents: list[Node],
        is_stored: bool,
    ) -> Node:
        if isinstance(type_, t.Array):
            length = extents[0] if extents else c_ast.Constant("int", str(type_.length or ""))
            return c_ast.ArrayDecl(
                self._declarator(name, type_.of, spaces, qualifiers, extents[1:], True), length, []
            )
        if isinstance(type_, t.Pointer):
            inner = [*self._qualifier(spaces[0]), *type_.qualifiers]
            if isinstance(type_.to, t.Record) and self.shapes.is_linked(type_.to):
                word = self.record(type_.to, (), is_needed_whole=False)
                return c_ast.PtrDecl(
                    qualifiers, c_ast.TypeDecl(name, inner, None, c_ast.IdentifierType([word]))
                )
            if isinstance(type_.to, t.Scalar) and type_.to in self.punned:
                return c_ast.PtrDecl(
                    qualifiers,
                    c_ast.TypeDecl(name, inner, None, c_ast.IdentifierType([self._aliasing(type_.to)])),
                )
            return c_ast.PtrDecl(qualifiers, self._declarator(name, type_.to, spaces[1:], inner, [], True))
        if type_ == t.DOUBLE:
            self.features.add(FP64)
        is_byte = type_ == t.BOOL and is_stored
        word = (
            self.record(type_, spaces)
            if isinstance(type_, t.Record)
            else "uchar"
            if is_byte
            else TYPE_NAMES[type_]
        )
        return c_ast.TypeDecl(name, qualifiers, None, c_ast.IdentifierType([word]))

    def _aliasing(self, scalar: t.Scalar) -> str:
        if scalar not in self._aliases:
            self._aliases[scalar] = self.names.at_file_scope(f"aliasing_{TYPE_NAMES[scalar]}")
            self.structs.insert(
                0, f"typedef {self.spell(scalar, ())} __attribute__((may_alias)) {self._aliases[scalar]};"
            )
        return self._aliases[scalar]

    def _qualifier(self, space: Space) -> list[str]:
        if space == Space.GENERIC:
            self.features.add(GENERIC)
        is_default = space == (Space.GENERIC if self.has_generic else Space.PRIVATE)
        return [] if is_default else [f"__{space_word(space)}"]

    def record(self, record: t.Record, spaces: Spaces, is_needed_whole: bool = True) -> str:
        """Name a struct, and define it if need be. It has a variant for each combination of its pointers' spaces."""
        key, keyword = (record, spaces), "union" if record.is_union else "struct"
        is_linked = self.shapes.is_linked(record)
        if key not in self._records:
            name = self._records[key] = self.names.at_file_scope(record.name, [hint_for(spaces)])
            self.structs += [f"typedef {keyword} {name} {name};"] * is_linked
        if is_needed_whole and key not in self._defined:
            self._defined.add(key)
            name, lines = self._records[key], self._members(record, spaces)
            head = f"{keyword}{self._attributes(record)}"
            body = (
                f"{{ {' '.join(lines)} }}"
                if sum(map(len, lines)) < 50
                else "\n  ".join(["{", *lines]) + "\n}"
            )
            self.structs.append(f"{head} {name} {body};" if is_linked else f"typedef {head} {body} {name};")
        return self._records[key]

    def finish_records(self) -> None:
        """Define the structs that so far were only pointed to."""
        while waiting := [key for key in self._records if key not in self._defined]:
            self.record(*waiting[0])

    def name_members(self, record: t.Record) -> None:
        siblings: set[str] = set()
        for member in record.fields:
            if member not in self.members:
                self.members[member] = self.names.member(member.name or "unnamed", siblings)

    def _members(self, record: t.Record, spaces: Spaces) -> list[str]:
        self.name_members(record)
        lines, end, is_packed = [], 0, _is_packed(record)
        for member in record.fields:
            step = 1 if is_packed else t.alignment_of(member.type)
            if member.offset > -(-end // step) * step:
                lines.append(f"char uc_padding_{end}[{member.offset - end}];")
                self.padded.add(record)
            own = (self.shapes.opaque,) * self.shapes.count(member.type)
            if not self.shapes.is_linked(record):
                own = spaces[self.shapes.of_field(record, member)]
            declared = self.declare(
                self.members[member], member.type, own, ["volatile"] * member.is_volatile, is_stored=True
            )
            lines.append(f"{self.generator.text(declared)};")
            end = max(end, member.offset + t.size_of(member.type))
        if record.size > -(-end // record.alignment) * record.alignment:
            lines.append(f"char uc_padding[{record.size - (0 if record.is_union else end)}];")
        return lines

    def _attributes(self, record: t.Record) -> str:
        natural = 1 if _is_packed(record) else max((t.alignment_of(f.type) for f in record.fields), default=1)
        words = ["packed"] * _is_packed(record) + [f"aligned({record.alignment})"] * (
            record.alignment > natural
        )
        words += ["may_alias"] * ((record.may_alias or record in self.punned) and bool(record.fields))
        return f" __attribute__(({', '.join(words)}))" if words else ""


def _is_packed(record: t.Record) -> bool:
    steps = ((member.offset, t.alignment_of(member.type)) for member in record.fields)
    return any(offset % step or step > record.alignment for offset, step in steps)
