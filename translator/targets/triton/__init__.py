"""CUDA's kernels to Triton, with launchers for PyTorch. Host code is left out."""

from collections.abc import Mapping
from pathlib import Path

from translator.rewrite.job import Job
from translator.rewrite.target import Target
from translator.rewrite.unit import UnitOutput
from translator.source.file import SourceFile
from translator.syntax.conditions import UNDEFINED
from translator.targets import portable


def _translate_unit(job: Job, texts: Mapping[str, SourceFile], source: SourceFile) -> UnitOutput:
    from translator.targets.triton.step import translate_unit  # libclang is slow to load.

    return translate_unit(job, texts, source)


def _describe_in_kernels(name: str) -> str | None:
    from translator.targets.triton.device_names import describe

    return describe(name)


TARGET = Target(
    name="triton",
    title="Triton",
    platform="Triton",
    suffix=".cu",
    prelude="",
    rules_folders=(Path(__file__).parent / "rules", portable.BUNDLED_RULES),
    passes=(),
    macros={"__CUDACC_RTC__": UNDEFINED, "__HIPCC__": UNDEFINED},
    toolchain_class=f"{__name__}.toolchain:Triton",
    unit_step=_translate_unit,
    kernel_suffix=".py",
    describe_in_kernels=_describe_in_kernels,
    has_host_code=False,
)
