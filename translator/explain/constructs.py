"""The parts of the language that passes translate, and no rule shows. An example is translated instead."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from textwrap import indent

from translator.pipeline.translation import translate_sources
from translator.rewrite.settings import Settings
from translator.rewrite.support import is_support_header
from translator.rewrite.target import Target
from translator.source.file import SourceFile


@cache
def constructs() -> Mapping[str, str]:
    """Name -> CUDA that uses it."""
    examples = tomllib.loads((Path(__file__).parent / "constructs.toml").read_text(encoding="utf-8"))
    return {name: example["code"] for example in examples["example"] for name in example["names"]}


def construct_lines(name: str, targets: Sequence[Target]) -> Iterator[str]:
    source = SourceFile("example.cu", constructs()[name])
    yield from (f"{name} (the CUDA language)", "", indent(source.text.rstrip("\n"), "    "))
    for target in targets:
        result = translate_sources([source], target, Settings())
        for path, text in result.files.items():
            if not is_support_header(path):
                yield from ("", f"  {target.name}, {path}:", "", indent(text.strip("\n"), "    "))
        yield from (f"    {found}" for found in result.diagnostics)
