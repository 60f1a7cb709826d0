"""Keep a run from taking names out of the C interface that an earlier run's files use."""

import re
from pathlib import Path

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.rewrite.c_interface import HEADER

_NAME = re.compile(r"\b(?:uncuda|UNCUDA)_\w+")


def refuse_narrowing(result: Result, out: Path) -> None:
    def names_in(path: Path) -> set[str]:
        return set(_NAME.findall(path.read_text(encoding="utf-8", errors="replace")))

    if HEADER not in result.files or not (out / HEADER).is_file():
        return
    lost = names_in(out / HEADER).difference(_NAME.findall(result.files[HEADER]))
    for path in sorted(out.rglob("*.[ch]")) if lost else ():
        if path.relative_to(out).as_posix() not in result.files and path.is_file() and lost & names_in(path):
            raise UsageError(
                f"{path} uses the C interface too, which is written for one run's files. Translate them together."
            )
