"""What a file's launches, thread indices and device variables tell the targets that must know whole kernels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from translator.cuda.intrinsics import Op, names_of
from translator.source.tokens import is_word
from translator.syntax.declarations import parameters
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.file import FileSyntax
from translator.syntax.launches import Launch
from translator.syntax.outline import Function

ROW_INDICES = names_of(Op.THREAD_INDEX, Op.BLOCK_SIZE)
"""The variables whose y and z change when a block is launched as one row."""
BLOCK_GROUPS = frozenset({"thread_block", "this_thread_block"})
"""The cooperative groups whose `sync` is a barrier of the block."""
GRID_GROUPS = frozenset({"grid_group", "this_grid"})
"""A barrier of the grid is one of each block too."""
_TYPE_OF = frozenset({"decltype", "typeof", "__typeof__"})
_REFERENCE_TRAIT = re.compile(r"reference|_ref_|result_of|invoke_result|tuple_element")


class PassedLambda(NamedTuple):
    receiver: str
    """The function that it is given to."""
    specifiers: frozenset[str]
    """Those of the function that defines it."""
    words: frozenset[str]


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
    owners: frozenset[str] = frozenset()
    """The classes whose own destructor or copy constructor does something."""
    in_lambdas: frozenset[str] = frozenset()
    """The tokens of the `__device__` lambdas and local classes that functions define."""
    passed_lambdas: frozenset[PassedLambda] = frozenset()
    forms_references: bool = False
    """Whether an alias, a member or a template's argument may be a reference, so that a type with no `&` may be one."""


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
        frozenset(f.declared.name for f in syntax.outline.functions if _manages_lifetime(syntax, f)),
        frozenset(_in_lambdas(syntax)),
        frozenset(_passed_lambdas(syntax)),
        _forms_references(syntax),
    )


def _forms_references(syntax: FileSyntax) -> bool:
    texts, words = syntax.texts, syntax.tokens.words
    traits = syntax.tokens.find(*filter(_REFERENCE_TRAIT.search, words))
    return (
        not words.isdisjoint(_TYPE_OF)
        or any(texts[at - 1] == "::" or syntax.expressions.template_end(at) > at for at in traits)
        or any(_hides_reference(syntax, at) for at in syntax.tokens.find_unordered("&", "&&"))
    )


def _hides_reference(syntax: FileSyntax, index: int) -> bool:
    """Return whether a `&` stands as in `Box<int &>`, `using R = int &;`, `int &member;` or a template's `T &&x`."""
    texts, after = syntax.texts, syntax.texts[index + 1]
    if after in (">", ","):
        is_cast = texts[syntax.expressions.template_start(index + 1)].endswith("_cast")
        return not is_cast and syntax.expressions.is_template_argument(index)
    if texts[index] == "&&" and texts[index + 2] in (",", ")") and (function := syntax.function_at(index)):
        return index < (function.body or function.end) and bool(syntax.template_heads(function))
    is_bare = texts[index + 2] == ";" and syntax.declarations.named_at(index + 1) is not None
    return is_bare or after in (";", "...", "")


def _in_lambdas(syntax: FileSyntax) -> Iterator[str]:
    texts, after = syntax.texts, syntax.brackets.after
    for mark in syntax.tokens.find("__device__"):
        function, end = syntax.function_at(mark), mark
        if function and function.body and function.body < mark:
            while end < function.end and texts[end] not in ("{", ";"):
                end = after(end)
            yield from texts[mark : after(end)]


def _passed_lambdas(syntax: FileSyntax) -> Iterator[PassedLambda]:
    texts, expressions = syntax.texts, syntax.expressions
    for found in syntax.lambdas:
        if (function := syntax.function_at(found.run.start)) is None:
            continue
        uses = [found.run.start]
        if named := syntax.declarations.initialized_by(found.run.start):
            later = syntax.tokens.find_within(texts[named[1].name], range(found.run.stop, function.end))
            uses += (at for at in later if not expressions.is_called(at))
        words = frozenset(texts[found.body.start : found.body.stop])
        for use in uses:
            while callee := expressions.callee_around(use):  # Outward, as through `std::move`.
                use = expressions.template_start(callee)
                yield PassedLambda(texts[use], function.declared.specifiers, words)


def _manages_lifetime(syntax: FileSyntax, function: Function) -> bool:
    if not function.is_structor or syntax.expressions.follows(function.end, "=", "default"):
        return False
    if syntax.expressions.follows(function.declared.index, "~"):
        return function.body is None or function.end > function.body + 1
    taken = parameters(syntax.brackets, function.parameters)
    return len(taken) == 1 and function.declared.name in taken[0].words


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
