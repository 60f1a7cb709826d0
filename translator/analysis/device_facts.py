"""What a file's launches, thread indices and device variables tell the targets that must know whole kernels."""

from collections.abc import Iterator
from typing import NamedTuple

from translator.source.tokens import is_word
from translator.syntax.file import FileSyntax
from translator.syntax.launches import Launch


class DeviceFacts(NamedTuple):
    launched: frozenset[str] = frozenset()
    """The name that each launch starts; "" for one that names no kernel outright."""
    launch_macros: frozenset[str] = frozenset()
    """Macros that begin with `<<<`, and so follow a kernel's name."""
    generated: frozenset[str] = frozenset()
    """The kernels that the file's own macros define."""
    row_readers: frozenset[str] = frozenset()
    """The functions and macros that read more of `threadIdx` or `blockDim` than x."""
    constants: frozenset[str] = frozenset()
    """Variables in a device memory space that are `const` and have their value."""


def gather_device_facts(syntax: FileSyntax) -> DeviceFacts:
    texts = syntax.texts
    rows = (
        index
        for index in syntax.tokens.find("threadIdx", "blockDim")
        if texts[index + 1] != "." or texts[index + 2] != "x"
    )
    opening = (syntax.macro_at(launch.opener) for launch in syntax.launches if not launch.kernel)
    return DeviceFacts(
        frozenset(_launched(syntax, launch) for launch in syntax.launches),
        frozenset(macro.name for macro in opening if macro),
        frozenset(_generated_kernels(syntax)),
        frozenset(name for index in rows for name in _owners(syntax, index)),
        frozenset(
            texts[name]
            for index in syntax.tokens.find("__constant__", "__device__")
            if syntax.function_at(index) is None
            for name in syntax.outline.variables_after(index)
            if is_constant(syntax, index, name)
        ),
    )


def launched_name(syntax: FileSyntax, kernel: range) -> int | None:
    """The last word of `ns::kernel<T>`; None for an expression that is no name."""
    texts, index, found = syntax.texts, kernel.start, None
    if texts[index] == "(" and syntax.brackets.partner.get(index) == kernel.stop - 1:
        return launched_name(syntax, range(index + 1, kernel.stop - 1))
    while index < kernel.stop:
        if texts[index] == "<":
            index = syntax.brackets.close_angle(index) or kernel.stop
        elif is_word(texts[index]):
            found = index
        elif texts[index] not in ("::", "##"):
            return None
        index += 1
    return found


def is_constant(syntax: FileSyntax, keyword: int, name: int) -> bool:
    texts, start, after = syntax.texts, keyword, name + 1
    while is_word(texts[start - 1]):
        start -= 1
    while texts[after] == "[":
        after = syntax.brackets.after(after)
    before = texts[start:name]
    is_const = texts[name - 1] == "const" if "*" in before else "const" in before
    return ("constexpr" in before or is_const) and texts[after] in ("=", "{") and "extern" not in before


def _generated_kernels(syntax: FileSyntax) -> Iterator[str]:
    texts = syntax.texts
    for function in syntax.outline.functions:
        macro = syntax.macro_at(function.start) if "__global__" in function.declared.specifiers else None
        if macro is None or not macro.parameters:
            continue
        first = function.declared.index
        while texts[first - 1] == "##":
            first -= 2
        for use in syntax.tokens.find_within(macro.name, syntax.tokens.code):
            given = ("".join(texts[run.start : run.stop]) for run in syntax.brackets.arguments(use + 1) or [])
            values = dict(zip(macro.parameters, given, strict=False))
            yield "".join(
                values.get(piece, piece) for piece in texts[first : function.declared.index + 1 : 2]
            )


def _launched(syntax: FileSyntax, launch: Launch) -> str:
    name = launched_name(syntax, launch.kernel)
    return "" if name is None or syntax.texts[name - 1] == "##" else syntax.texts[name]


def _owners(syntax: FileSyntax, index: int) -> list[str]:
    function, macro = syntax.function_at(index), syntax.macro_at(index)
    return ([function.declared.name] if function else []) + ([macro.name] if macro else [])
