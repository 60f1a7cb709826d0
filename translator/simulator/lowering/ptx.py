"""Inline PTX. Every register is 64 raw bits, and every instruction a C++ expression from a table."""

import re
from dataclasses import dataclass, field

from translator.simulator.lowering.ptx_instructions import (
    IGNORED_MODIFIERS,
    INSTRUCTIONS,
    ROUNDINGS,
    SPECIAL_REGISTERS,
    TYPES,
    WIDER,
)
from translator.simulator.lowering.ptx_matrices import matrix_instruction
from translator.simulator.lowering.tokens import Node, group, sequences, split, text_at

_KEYWORDS = frozenset({"asm", "__asm__", "__asm"})
_QUALIFIERS = frozenset({"volatile", "__volatile__", "__volatile", "inline"})
_STRING = re.compile(r'R"([^()\s]*)\((.*)\)\1"|"(.*)"', re.S)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.S)
_STATEMENT = re.compile(r"\s*(?:([{};])|([\w$%=]+)\s*:(?!:)|((?:[^;{}]|\{[^;{}]*\})+);?)")
_INSTRUCTION = re.compile(r"(?:@(!?)([%\w$]+)\s+)?([\w.:]+)\s*(.*)", re.S)
_OPERAND = re.compile(r"\{[^}]*\}|\[[^\]]*\]|[^,\s][^,]*")
_INTEGER = re.compile(r"(-?\s*(?:0[xX][\da-fA-F]+|0[bB][01]+|\d+))U?")
_FLOAT_BITS = re.compile(r"0([fFdD])([\da-fA-F]{8}|[\da-fA-F]{16})")
_DECIMAL = re.compile(r"-?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?")
_CONSTRAINTS = {"h": "u16", "r": "u32", "l": "u64", "n": "s64", "f": "f32", "d": "f64"}
_PTX = "::uncuda_sim::ptx"
_LOCAL = re.compile(r"(?<![\w:.])(?:[TSWa-e]|mode|whole|in_shared|result|all|base)\b")
_HELPER = re.compile(
    r"(?<![\w:])(?:(?!(?:__builtin|uncuda)_|(?:bool|sizeof|return|[TSW])\b)[a-zA-Z]\w+(?=[(<])"
    r"|(?:[usf]\d+|bf16|Bits|Rounding|ShuffleMode)\b)"
)


class _Unsupported(Exception):
    """Names the piece of PTX that the simulator cannot run."""


def lower_ptx(body: Node, *, allowed: bool) -> None:
    for items in sequences(body.items, device_only=True):
        for keyword in [node for node in items if node.text in _KEYWORDS]:
            start = end = items.index(keyword)
            while text_at(items, end := end + 1) in _QUALIFIERS:
                pass
            if text_at(items, end) == "(" and text_at(items, end + 1) == ";":
                anchor = Node("", " ", keyword.file, keyword.line)
                items[start : end + 2] = [anchor, *_lower_statement(items[end].items, allowed)]


def _lower_statement(inside: list[Node], allowed: bool) -> list[Node]:
    colons = [part for node in inside for part in ([Node(":"), Node(":")] if node.text == "::" else [node])]
    template, *sections = split(colons, ":")
    text = _COMMENT.sub(" ", "".join(_string_value(node.text) for node in template)).strip()
    if not text:
        return [Node('asm volatile("" ::: "memory");')]
    try:
        if not allowed:
            raise _Unsupported("inline assembly in HIP device code")
        operands = [part for section in sections[:2] for part in split(section, ",") if part]
        loads, stores = _bind(operands)
        program = _AsmBlock(len(operands))
        code = program.translate(text.replace("%%", "%"))
    except _Unsupported as missing:
        quoted = re.sub(r'[\s"\\]+', " ", str(missing))
        return [Node(f'::uncuda_sim::lacks("{quoted}");')]
    block = group("{", *loads, f"{{ namespace ptx = {_PTX}; {code} }}", *stores)
    return [Node(program.outer_registers), block]


def _string_value(literal: str) -> str:
    match = _STRING.fullmatch(literal)
    if not match:
        return literal
    return match[2] or re.sub(
        r"\\(.)", lambda escape: "\n" if escape[1] in "ntr" else escape[1], match[3] or ""
    )


def _bind(operands: list[list[Node]]) -> tuple[list[Node], list[Node]]:
    loads, stores = [], []
    for number, operand in enumerate(operands):
        constraint = "".join(_string_value(node.text) for node in operand[:-1])
        kind = _CONSTRAINTS.get(constraint.lstrip("=+&"))
        if not kind:
            raise _Unsupported(f"the asm constraint {constraint}")
        value = operand[-1]
        if constraint[0] in "=+":
            loads += [Node(f"auto &uncuda_output_{number} ="), value, Node(";")]
            stores.append(
                Node(f"{_PTX}::write_back<{_PTX}::{kind}>(uncuda_output_{number}, uncuda_operand_{number});")
            )
            value = group("(", f"uncuda_output_{number}" if constraint[0] == "+" else "0")
        loads += [
            Node(f"::uncuda_sim::Bits uncuda_operand_{number} = {_PTX}::operand<{_PTX}::{kind}>"),
            value,
            Node(";"),
        ]
    return loads, stores


@dataclass
class _AsmBlock:
    operand_count: int
    outer_registers: str = ""  # declared outside any braces, so later asm statements may use them
    depth: int = 0
    labels: list[str] = field(default_factory=list)
    predicates: set[str] = field(default_factory=set)

    def translate(self, text: str) -> str:
        code = []
        for brace, label, statement in _STATEMENT.findall(text):
            self.depth += {"{": 1, "}": -1}.get(brace, 0)
            code.append(brace)
            if label:
                self.labels.append(_identifier("label", label))
                code.append(f"{self.labels[-1]}:;")
            elif statement.startswith(".reg"):
                code.append(self._declare(statement))
            elif statement.strip():
                code.append(self._instruction(statement.strip()))
        if self.depth:
            raise _Unsupported("PTX braces that span several asm statements")
        return "{" + "".join(f"__label__ {label};" for label in self.labels) + " ".join(code) + "}"

    def _declare(self, statement: str) -> str:
        names = []
        for name in re.sub(r"\.\w+", "", statement).split(","):
            stem, _, number = name.strip().rstrip(">").partition("<")
            names += [f"{stem}{index}" for index in range(int(number))] if number.isdigit() else [stem]
        self.predicates.update(names if ".pred" in statement else ())
        fresh = [_identifier("register", name) for name in names]
        declaration = "".join(f"[[maybe_unused]] ::uncuda_sim::Bits {name};" for name in fresh)
        if self.depth:
            return declaration
        self.outer_registers += declaration
        return ""

    def _instruction(self, statement: str) -> str:
        match = _INSTRUCTION.fullmatch(statement)
        if not match:
            raise _Unsupported(f"the PTX statement '{statement}'")
        negation, guard, opcode, rest = match.groups()
        code = _Instruction(self, opcode, [operand.strip() for operand in _OPERAND.findall(rest)]).code()
        code = _HELPER.sub(r"ptx::\g<0>", code)  # a user's variable or function may have the same name
        code = _LOCAL.sub(r"uncuda_\g<0>", code)  # and so may a template parameter, which nothing may shadow
        return f"if ({negation}{self.register(guard)}) {{ {code} }}" if guard else f"{{ {code} }}"

    def register(self, name: str) -> str:
        if re.fullmatch(r"%\d+", name) and int(name[1:]) < self.operand_count:
            return f"uncuda_operand_{name[1:]}"
        if not re.fullmatch(r"%?[A-Za-z_$][\w$]*", name):
            raise _Unsupported(f"the PTX operand '{name}'")
        return _identifier("register", name)


def _identifier(kind: str, name: str) -> str:
    return f"uncuda_{kind}_" + re.sub(r"\W", "_", name)


class _Instruction:
    def __init__(self, program: _AsmBlock, opcode: str, operands: list[str]) -> None:
        self.program, self.opcode, self.operands = program, opcode, operands
        self.name, *self.modifiers = (part.partition("::")[0] for part in opcode.split("."))
        self.types = [modifier for modifier in self.modifiers if modifier in TYPES] or ["b32"]

    def code(self) -> str:
        if self.name == "bra" and len(self.operands) == 1:
            return f"goto {_identifier('label', self.operands[0])};"
        if code := matrix_instruction(self.opcode, self.operands, self.program.register, self._source):
            return code
        if self.name == "cp" and not self.program.predicates.isdisjoint(self.operands):
            self.modifiers.append("unless")
        is_float = self.types[0][0] == "f" or self.types[0].startswith("bf")
        skipped = {*TYPES, *IGNORED_MODIFIERS, *ROUNDINGS, *(["sat"] if is_float else [])}
        key = ".".join([self.name, *sorted(word for word in self.modifiers if word not in skipped)])
        for signature, expression in INSTRUCTIONS.get(key, ()):
            if len(signature) == len(self.operands):
                return self._apply(signature, expression, is_float)
        raise _Unsupported(f"the PTX instruction {self.opcode}")

    def _type(self, letter: str) -> str:
        first = self.types[0]
        named = {"t": first, "s": self.types[-1], "w": WIDER.get(first, first), "u": "b32", "p": "pred"}
        return TYPES[named[letter.lower()]]

    def _apply(self, signature: str, expression: str, is_float: bool) -> str:
        vectors = [operand for operand in self.operands if operand.startswith("{")]
        if vectors and self.name in ("ld", "ldu", "st"):
            return self._each_element(signature, expression, vectors[0])
        has_result = signature[:1].isupper()
        pairs = list(zip(signature, self.operands, strict=True))[has_result:]
        sources = [self._source(letter, operand) for letter, operand in pairs]
        rounding = next(
            (ROUNDINGS[word] for word in self.modifiers if word in ROUNDINGS), "Rounding::nearest"
        )
        whole = any(word in ROUNDINGS and word.endswith("i") for word in self.modifiers)
        aliases = f"using T = {self._type('t')}; using S = {self._type('s')}; using W = {self._type('w')};"
        flags = f"whole = {int(whole)}, in_shared = {int('shared' in self.modifiers)}"
        constants = f"constexpr Rounding mode = {rounding}; constexpr bool {flags};"
        names = "abcde"[: len(sources)]
        values = "".join(f"auto {name} = {source};" for name, source in zip(names, sources, strict=True))
        if is_float and rounding != "Rounding::nearest" and self.name != "cvt":
            parameters = ", ".join(f"auto {name}" for name in names)
            expression = f"rounded(mode, []({parameters}) {{ return {expression}; }}, {', '.join(names)})"
        if is_float and "sat" in self.modifiers:
            expression = f"unit_interval({expression})"
        action = self._assign(signature[0], self.operands[0], expression) if has_result else f"{expression};"
        return f"{aliases} {constants} {values} {action}"

    def _each_element(self, signature: str, expression: str, vector: str) -> str:
        """Expand a vector load or store into one for each element.

        The address is read before any register changes.
        """
        address = next(operand for operand in self.operands if operand.startswith("["))
        code = [f"using T = {self._type('t')}; char *base = {self._source('m', address)};"]
        for index, element in enumerate(part.strip() for part in vector.strip("{}").split(",")):
            access = f"char *a = base + {index} * sizeof(T);"
            if signature[0].isupper():
                code.append(f"{{ {access} {self._assign('T', element, expression)} }}")
            else:
                code.append(f"{{ {access} auto b = {self._source('t', element)}; {expression}; }}")
        return "".join(code)

    def _flushed(self, value: str) -> str:
        return f"flush_to_zero({value})" if "ftz" in self.modifiers else value

    def _assign(self, letter: str, target: str, expression: str) -> str:
        first, _, second = (part.strip() for part in target.partition("|"))
        value = self._flushed(f"{self._type(letter)}(result)")
        code = f"auto result = {expression}; Bits all = bits_of({value});"
        parts = [part.strip() for part in first.strip("{}").split(",")]
        for index, part in enumerate(parts):
            value = f"unpack<T>(all, {index}, {len(parts)})" if len(parts) > 1 else "all"
            code += "" if part == "_" else f"{self.program.register(part)} = {value};"
        return code + (f"{self.program.register(second)} = second_result(result);" if second else "")

    def _source(self, letter: str, operand: str) -> str:
        if letter == "r":
            if _DECIMAL.fullmatch(operand) and float(operand):
                raise _Unsupported(f"the constant {operand} in {self.opcode}")
            return self._value("u64", operand)
        if letter in "mg":
            base, sign, offset = re.split(r"([-+]|$)", operand.strip("[] "), maxsplit=1)
            address = self._value("u64", base.strip()) + (
                f"{sign} {self._value('s64', offset.strip())}" if sign else ""
            )
            is_shared = letter == "m" and "shared" in self.modifiers
            return f"{'shared_pointer' if is_shared else 'generic_pointer'}({address})"
        if operand.startswith("{"):
            parts = ", ".join(self._value("u64", part.strip()) for part in operand.strip("{}").split(","))
            return f"pack<T>({parts})"
        if operand.startswith("!"):
            return "!" + self._value("bool", operand[1:].strip())
        return self._flushed(self._value(self._type(letter), operand))

    def _value(self, kind: str, operand: str) -> str:
        if special := SPECIAL_REGISTERS.get(operand):
            return f"{kind}({special})"
        if match := _FLOAT_BITS.fullmatch(operand):
            own = "f32" if match[1] in "fF" else "f64"
            return f"{kind}(as<{own}>(0x{match[2]}ull))" if kind[0] == "f" else f"{kind}(0x{match[2]}ull)"
        if match := _INTEGER.fullmatch(operand):
            return f"{kind}(s64({match[1]}ull))"
        if _DECIMAL.fullmatch(operand):
            return f"{kind}({operand})"
        return f"as<{kind}>({self.program.register(operand)})"
