"""Launches. HIP keeps `<<<...>>>`, but only written without gaps."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context


def join_launch_brackets(context: Context) -> Iterator[Change]:
    """`k<< <1, 2>> >()` becomes `k<<<1, 2>>>()`."""
    tokens = context.tokens
    for launch in context.syntax.launches:
        for first in filter(None, (launch.opener, launch.closer)):
            if not (tokens.touch(first) and tokens.touch(first + 1)):
                gaps = (
                    context.source.text[tokens.ends[at] : tokens.starts[at + 1]] for at in (first, first + 1)
                )
                kept = "".join(gap for gap in gaps if gap.strip(" \t"))  # Comments and line breaks.
                yield context.replace(first, first + 2, context.texts[first] * 3 + kept)
        if launch.closer and context.texts[launch.closer - 1] == ">" and tokens.touch(launch.closer - 1):
            yield context.insert_before(launch.closer, " ")


def name_braced_extents(context: Context) -> Iterator[Change]:
    """`k<<<{2, 3}, n>>>()` becomes `k<<<dim3{2, 3}, n>>>()`, since clang takes no bare braces there."""
    for launch in context.syntax.launches:
        extents = context.syntax.brackets.split(launch.opener + 2, launch.closer)[:2] if launch.closer else []
        for extent in extents:
            if extent and context.texts[extent.start] == "{":
                yield context.insert_before(extent.start, "dim3")
