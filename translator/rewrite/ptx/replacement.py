"""The edits that put C++ for each `asm` statement that holds PTX."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from translator.rewrite.changes import Change, Edit, Span
from translator.rewrite.context import Context
from translator.rewrite.passes.assembly import Speller
from translator.rewrite.ptx.carry import plan_carry
from translator.rewrite.ptx.forms import owning_macro, texts_by_use, uses_from_elsewhere, uses_of
from translator.rewrite.ptx.lowering import CARRY, lower
from translator.rewrite.ptx.table import table
from translator.source.codes import Code
from translator.syntax.assembly import Assembly, read_assembly
from translator.syntax.directives import Macro
from translator.syntax.keywords import ASM_KEYWORDS
from translator.syntax.ptx import PtxError, parse_ptx

_LOOKS_LIKE_PTX = re.compile(
    r"""(\w|")\.([busf](8|16|32|64)|pred|sync|gl|cta|sys|async|L[12]|aligned|arrive)\b|\b(exit|trap);"""
)
_BY_SHUFFLES = "mma.sync: it is computed with shuffles, and uses no matrix hardware. Call a BLAS library where speed matters."
_FORM = "uncuda_form"
_PUT_TOGETHER = "macros or directives put its text together"


def replace_assembly(context: Context, spell: Speller) -> Iterator[Change]:
    """Replace each `asm` statement that holds PTX with C++, or report why it has no portable form."""
    units = context.view.units
    if units and all(unit.endswith(".c") for unit in units) and not context.view.is_nvcc_code:
        return  # Assembly for some CPU, which may look like PTX.
    found = (read_assembly(context.syntax.brackets, at) for at in context.tokens.find(*ASM_KEYWORDS))
    assemblies, by_macro = [], defaultdict[Macro, dict[Assembly, list[str | None]]](dict)
    for one in (one for one in found if one and context.syntax.is_code(one.first)):
        texts: list[str | None] = [one.text] if one.text is not None else texts_by_use(context, one)
        if not _is_ptx(context, one, texts):
            continue
        if macro := owning_macro(context, one):
            by_macro[macro][one] = texts
        else:
            assemblies.append(replace(one, text=texts[0]))
    for macro, owned in by_macro.items():
        yield from _replace_by_use(context, macro, owned, spell)
    for index, expansion in uses_from_elsewhere(context):
        if _LOOKS_LIKE_PTX.search(expansion) or not context.names.may_run_on_host(index):
            yield _refusal(context, index, "a macro of another file puts its text together")
    carry = plan_carry(context, {assembly.first: assembly.text or "" for assembly in assemblies})
    for function in carry.functions:
        yield context.insert_after(function.body or function.end, f" bool {CARRY} = false;")
    for index in carry.unset:
        yield _refusal(context, index, "it reads a carry that is set outside this function")
    for assembly in (assembly for assembly in assemblies if assembly.first not in carry.unset):
        try:
            statements, needs = _respelled(_statements(context, assembly), spell)
        except PtxError as error:
            yield _refusal(context, assembly.first, str(error))
            continue
        if assembly.first not in carry.sharing and any(CARRY in statement for statement in statements):
            statements.insert(0, f"bool {CARRY} = false")
        yield _edit(context, assembly, statements, needs)
        if "mma.sync" in (assembly.text or ""):
            yield context.finding(assembly.first, Code.SLOWER, _BY_SHUFFLES, once=True)


def _replace_by_use(
    context: Context, macro: Macro, owned: Mapping[Assembly, list[str | None]], spell: Speller
) -> list[Change]:
    """Give a macro whose parameters spell its PTX one branch for each text, and each use the number of its branch.

    `#define OP(op) asm(#op ...)` and `OP(min)` become `#define OP(uncuda_form, op) ...` and `OP(0, min)`.
    """
    rows = list(zip(*owned.values(), strict=True))
    forms, changes = list(dict.fromkeys(rows)), list[Change]()
    for position, assembly in enumerate(owned):
        branches, needs = [], tuple[str, ...]()
        try:
            if not forms or len(context.view.definitions(macro.name)) > 1:
                raise PtxError(_PUT_TOGETHER)
            for number, form in enumerate(forms):
                statements, more = _respelled(
                    _statements(context, replace(assembly, text=form[position])), spell
                )
                if any(CARRY in statement for statement in statements):
                    raise PtxError("a macro's arguments choose an instruction that has a carry")
                branches.append(f"if ({_FORM} == {number}) {{ {'; '.join(statements)}; }}")
                needs += more
        except PtxError as error:
            return [_refusal(context, assembly.first, str(error))]
        changes.append(_edit(context, assembly, branches, needs))
    numbers = zip(uses_of(context, macro), map(forms.index, rows), strict=True)
    for name, first in [(macro.directive.operand.start, _FORM), *numbers]:
        changes.append(context.replace(name, name + 1, f"{macro.name}({first}, "))
    return changes


def _is_ptx(context: Context, assembly: Assembly, texts: list[str | None]) -> bool:
    """Tell PTX from the assembly of host code, and from that on the host side of a function that runs on both."""
    if assembly.text is not None and not assembly.text.strip() and not assembly.bindings:
        return False  # A barrier to the optimizer, in any assembly language.
    written = context.syntax.text(range(assembly.first, assembly.last))
    if context.names.may_run_on_host(assembly.first):
        return any(map(_LOOKS_LIKE_PTX.search, [written, *filter(None, texts)]))
    return not re.search(r'"\s*[sv]_[a-z]\w+|"[=+]?v"', written)  # AMD's own, in a half-ported file.


def _statements(context: Context, assembly: Assembly) -> list[str]:
    if assembly.text is None or context.syntax.is_split(assembly.first, assembly.last):
        raise PtxError(_PUT_TOGETHER)
    ptx = parse_ptx(assembly.text)
    if not ptx.instructions and not ptx.registers:
        return ['asm volatile("" ::: "memory")']
    return lower(ptx, [binding.constraint for binding in assembly.bindings])


def _respelled(statements: list[str], spell: Speller) -> tuple[list[str], tuple[str, ...]]:
    headers: list[str] = []

    def respell(match: re.Match[str]) -> str:
        if (spelling := spell(match[0])) is None:
            raise PtxError(f"the target has nothing like {match[0]}")
        headers.extend(spelling[1])
        return spelling[0]

    return [re.sub(r"\w+", respell, statement) for statement in statements], tuple(headers)


def _refusal(context: Context, index: int, reason: str) -> Change:
    return context.finding(index, Code.INLINE_PTX, f"inline PTX: {reason}. Write it in C++ instead.")


def _edit(context: Context, assembly: Assembly, statements: list[str], needs: tuple[str, ...]) -> Edit:
    code = statements[0]
    if len(statements) > 1 or code.endswith("}"):
        start = context.tokens.starts[assembly.first]
        indent = re.match(r"[ \t]*", context.source.text[context.source.line_start(start) : start])
        margin = (
            " "
            if context.syntax.directive_at(assembly.first)
            else context.source.newline + (indent[0] if indent else "")
        )
        step = "  " * (margin != " ")
        body = "".join(f"{margin}{step}{line}{'' if line.endswith('}') else ';'}" for line in statements)
        code = f"do {{{body}{margin}}} while (0)"
    parts: list[str | Span] = [
        context.span(assembly.bindings[int(piece)].expression) if position % 2 else piece
        for position, piece in enumerate(re.split(r"%(\d+)", code))
    ]
    needs += tuple(header for header, pattern in table()["headers"].items() if re.search(pattern, code))
    return context.replace(assembly.first, assembly.last, *parts, needs=needs)
