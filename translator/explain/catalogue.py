"""The cause, the fix and an example of each diagnostic code."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import fill, indent

from translator.source.codes import Code

_EXAMPLES = Path(__file__).parent / "codes"
_WIDTH = 100


@dataclass(frozen=True)
class Entry:
    code: Code
    title: str
    cause: str
    fix: str
    before: str = ""
    """CUDA that raises the code. The tests translate it, and `after`."""
    after: str = ""
    target: str = "hip"
    target_version: str | None = None
    commands: str = ""
    """The example of a code that no single file shows."""

    def lines(self) -> Iterator[str]:
        yield f"{self.code.label} ({self.code.severity}): {self.title}"
        yield from ("", fill(self.cause, _WIDTH), "", fill(f"Fix: {self.fix}", _WIDTH))
        version = f" --target-version {self.target_version}" if self.target_version else ""
        examples = {
            f"With --to {self.target}{version}, this is reported:": self.before,
            "This is not:": self.after,
            "For example:": self.commands,
        }
        for heading, code in examples.items():
            if code:
                yield from ("", heading, "", indent(code.rstrip("\n"), "    "))


@cache
def catalogue() -> Mapping[str, Entry]:
    """Return each code's entry by its label, in order."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(_EXAMPLES.glob("*.toml")))
    tables = {label: table for text in texts for label, table in tomllib.loads(text).items()}
    return {code.label: Entry(code, **tables[code.label]) for code in Code}
