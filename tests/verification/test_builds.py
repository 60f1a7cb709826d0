"""`verify` and `run` build a program as its project does."""

import json
import subprocess
import sys

import pytest

from translator import verify

FILES = {
    "src/main.cu": """#include <concepts>
        #include <cstdio>
        #include "factor.h"
        int offset();
        template <std::integral T> __global__ void scale(T *out) { *out = FACTOR * SIZE; }
        int main() {
            int *out;
            cudaMallocManaged(&out, 4);
            scale<<<1, 1>>>(out);
            cudaDeviceSynchronize();
            printf("%d\\n", *out + offset());
        }""",
    "src/offset.cpp": "int offset() { return 1; }",
    "old/main.cu": "int offset() { return 2; }\nint main() { broken }",
    "headers/factor.h": "#define FACTOR 6",
}
FLAGS = "-std=c++20 -DSIZE=7 -Iheaders"
COMMANDS = [
    {"directory": ".", "file": name, "command": f"nvcc {FLAGS} -c {name}"} for name in FILES if "src/" in name
]
BUILDS = {
    "Makefile": f"main: src/main.cu src/offset.cpp\n\tnvcc {FLAGS} $^ -o main\n",
    "CMakeLists.txt": """project(p CXX CUDA)
        set(CMAKE_CUDA_STANDARD 20)
        add_executable(main src/main.cu src/offset.cpp)
        target_include_directories(main PRIVATE headers)
        target_compile_definitions(main PRIVATE SIZE=7)""",
    "compile_commands.json": json.dumps(COMMANDS),
}


@pytest.mark.parametrize("build", BUILDS)
def test_the_standard_macros_folders_and_sources_come_from_the_build(programs, tmp_path, build):
    for name, text in {**FILES, build: BUILDS[build]}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    database = tmp_path if build.endswith("json") else None
    verdict = verify(tmp_path, "hip", vendor_compiler=False, compile_commands=database)
    assert verdict.ok, verdict.detail
    assert "Left out, since the build does not compile them: old/main.cu." in verdict.notes
    run = [sys.executable, "-c", "from translator.cli.app import main; main()", "run", tmp_path]
    run += ["-p", tmp_path] * bool(database)
    assert subprocess.check_output(run) == b"43\n"
    assert subprocess.check_output([*run, "-DSIZE=2"]) == b"13\n"
