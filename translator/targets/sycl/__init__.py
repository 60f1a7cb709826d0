"""CUDA to SYCL 2020."""

from pathlib import Path

from translator.rewrite.building import HOST_INTEGERS_WRAP, BuildFacts
from translator.rewrite.target import ImportedPasses, Target
from translator.syntax.conditions import UNDEFINED
from translator.targets import portable

TARGET = Target(
    name="sycl",
    title="SYCL",
    platform="SYCL",
    suffix=".cpp",
    prelude=portable.RUNTIME,
    rules_folders=(Path(__file__).parent / "rules", portable.RULES, portable.BUNDLED_RULES),
    passes=ImportedPasses(f"{__name__}.rewriting:PASSES"),
    macros={"__HIPCC__": UNDEFINED, "__CUDACC_RTC__": UNDEFINED},
    build=BuildFacts(
        needed_flags=(
            "-fsycl",
            "-fp-model=precise",
            "-foffload-fp32-prec-div",
            "-foffload-fp32-prec-sqrt",
            "-fno-strict-aliasing",
            "-fno-sycl-id-queries-fit-in-int",
            *HOST_INTEGERS_WRAP,
        ),
        choice_of_gpus="Choose devices with SYCL_TARGETS.",
        flags={
            "--use_fast_math": "-DUNCUDA_FAST_MATH",
            "--fmad=false": "-ffp-contract=off",
            "--x=cu": "-x c++",
        },
        libraries=portable.LIBRARIES,
        torch_device="XPU",
    ),
    toolchain_class=f"{__name__}.toolchain:Sycl",
)
