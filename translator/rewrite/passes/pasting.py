"""CUDA names that a macro glues together, as in `cublas##type##gemm`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from translator.analysis.facts import is_other_vendors
from translator.analysis.view import View
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.macros import expansions_of, macro_use
from translator.rewrite.passes.names import apply_first_rule, rule_findings
from translator.rewrite.uses import Use
from translator.rules.model import Action, Rule
from translator.rules.table import RuleTable
from translator.source.codes import Code
from translator.syntax.directives import Macro
from translator.syntax.macros import Word

_SHORTEST_TELLING_PIECE = 2
_UNKNOWN = re.compile(r"cuda[A-Z]")
_PASTE = frozenset({"##"})


def rewrite_pasted_names(context: Context) -> Iterator[Change]:
    """`#define GEMM(t) cublas##t##gemm` becomes `#define GEMM(t) hipblas##t##gemm`, or is reported."""
    done = 0
    for index in context.tokens.find("##"):
        if index > done and (macro := context.syntax.macro_at(index)):
            pieces = context.expressions.pasted_pieces(index - 1)
            done = pieces[-1]
            yield from _rewrite(context, macro, pieces)
    yield from _rewrite_uses(context)


def _rewrite_uses(context: Context) -> Iterator[Change]:
    """Translate `JOIN(VENDOR, Free)` as the name that it gives, and report a use that pastes one among other code."""
    view = context.view
    if not view.has_macro_with(_PASTE):
        return
    pasting = {word for word in context.tokens.words & view.macro_names if "##" in view.expand([word])}
    harmless = set[tuple[str, ...]]()
    for index in filter(context.syntax.is_used, context.tokens.find_any(pasting)):
        run = macro_use(context, index)
        if (written := tuple(context.texts[run.start : run.stop])) in harmless:
            continue
        expansions = expansions_of(view, written)
        pasted = (word for words in expansions for word in words if word.pasted_by)
        if not (names := {word.text for word in pasted if _is_left(context, word)}):
            harmless.add(written)
            continue
        name, edits = min(names), []
        results = {" ".join(word.text for word in words) for words in expansions}
        rules = tuple(rule for rule in _rules_for(context, name) if not rule.is_namespace)
        if all(result == name or is_other_vendors(result) for result in results):
            edits = list(apply_first_rule(context, Use(name, index, run[-1], rules)))
        if edits:
            yield from edits
        elif rules and rules[-1].action is Action.REFUSE and rules[-1].advice:
            yield context.finding(index, rules[-1].advice.code, rules[-1].advice.about(name))
        elif not rules:
            message = (
                f"this macro pastes together {name}, which has no rule. If it is CUDA's, port it by hand."
            )
            yield context.finding(index, Code.MAYBE_CUDA, message)
        else:
            message = f"this macro pastes together the CUDA name {name}. Pass whole names to the macro."
            yield context.finding(index, Code.PASTED_NAME, message)


def _rules_for(context: Context, name: str) -> list[Rule]:
    """Return the rules that change or refuse a name on the host, unless it is the user's."""
    rules = [rule for rule in context.rules[name] if context.job.enables(rule)]
    changes = rules and rules[0].action is not Action.KEEP and "device" not in rules[0].where
    return rules if changes and not context.view.is_declared_by_user(name) else []


def _is_left(context: Context, word: Word) -> bool:
    """Return whether a word is a pasted name of CUDA's that the rewrite of the macro's definition does not cover."""
    if word.pasted_by is None:
        return False
    if not (rules := _rules_for(context, word.text)):
        is_unknown = word.text not in context.rules and context.rules.claimant(word.text)
        return (
            bool(is_unknown)
            and word.text not in context.job.project.words
            and _UNKNOWN.match(word.text) is not None
        )
    definition, pieces = word.pasted_by
    spelled = _names_it_can_spell(context, context.job.project.view(definition.path), list(pieces))
    is_lone = len(definition.body or ()) == 2 * len(pieces) - 1
    return rules[0] not in spelled or (is_lone and _common_pieces(spelled) is None)


def _rewrite(context: Context, macro: Macro, pieces: range) -> Iterator[Change]:
    words = [None if context.texts[at] in (macro.parameters or ()) else context.texts[at] for at in pieces]
    if not (spelled := _names_it_can_spell(context, context.view, words)):
        return
    example = min(spelled, key=lambda rule: rule.subject)
    if (new := _common_pieces(spelled)) is not None:
        fixed = [at for at, word in zip(pieces, words, strict=True) if word is not None]
        for at, text in zip(fixed, new, strict=True):
            yield context.replace(at, at, text, needs=example.needs)
        yield from rule_findings(context, example, example.subject, context.tokens.starts[pieces.start])
    elif range(pieces.start, pieces[-1] + 1) != macro.body:  # Or else each use is translated as a name.
        message = (
            f"this macro pastes together CUDA names such as {example.subject}, whose translations follow no "
            "single pattern. Pass whole names to the macro."
        )
        yield context.finding(pieces.start, Code.PASTED_NAME, message)


def _common_pieces(spelled: dict[Rule, list[str | None]]) -> tuple[str, ...] | None:
    """Return the one change to a macro's fixed pieces that turns each name into its new one, if there is such."""
    outcomes = {_new_pieces(rule, filled) for rule, filled in spelled.items()}
    return outcomes.pop() if len(outcomes) == 1 else None


def _names_it_can_spell(
    context: Context, view: View, words: list[str | None]
) -> dict[Rule, list[str | None]]:
    """Return each CUDA name that the pieces make with words of the project; None marks a fixed piece."""
    if sum(len(word.strip("_")) for word in words if word) < _SHORTEST_TELLING_PIECE:
        return {}
    return {
        rules[0]: filled
        for name, filled in _fitting_names(context.rules, tuple(words))
        if all(view.is_passed_to_macro(word) for word in filled if word)
        and (rules := _rules_for(context, name))
    }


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
