"""Launches and runtime calls from device code, which only CUDA has."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code


def report_device_side_calls(context: Context) -> Iterator[Change]:
    def is_device_only(index: int) -> bool:
        return context.names.runs_on_device(index) and not context.names.may_run_on_host(index)

    for launch in context.syntax.launches:
        if is_device_only(launch.opener):
            message = (
                "a kernel is launched from device code, which only CUDA can do. Launch it from the host."
            )
            yield context.finding(launch.kernel.start, Code.DEVICE_SIDE_LAUNCH, message)
    for use in context.uses:
        is_runtime_call = use.name.startswith(("cuda", "cublas")) and context.expressions.is_called(use.last)
        if is_runtime_call and not use.name.startswith("cudaCreateChannel") and is_device_only(use.first):
            message = f"{use.name} is called from device code, which only CUDA can do. Call it from the host."
            yield context.finding(use.first, Code.DEVICE_SIDE_LAUNCH, message)
