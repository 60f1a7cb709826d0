"""The translator and the simulator each state CUDA's version, and must agree."""

import subprocess

import pytest

import translator
from tests.toolchains import require
from tests.translating import make_tree
from translator import simulator
from translator.cuda import version
from translator.targets import PROGRAM_TARGETS

NAMES, VALUES = ", ".join(version.MACROS), ", ".join(map(str, version.MACROS.values()))


def test_the_simulator_models_the_same_release(tmp_path):
    require("g++")
    text = f"""
        #include <cuda.h>
        int main() {{
            int runtime;
            cudaRuntimeGetVersion(&runtime);
            printf("%d, %d, %d, %d, %d, %d", {NAMES}, runtime);
        }}
    """
    program = simulator.build([make_tree(tmp_path, {"main.cu": text})])
    assert subprocess.check_output([program], text=True) == f"{VALUES}, {version.API_VERSION}"


@pytest.mark.parametrize("target", PROGRAM_TARGETS)
def test_host_code_gets_the_numbers(target):
    result = translator.translate(f"#include <cuda.h>\nint all[] = {{{NAMES}}};\n", target)
    assert result.files[result.paths["input.cu"]].splitlines()[-1] == f"int all[] = {{{VALUES}}};"


def test_libclang_gets_the_numbers():
    checks = "".join(f"static_assert({name} == {value});\n" for name, value in version.MACROS.items())
    text = f"#include <cuda.h>\n{checks}__global__ void k() {{}}\n"
    assert translator.translate(text, "opencl", kernels_only=True).diagnostics == ()
