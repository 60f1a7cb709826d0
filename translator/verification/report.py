"""Verdicts as text and as JSON."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from textwrap import indent
from typing import Any

from translator.verification.comparison import printable
from translator.verification.verdict import Outcome, Verdict

_IGNORED_SHOWN = 20


def verdict_text(verdict: Verdict) -> str:
    """Format a verdict, with its outcome on the last line."""
    return "\n".join([*(f"ok: {check}" for check in verdict.checks), *_particulars(verdict), verdict.outcome])


def verdict_json(verdict: Verdict) -> str:
    return json.dumps(_record(verdict), indent=2)


def table_text(verdicts: Mapping[str, Verdict]) -> str:
    """What went wrong or was let pass, program by program; then a row for each, and the totals."""
    shown = {printable(name): verdict for name, verdict in verdicts.items()}
    passes = [verdict for verdict in shown.values() if verdict.ok]
    common = (
        [note for note in passes[0].notes if all(note in other.notes for other in passes)] if passes else []
    )
    sections = []
    for name, verdict in shown.items():
        own = replace(
            verdict, notes=tuple(note for note in verdict.notes if note not in common or not verdict.ok)
        )
        if lines := [*map(str, own.diagnostics), *_particulars(own)]:
            sections.append(f"{name}:\n" + indent("\n".join(lines), "  ") + "\n")
    sections += [f"note on every pass: {note}\n" for note in common]
    width = max(len("program"), *map(len, shown))
    rows = [f"{'program':{width}}  verdict", *(f"{name:{width}}  {v.outcome}" for name, v in shown.items())]
    totals = ", ".join(f"{count} {outcome}" for outcome, count in _totals(verdicts).items() if count)
    return "\n".join([*sections, *rows, "", f"{len(shown)} in all: {totals}"])


def table_json(verdicts: Mapping[str, Verdict]) -> str:
    programs = [{"name": name, **_record(verdict)} for name, verdict in verdicts.items()]
    return json.dumps({"programs": programs, "totals": _totals(verdicts)}, indent=2)


def _particulars(verdict: Verdict) -> list[str]:
    lines = [
        f"ignored ({entry.reason}): {printable(entry.stream)}, line {entry.line}: {entry.text}"
        for entry in verdict.ignored[:_IGNORED_SHOWN]
    ]
    if (more := len(verdict.ignored) - _IGNORED_SHOWN) > 0:
        lines.append(f"ignored: {more} more, which --format json lists")
    lines += [f"note: {note}" for note in verdict.notes]
    detail = verdict.detail.encode("utf-8", "backslashreplace").decode()
    return [*lines, detail] if detail else lines


def _record(verdict: Verdict) -> dict[str, Any]:
    return {"ok": verdict.ok, **asdict(verdict)}


def _totals(verdicts: Mapping[str, Verdict]) -> dict[str, int]:
    counts = Counter(verdict.outcome for verdict in verdicts.values())
    return {outcome.value: counts[outcome] for outcome in Outcome}
