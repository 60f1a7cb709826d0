"""Which printed numbers are worded as a timing. Wording alone never gets one ignored: see `clock`."""

import re

from translator.verification.numbers import is_integer

_DURATION = (
    r"(?:[mnu\u00b5\u03bc]|milli|micro|nano)?-?(?:s|secs?|seconds?)|mins?|minutes?|cycles|clocks|ticks"
)
_RATE = "|".join(
    [
        rf"(?:/|\bper )\s*(?:{_DURATION})\b",
        r"\b(?:[kmgtp]?(?:fl|i)?ops|[kmgtp]flop|[mg]lups|fps|[kmg]bps)\b",
    ]
)
_UNITS = [_DURATION, rf"(?:[a-z]+ ?){{0,3}}(?:{_RATE})", "x faster", "% (?:of )?peak"]
_LABELS = [
    r"time(?!s|[\s_-]*step)|timing|elapsed|duration|latency|\btook\b|\bclocks?\b|\bcycles\b",
    r"speed[\s-]?up|throughput|bandwidth|\bbw\b|\bperf(?:ormance)?\b",
    rf"[(\[](?:{_DURATION})[)\]]",
    _RATE,
]
# Before `=` it is the next number's name instead.
_UNIT = re.compile(rf"\s*[(\[]?\s*(?:{'|'.join(_UNITS)})\b(?!\s*=)", re.IGNORECASE)
_LABEL = re.compile("|".join(_LABELS), re.IGNORECASE)
_FIELD_SEPARATOR = re.compile(r"[,;|]")
_NEARBY = 40


def reads_as_timing(parts: list[str], position: int) -> bool:
    """Whether the number at a position of a split line has a unit of time or rate, or a label saying so."""
    before, after = parts[position - 1], parts[position + 1]
    if before.rstrip().endswith("(") and after.lstrip().startswith("%") and _UNIT.match(before[:_NEARBY]):
        return True  # A share of the total, as in "2.5 ms (40 %)".
    return bool(_UNIT.match(after[:_NEARBY]) or _LABEL.search(_label(parts, position)))


def _label(parts: list[str], position: int) -> str:
    start = position - 1
    # A count does not end a label, as in "time for 100 runs: 0.5". Long rows of counts have no label.
    while start > max(0, position - 8) and is_integer(parts[start - 1]):
        if parts[start - 2].rstrip().endswith((":", "=")):
            break
        start -= 2
    text = "".join(parts[start:position])
    if start > 0 and (unit := _UNIT.match(text[:_NEARBY])):
        text = text[unit.end() :]
    return _FIELD_SEPARATOR.split(text)[-1]
