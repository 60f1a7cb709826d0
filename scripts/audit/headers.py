"""Read names and C prototypes from a folder of real headers."""

import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pycparser import c_ast, c_parser

from translator.source.scanner import COMMENT

_PLAIN_C = [
    *(f"-D{word}(...)=" for word in ("__attribute__", "__asm__", "__align__", "__declspec")),
    *(f"-D{word}=" for word in ("__extension__", "__restrict", "__restrict__", "__inline", "__inline__")),
    "-D__HIP_PLATFORM_AMD__",
]
_SCALAR_TYPEDEFS = {
    "size_t": "long",
    **dict.fromkeys(("int64_t", "uint64_t", "uintptr_t", "ptrdiff_t"), "long"),
    **dict.fromkeys(("int32_t", "uint32_t"), "int"),
    **dict.fromkeys(("int16_t", "uint16_t"), "short"),
    **dict.fromkeys(("int8_t", "uint8_t"), "char"),
}
_SCALARS = ("double", "float", "long", "short", "char", "void", "_Bool", "int")
_NVIDIA_BACK_END = re.compile("nvidia|nvcc")
_WORD = re.compile(r"[A-Za-z_]\w*")


@dataclass(frozen=True)
class Type:
    """A scalar, a typedef's name, `enum:TAG`, `struct:TAG` or `function`, behind some pointers."""

    base: str
    pointers: int = 0
    is_const: bool = False

    def __str__(self) -> str:
        return "const:" * (self.is_const and self.pointers > 0) + self.base + "*" * self.pointers

    @classmethod
    def parse(cls, text: str) -> "Type":
        return cls(text.removeprefix("const:").rstrip("*"), text.count("*"), text.startswith("const:"))


@dataclass
class Api:
    words: set[str] = field(default_factory=set)
    functions: dict[str, list[tuple[str, Type]]] = field(default_factory=dict)
    """Each parameter's name and type."""
    typedefs: dict[str, Type] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Macros that put one name for another."""
    headers: set[str] = field(default_factory=set)

    def signature(self, name: str) -> list[Type] | None:
        parameters = self.functions.get(self.aliases.get(name, name))
        return None if parameters is None else [type_ for _, type_ in parameters]

    def resolve(self, type_: Type) -> Type:
        """Follow typedefs to the end."""
        while (inner := self.typedefs.get(self.aliases.get(type_.base, type_.base))) is not None:
            is_const = inner.is_const or (type_.is_const and not inner.pointers)
            type_ = Type(inner.base, inner.pointers + type_.pointers, is_const)
        return type_


def read_api(folders: Sequence[Path], headers: Iterable[str], defines: Iterable[str] = ()) -> Api:
    """Prototypes come from those `headers` that are C; words from every file in their top folders."""
    api = Api()
    flags = [*_PLAIN_C, *(f"-D{name}" for name in defines), *(f"-I{folder}" for folder in folders)]
    seen: set[str] = set()
    for name in sorted(headers):
        if not any((folder / name).is_file() for folder in folders):
            continue
        api.headers.add(name)
        command = ["cc", "-E", "-P", "-dD", "-x", "c", *flags, "-"]
        text = f"#include <stddef.h>\n#include <stdint.h>\n#include <stdbool.h>\n#include <{name}>\n"
        done = subprocess.run(command, input=text, capture_output=True, text=True, errors="replace")
        api.words.update(_WORD.findall(done.stdout))
        api.aliases.update(re.findall(r"^#define (\w+) ([A-Za-z_]\w*)\s*$", done.stdout, re.MULTILINE))
        for declaration in _declarations(re.sub(r"^#.*", "", done.stdout, flags=re.MULTILINE)):
            if declaration not in seen:
                seen.add(declaration)
                _read_declaration(api, declaration)
    tops = {folder / name.partition("/")[0] for name in api.headers for folder in folders}
    for path in (path for top in tops for path in (top, *top.rglob("*")) if path.is_file()):
        if _NVIDIA_BACK_END.search(f"{path.parent.name}/{path.name}"):
            continue
        text = COMMENT.sub("", path.read_text(errors="replace"))
        api.words.update(_WORD.findall(text))
        api.words.update(f"{name}_t" for name in re.findall(r"_STATE\((\w+),", text))  # hipRAND pastes these.
        for base, name in re.findall(r"typedef (\w+)\* (\w+);", text):  # Handles that only C++ sees.
            if base in api.typedefs:
                api.typedefs.setdefault(name, Type(base, 1))
    return api


def _declarations(text: str) -> Iterator[str]:
    """One at a time, so that one that is not standard C loses only itself. Function bodies are dropped."""
    depth = start = body = 0
    for match in re.finditer(r"[{};]", text):
        depth += {"{": 1, "}": -1, ";": 0}[match[0]]
        if match[0] == "{" and depth == 1:
            body = match.start()
        elif match[0] == ";" and depth == 0:
            yield text[start : match.end()].strip()
            start = match.end()
        elif match[0] == "}" and depth == 0 and text[start:body].rstrip().endswith(")"):
            yield text[start:body].strip() + ";"
            start = match.end()


def _read_declaration(api: Api, text: str) -> None:
    known = sorted({word for word in _WORD.findall(text) if word in api.typedefs or word in _SCALAR_TYPEDEFS})
    try:
        unit = c_parser.CParser().parse("".join(f"typedef int {word};" for word in known) + text)
    except c_parser.ParseError:
        return
    for keyword, tag in re.findall(r"\b(enum|struct)\s+(\w+)", text):
        api.typedefs.setdefault(tag, Type(f"{keyword}:{tag}"))  # As in C++, a tag names its type.
    for node in unit.ext[len(known) :]:
        if isinstance(node, c_ast.Typedef):
            type_ = _type(node.type, anonymous=node.name)
            if node.name not in _SCALAR_TYPEDEFS and type_.base != node.name:
                api.typedefs[node.name] = type_
        elif isinstance(node, c_ast.Decl) and isinstance(node.type, c_ast.FuncDecl):
            listed = node.type.args.params if node.type.args else []
            typed = [(p.name or "", _type(p.type)) for p in listed if hasattr(p, "type")]
            api.functions[node.name] = [pair for pair in typed if pair[1] != Type("void")]


def _type(node: Any, anonymous: str = "") -> Type:
    pointers = 0
    while isinstance(node, c_ast.PtrDecl | c_ast.ArrayDecl):
        node, pointers = node.type, pointers + 1
    if isinstance(node, c_ast.FuncDecl):
        return Type("function")
    inner, is_const = node.type, "const" in node.quals
    if isinstance(inner, c_ast.IdentifierType):
        words = [_SCALAR_TYPEDEFS.get(word, word) for word in inner.names]
        base = next((word for word in _SCALARS if word in words), words[0])
        return Type("int" if base in ("signed", "unsigned") else base, pointers, is_const)
    return Type(
        f"{'enum' if isinstance(inner, c_ast.Enum) else 'struct'}:{inner.name or anonymous}",
        pointers,
        is_const,
    )
