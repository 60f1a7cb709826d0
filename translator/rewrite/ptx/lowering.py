"""Turn one statement's PTX into C++ statements, in which `%0`, `%1`... stand for the bound expressions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from translator.rewrite.ptx.matrices import lower_matrix_instruction
from translator.rewrite.ptx.table import bit_width, cpp_type, meaning_of, table
from translator.syntax.ptx import Instruction, Operand, Ptx, PtxError

CARRY = "ptx_carry"


@dataclass(frozen=True)
class _Register:
    code: str
    type: str
    is_declared: bool
    """Whether `code` is a variable of just this type, rather than some expression of the user's."""


def lower(ptx: Ptx, constraints: Sequence[str]) -> list[str]:
    """Return C++ for PTX. Each bound expression is evaluated once, and all inputs are read before any output is set."""
    types = [_constraint_type(constraint) for constraint in constraints]
    direct = _statements(ptx, [_Register(f"%{n}", type_, False) for n, type_ in enumerate(types)])
    mentions = sorted(map(int, re.findall(r"%(\d+)", " ".join(direct))))
    if len(direct) == 1 and mentions == list(range(len(types))):
        return direct

    registers = [_Register(f"ptx_{n}", type_, True) for n, type_ in enumerate(types)]
    before, after = [], []
    for n, (constraint, register) in enumerate(zip(constraints, registers, strict=True)):
        type_, bound = cpp_type(register.type), _Register(f"%{n}", register.type, False)
        if constraint.startswith("+"):
            before.append(f"auto &{register.code}_target = %{n}")
            bound = replace(bound, code=f"{register.code}_target")
        value = "0" if constraint.startswith("=") else _convert(bound, register.type)
        before.append(f"{type_} {register.code} = {value}")
        if constraint[0] in "=+":
            after.append(_assign(bound, register.code, register.type))
    return [*before, *_statements(ptx, registers), *after]


def _constraint_type(constraint: str) -> str:
    if (type_ := table()["constraints"].get(constraint.lstrip("=+&"))) is None:
        raise PtxError(f'the constraint "{constraint}" is not translated')
    return str(type_)


def _statements(ptx: Ptx, bound: list[_Register]) -> list[str]:
    named = {name: _Register("ptx_" + re.sub(r"\W", "_", name), t, True) for name, t in ptx.registers.items()}
    declarations = [f"{cpp_type(register.type)} {register.code} = 0" for register in named.values()]
    emitter = _Emitter(named | {f"%{n}": register for n, register in enumerate(bound)})
    return [*declarations, *(line for instruction in ptx.instructions for line in emitter.emit(instruction))]


def _convert(register: _Register, wanted: str) -> str:
    """Return a register's bits as a PTX type, in an expression that binds as tightly as a cast."""
    have, code = cpp_type(register.type), register.code
    if register.type.startswith("f") != wanted.startswith("f"):
        exact = code if register.is_declared else _cast(have, code)
        return f"uncuda::ptx::bits<{cpp_type(wanted)}>({exact})"
    return code if register.is_declared and have == cpp_type(wanted) else _cast(cpp_type(wanted), code)


def _cast(type_: str, code: str) -> str:
    return f"({type_})({code})" if " " in type_ else f"{type_}({code})"


def _assign(target: _Register, value: str, value_type: str) -> str:
    if target.type.startswith("f") != value_type.startswith("f"):
        value = f"uncuda::ptx::bits<{cpp_type(target.type)}>({_cast(cpp_type(value_type), value)})"
    elif bit_width(value_type) < bit_width(target.type):
        value = _cast(cpp_type(value_type), value)
    if target.type == "b64" and not target.is_declared:
        return f"uncuda::ptx::set({target.code}, {value})"
    return f"{target.code} = {value}"


@dataclass(frozen=True)
class _Emitter:
    registers: dict[str, _Register]

    def emit(self, instruction: Instruction) -> Iterator[str]:
        lines = list(self._unguarded(instruction))
        if instruction.guard is None:
            yield from lines
        else:
            yield f"if ({self._read(instruction.guard, 'pred')}) {{ {'; '.join(lines)}; }}"

    def _unguarded(self, instruction: Instruction) -> Iterator[str]:
        opcode, operands = instruction.opcode, instruction.operands
        vector = next((operand for operand in operands if operand.kind == "vector"), None)
        if matrix := lower_matrix_instruction(opcode, operands, self._read, self._write):
            yield from matrix
        elif vector and opcode.startswith("mov.b") and len(operands) == 2:
            yield from self._pack(opcode[4:], *operands)
        elif vector and (plain := re.sub(r"\.v[24]\b", "", opcode)) != opcode:
            yield from self._vector_access(plain, operands, vector)
        else:
            yield from self._scalar(opcode, operands)

    def _scalar(self, opcode: str, operands: Sequence[Operand]) -> Iterator[str]:
        meaning = meaning_of(opcode.replace(".ftz", ""), len(operands))
        if opcode.startswith("cp.") and len(operands) == 4 and self._is_predicate(operands[3]):
            raise PtxError(f"the instruction {opcode} has no portable form with a predicate for its size")
        inputs = operands[1:] if meaning.result else operands
        if len(operands) != len(meaning.operands) + bool(meaning.result):
            raise PtxError(f"the instruction {opcode} has no portable form with {len(operands)} operands")

        def flushed(code: str, type_: str | None) -> str:
            return f"uncuda::ptx::ftz({code})" if ".ftz" in opcode and type_ == "f32" else code

        values = [flushed(self._read(o, t), t) for o, t in zip(inputs, meaning.operands, strict=True)]

        def filled(code: str) -> str:
            return re.sub(r"\$(\d)", lambda hole: values[int(hole[1]) - 1], code)

        if meaning.result is None:
            yield filled(meaning.code)
            return
        target, value = operands[0], flushed(filled(meaning.code), meaning.result)
        if target.kind == "pair" and meaning.predicate_code:
            yield _assign(self._register(target.items[1]), filled(meaning.predicate_code), "pred")
            target = target.items[0]
        yield _assign(self._register(target), value, meaning.result)

    def _vector_access(self, opcode: str, operands: Sequence[Operand], vector: Operand) -> Iterator[str]:
        """Lower a vector load or store. A volatile one stays one access, since it may hold a value and its flag."""
        stem, _, element = opcode.rpartition(".")
        is_volatile = "volatile" in meaning_of(opcode).code
        if is_volatile and (width := bit_width(element) * len(vector.items)) <= 64:
            type_, whole = f"b{width}", replace(vector, kind="name", text="%whole", items=())
            inner = _Emitter(self.registers | {whole.text: _Register("ptx_whole", type_, True)})
            access = inner._scalar(f"{stem}.{type_}", [whole if o is vector else o for o in operands])
            if vector is operands[0]:
                lines = [*access, *inner._pack(type_, vector, whole)]
            else:
                lines = [*inner._pack(type_, whole, vector), *access]
            yield f"{{ {cpp_type(type_)} ptx_whole; {'; '.join(lines)}; }}"
        elif re.search(r"\.(volatile|relaxed)", opcode):
            raise PtxError("no portable access moves 16 volatile bytes at once")
        else:
            yield from self._each_element(opcode, operands, vector)

    def _each_element(self, opcode: str, operands: Sequence[Operand], vector: Operand) -> Iterator[str]:
        """Lower a vector load or store, one element at a time."""
        size = bit_width(opcode.rpartition(".")[2]) // 8 if re.search(r"\.[busf]\d+$", opcode) else 0
        for position, element in enumerate(vector.items):
            step = Operand("number", str(position * size))
            moved = (
                replace(o, items=(*o.items, step)) if o.kind == "address" and position else o
                for o in operands
            )
            yield from self._scalar(opcode, [element if operand is vector else operand for operand in moved])

    def _pack(self, type_: str, target: Operand, source: Operand) -> Iterator[str]:
        """Lower `mov.b64 %0, {lo, hi}` and its reverse."""
        whole, parts = cpp_type(type_), (source if source.kind == "vector" else target).items
        width = bit_width(type_) // len(parts)
        if source.kind == "vector":
            shifted = (
                f"({whole}){self._read(part, f'b{width}')} << {n * width}" for n, part in enumerate(parts)
            )
            yield _assign(self._register(target), " | ".join(shifted), type_)
            return
        for n, part in enumerate(parts):
            if part.text != "_":
                value = _cast(cpp_type(f"b{width}"), f"{self._read(source, type_)} >> {n * width}")
                yield _assign(self._register(part), value, f"b{width}")

    def _write(self, target: Operand, value: str, type_: str) -> str:
        return _assign(self._register(target), value, type_)

    def _is_predicate(self, operand: Operand) -> bool:
        return operand.kind == "negated" or (
            operand.kind == "name" and self._register(operand).type == "pred"
        )

    def _register(self, operand: Operand) -> _Register:
        if operand.text not in self.registers:
            raise PtxError(f"the operand {operand.text or operand.kind} has no portable form")
        return self.registers[operand.text]

    def _read(self, operand: Operand, type_: str) -> str:
        if type_.startswith("[") != (operand.kind == "address"):
            raise PtxError("an address stands where a value belongs, or the reverse")
        if operand.kind == "address":
            width = "u32" if type_ == "[shared]" else "u64"
            if bit_width(self._register(operand.items[0]).type) < bit_width(width):
                raise PtxError("it uses a 32-bit address of other than shared memory")
            terms = [self._read(operand.items[0], width), *(item.text for item in operand.items[1:])]
            return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"
        if operand.kind == "negated":
            return f"!{self._read(operand.items[0], 'pred')}"
        if operand.kind == "number":
            return _number(operand.text, type_)
        if special := table()["special_registers"].get(operand.text):
            return _convert(_Register(special, "b32", "64" not in operand.text), type_)
        return _convert(self._register(operand), type_)


def _number(text: str, type_: str) -> str:
    if hexadecimal_float := re.fullmatch(r"0([fFdD])(\w+)", text):
        bits = "b32" if hexadecimal_float[1] in "fF" else "b64"
        return _convert(_Register(f"0x{hexadecimal_float[2]}", bits, False), type_)
    return _cast(cpp_type(type_), text)
