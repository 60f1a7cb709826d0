"""What a file's launches, thread indices and device variables tell the targets that must know whole kernels."""

from collections.abc import Iterator
from typing import NamedTuple

from translator.cuda.intrinsics import Op, names_of
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.file import FileSyntax
from translator.syntax.launches import Launch

ROW_INDICES = names_of(Op.THREAD_INDEX, Op.BLOCK_SIZE)
"""The variables whose y and z change when a block is launched as one row."""
BLOCK_GROUPS = frozenset({"thread_block", "this_thread_block"})
"""The cooperative groups whose `sync` is a barrier of the block."""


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
    rows = (index for index in syntax.tokens.find(*ROW_INDICES) if syntax.expressions.member_of(index) != "x")
    opening = (syntax.macro_at(launch.opener) for launch in syntax.launches if not launch.kernel)
    return DeviceFacts(
        frozenset(_launched(syntax, launch) for launch in syntax.launches),
        frozenset(macro.name for macro in opening if macro),
        frozenset(_generated_kernels(syntax)),
        frozenset(name for index in rows for name in _owners(syntax, index)),
        frozenset(
            texts[one.name]
            for function, declaration in syntax.memory_declarations
            for one in declaration.declarators
            if function is None and is_constant(declaration, one)
        ),
    )


def launched_name(syntax: FileSyntax, kernel: range) -> int | None:
    """Return the last word of `ns::kernel<T>`; None for an expression that is no name."""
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


def is_constant(declaration: Declaration, declarator: Declarator) -> bool:
    """Return whether a variable is `const` and has its value here."""
    return (
        declarator.is_const and declarator.initialized_by in ("=", "{") and "extern" not in declaration.words
    )


def _generated_kernels(syntax: FileSyntax) -> Iterator[str]:
    texts = syntax.texts
    for function in syntax.outline.functions:
        macro = syntax.macro_at(function.start) if "__global__" in function.declared.specifiers else None
        if macro is None or not macro.parameters:
            continue
        pieces = [texts[at] for at in syntax.expressions.pasted_pieces(function.declared.index)]
        for use in syntax.tokens.find_within(macro.name, syntax.tokens.code):
            given = ("".join(texts[run.start : run.stop]) for run in syntax.brackets.arguments(use + 1) or [])
            values = dict(zip(macro.parameters, given, strict=False))
            yield "".join(values.get(piece, piece) for piece in pieces)


def _launched(syntax: FileSyntax, launch: Launch) -> str:
    name = launched_name(syntax, launch.kernel)
    return "" if name is None or syntax.expressions.is_pasted(name) else syntax.texts[name]


def _owners(syntax: FileSyntax, index: int) -> list[str]:
    function, macro = syntax.function_at(index), syntax.macro_at(index)
    return ([function.declared.name] if function else []) + ([macro.name] if macro else [])
