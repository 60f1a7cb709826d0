"""Launches. HIP keeps `<<<...>>>`, but only written without gaps, and only on the host."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code


def join_launch_brackets(context: Context) -> Iterator[Change]:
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


def report_device_side_calls(context: Context) -> Iterator[Change]:
    def is_device_only(index: int) -> bool:
        return context.names.runs_on_device(index) and not context.names.may_run_on_host(index)

    for launch in context.syntax.launches:
        if is_device_only(launch.opener):
            message = "a kernel is launched from device code, which HIP cannot do. Launch it from the host."
            yield context.finding(launch.kernel.start, Code.DEVICE_SIDE_LAUNCH, message)
    for use in context.uses:
        is_runtime_call = use.name.startswith(("cuda", "cublas")) and context.texts[use.last + 1] == "("
        if is_runtime_call and not use.name.startswith("cudaCreateChannel") and is_device_only(use.first):
            message = f"{use.name} is called from device code, which HIP cannot do. Call it from the host."
            yield context.finding(use.first, Code.DEVICE_SIDE_LAUNCH, message)
