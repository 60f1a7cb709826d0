"""CUDA to OpenCL C, and a host program over the OpenCL API."""

from collections.abc import Mapping
from pathlib import Path

from translator.rewrite.building import BuildFacts
from translator.rewrite.job import Job
from translator.rewrite.target import ImportedPasses, Target
from translator.rewrite.unit import UnitOutput
from translator.source.file import SourceFile
from translator.syntax.conditions import UNDEFINED
from translator.targets import portable


def _translate_unit(job: Job, texts: Mapping[str, SourceFile], source: SourceFile) -> UnitOutput:
    from translator.targets.opencl.step import translate_unit  # libclang and pycparser are slow to load.

    return translate_unit(job, texts, source)


def _describe_in_kernels(name: str) -> str | None:
    from translator.targets.opencl.device_names import describe

    return describe(name)


TARGET = Target(
    name="opencl",
    title="OpenCL",
    platform="OpenCL",
    suffix=".cpp",
    prelude=portable.RUNTIME,
    rules_folders=(Path(__file__).parent / "rules", portable.RULES, portable.BUNDLED_RULES),
    passes=ImportedPasses(f"{__name__}.rewriting:PASSES"),
    macros={"__CUDACC_RTC__": UNDEFINED, "__HIPCC__": UNDEFINED},
    build=BuildFacts(
        chooses_compiler=False,
        links_last="$(OPENCL_LIBS)",
        compiles_kernels=False,
        flags={"--use_fast_math": "-DUNCUDA_FAST_MATH", "--x=cu": "-x c++"},
        libraries=portable.LIBRARIES,
    ),
    toolchain_class=f"{__name__}.toolchain:OpenCl",
    unit_step=_translate_unit,
    kernel_suffix=".cl",
    describe_in_kernels=_describe_in_kernels,
)
