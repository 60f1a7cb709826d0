"""CUDA names that a macro glues together, as in `cublas##type##gemm`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.names import rule_findings
from translator.rules.model import Action, Rule
from translator.rules.table import RuleTable
from translator.source.codes import Code
from translator.syntax.directives import Macro

_SHORTEST_TELLING_PIECE = 2
_MOST_PIECES = 16
_PASTE = frozenset({"##"})


def rewrite_pasted_names(context: Context) -> Iterator[Change]:
    """`#define GEMM(t) cublas##t##gemm` becomes `#define GEMM(t) hipblas##t##gemm`, or is reported."""
    done = 0
    for index in context.tokens.find("##"):
        if index > done and (macro := context.syntax.macro_at(index)):
            pieces = context.expressions.pasted_pieces(index - 1)
            done = pieces[-1]
            yield from _rewrite(context, macro, pieces)
    yield from _names_in_pieces(context)


def _names_in_pieces(context: Context) -> Iterator[Change]:
    """Report `CONCAT(cuda, Free)`, where the macro is general and its user supplies every piece."""
    texts, view = context.texts, context.view
    if not view.has_macro_with(_PASTE):
        return
    macros = context.tokens.words & view.function_macros
    pasting = {word for word in macros if "##" in view.expand([word])}
    for index in context.tokens.find_any(pasting):
        pieces = [
            texts[run.start] for run in context.syntax.brackets.arguments(index + 1) or [] if len(run) == 1
        ]
        runs = (
            pieces[first:stop]
            for stop in range(len(pieces) + 1)
            for first in range(max(stop - _MOST_PIECES, 0), stop - 1)
        )
        for name in map("".join, runs):
            is_cudas = any(
                rule.action is not Action.KEEP and "device" not in rule.where for rule in context.rules[name]
            )
            if is_cudas and name not in context.job.project.names:
                message = f"this macro pastes together the CUDA name {name}. Pass whole names to the macro."
                yield context.finding(index, Code.PASTED_NAME, message)


def _rewrite(context: Context, macro: Macro, pieces: range) -> Iterator[Change]:
    words = [None if context.texts[at] in (macro.parameters or ()) else context.texts[at] for at in pieces]
    if sum(len(word.strip("_")) for word in words if word) < _SHORTEST_TELLING_PIECE:
        return
    spelled = dict(_names_it_can_spell(context, words))
    if not spelled:
        return
    # The macro can be rewritten if one change to its fixed pieces turns each of those names into the new one.
    outcomes = {_new_pieces(rule, filled) for rule, filled in spelled.items()}
    example = min(spelled, key=lambda rule: rule.subject)
    fixed = [at for at, word in zip(pieces, words, strict=True) if word is not None]
    if len(outcomes) == 1 and (new := outcomes.pop()) is not None and len(new) == len(fixed):
        for at, text in zip(fixed, new, strict=True):
            yield context.replace(at, at, text, needs=example.needs)
        yield from rule_findings(context, example, example.subject, context.tokens.starts[pieces.start])
    else:
        message = (
            f"this macro pastes together CUDA names such as {example.subject}, whose translations follow no "
            "single pattern. Pass whole names to the macro."
        )
        yield context.finding(pieces.start, Code.PASTED_NAME, message)


def _names_it_can_spell(context: Context, words: list[str | None]) -> Iterator[tuple[Rule, list[str | None]]]:
    """Yield each CUDA name that the pieces make with words of the project; None marks a fixed piece."""
    for name, filled in _fitting_names(context.rules, tuple(words)):
        if not all(context.view.is_passed_to_macro(word) for word in filled if word):
            continue
        rule = next(filter(context.job.enables, context.rules[name]), None)
        if (
            rule
            and rule.action is not Action.KEEP
            and "device" not in rule.where
            and name not in context.job.project.names
        ):
            yield rule, filled


@lru_cache(maxsize=1024)
def _fitting_names(rules: RuleTable, words: tuple[str | None, ...]) -> list[tuple[str, list[str | None]]]:
    pattern = "".join(r"(\w+)" if word is None else f"({re.escape(word)})" for word in words)
    holders = rules.names_with(max(filter(None, words), key=len))
    likely = (name for name in holders if name.startswith(words[0] or "") and name.endswith(words[-1] or ""))
    matches = (re.fullmatch(pattern, name) for name in likely)
    return [
        (
            match[0],
            [found if word is None else None for word, found in zip(words, match.groups(), strict=True)],
        )
        for match in matches
        if match
    ]


def _new_pieces(rule: Rule, filled: list[str | None]) -> tuple[str, ...] | None:
    pattern = "".join(r"([\w:]+)" if word is None else re.escape(word) for word in filled)
    match = re.fullmatch(pattern, rule.new_name or "")
    return match.groups() if match else None
