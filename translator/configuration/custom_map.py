"""hipify_torch's custom map, `{"custom_map": {"old": "new"}}`, as rules."""

import json
import re
from pathlib import Path

from translator.configuration.reading import parse_json, suggestion
from translator.errors import UsageError

_KEY = "custom_map"
_NAME = re.compile(r"(?:::)?([A-Za-z_]\w*(?:::\w+)*)(::)?")
_HEADER = re.compile(r"""(?:#\s*include\s*)?[<"]?([\w+-]*[./][\w+./-]*)[>"]?""")


def custom_map_rules(path: Path, text: str) -> str:
    document = parse_json(path, text)
    if not isinstance(document, dict) or not isinstance(document.get(_KEY), dict):
        first = next(iter(document), _KEY) if isinstance(document, dict) else _KEY
        advice = "" if first == _KEY else f" {suggestion(first, [_KEY])}"
        raise UsageError(f'{path}:{_line(text, first)}: write {{"{_KEY}": {{"old": "new"}}}}.{advice}')
    rules = []
    for old, new in document[_KEY].items():
        rule = _rule(old.strip(), new.strip()) if isinstance(new, str) else None
        if rule is None:
            raise UsageError(
                f"{path}:{_line(text, old)}: {old!r}: uncuda maps a name to text, or a header to a header. "
                "For a call, write a pattern in a .rules file."
            )
        rules.append(f"{rule}\n")
    return "".join(rules)


def _rule(old: str, new: str) -> str | None:
    if header := _HEADER.fullmatch(old):
        new_header = _HEADER.fullmatch(new)
        return f"<{header[1]}> -> <{new_header[1]}>" if new_header else None
    if not (name := _NAME.fullmatch(old)) or re.search(r"[`$\n]", new):
        return None
    if name[2]:
        return f"namespace {name[1]} -> `{new[:-2]}`" if new.endswith("::") else None
    return f"{name[1]} -> `{new}`"


def _line(text: str, key: str) -> int:
    found = re.search(rf"{re.escape(json.dumps(key, ensure_ascii=False))}\s*:", text)
    return text.count("\n", 0, found.start() if found else 0) + 1
