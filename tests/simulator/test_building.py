"""Finding a program's units, caching, refusals, and the command."""

import subprocess
import sys

import pytest

from translator import simulator
from translator.errors import ToolchainError, UsageError


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def uncuda_run(*words, cwd):
    command = [sys.executable, "-c", "from translator.cli.app import main; main()", "run", *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd)


def test_a_folder_of_cuda_cxx_and_c_with_included_sources(simulate, tmp_path):
    files = {
        "main.cu": """
            #define PART "parts/kernel.cu"
            typedef int Cell;
            #include PART
            extern "C" int from_c(void);
            int from_cxx(), from_cxx_kernel();
            int main() { show<<<1, 1>>>(from_c() + from_cxx() + from_cxx_kernel()); cudaDeviceSynchronize(); }
        """,
        "parts/kernel.cu": '#include <shared.h>\n__global__ void show(Cell x) { printf("%d\\n", twice(x)); }',
        "shared.h": "extern __device__ int factor;\n__device__ int twice(int);",
        "parts/device.cu": "__device__ int factor = 2;\n__device__ int twice(int x) { return factor * x; }",
        "plain.cpp": "struct float3 { int x; };\nint min(int, int) { return 20; }\n"
        "int from_cxx() { return min(1, 2); }",
        "kernels.cpp": "__managed__ int cell;\n__global__ void set() { cell = 300; }\n"
        "int from_cxx_kernel() { set<<<1, 1>>>(); cudaDeviceSynchronize(); return cell; }",
        "legacy.c": "int from_c(void) { int class = sizeof('a'); return class; }",
    }
    assert simulate(write(tmp_path / 'odd "name" $(x) é', files)).stdout == "648\n"


def test_two_units_each_have_their_own_device_names(simulate, tmp_path):
    unit = """
        __constant__ int base = BASE;
        __device__ __noinline__ inline int scaled() { return BASE * base; }
        static __global__ void show() { printf("%d\\n", scaled()); }
        static void run() { show<<<1, 1>>>(); cudaDeviceSynchronize(); }
    """
    files = {
        "first.cu": f"#define BASE 2{unit}void second();\nint main() {{ run(); second(); }}",
        "second.cu": f"#define BASE 3{unit}void second() {{ run(); }}",
    }
    assert simulate(write(tmp_path / "both", files)).stdout == "4\n9\n"


def test_device_output_is_in_block_order_and_appears_at_the_next_synchronisation(simulate):
    done = simulate(
        """
        __global__ void speak() { if (threadIdx.x == 1) std::printf("%d ", blockIdx.x); }
        int main() { speak<<<300, 64>>>(); printf("host "); cudaDeviceSynchronize(); printf("end"); }
    """.replace("__global__", "#include <cstdio>\n__global__")
    )
    assert done.stdout.split() == ["host", *map(str, range(300)), "end"]


def test_kernels_can_be_switched_off_and_downloads_logged(simulate, monkeypatch, tmp_path):
    source = """
        __device__ int cell;
        __global__ void set() { cell = 7; }
        int main() { int host; set<<<1, 1>>>(); cudaMemcpyFromSymbol(&host, cell, 4); return host; }
    """
    monkeypatch.setenv("UNCUDA_DOWNLOAD_LOG", str(tmp_path / "log"))
    assert [simulate(source).returncode for _ in range(2)] == [7, 7]
    monkeypatch.setenv("UNCUDA_SKIP_KERNELS", "1")
    assert simulate(source).returncode == 0
    first, second, skipped = (tmp_path / "log").read_text().splitlines()
    assert first == second != skipped


def test_a_build_is_reused_until_something_that_it_read_changes(tmp_path):
    write(
        tmp_path,
        {"main.cu": '#include "status.h"\nint main() { return STATUS; }', "status.h": "#define STATUS 3"},
    )
    first = simulator.build([tmp_path])
    built_at = first.stat().st_mtime_ns
    assert simulator.build([tmp_path]).stat().st_mtime_ns == built_at
    write(tmp_path, {"status.h": "#define STATUS 4"})
    assert subprocess.run([simulator.build([tmp_path])]).returncode == 4


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        (
            "a.cu",
            "int main() {\n cudaIpcOpenMemHandle(0, 0, 0); }",
            r"lacks cudaIpcOpenMemHandle\n(?s:.*)a.cu:2:",
        ),
        ("a.cu", "#include <cusolverDn.h>", "lacks <cusolverDn.h>"),
        ("a.hip", "#include <cuda/atomic>", "lacks <cuda/atomic>"),
        ("a.hip", "#include <hip/hiprtc.h>", "lacks <hip/hiprtc.h>"),
        ("a.hip", "__global__ void k() { __syncwarp(); }", "lacks __syncwarp"),
        ("a.hip", "int main() { cudaFree(0); }", "lacks cudaFree"),
        ("a.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>(); }", "a.cu:2: error: expected KERNEL<<<"),
        ("a.cu", "\n\n__global__ void k() {", "a.cu:3: error: this '{' is never closed"),
        pytest.param("a.cu", f"int x = {'(' * 5000}1{')' * 5000};", "nested too deeply", id="deep"),
        ("a.cu", "__global__ void k() {}", "undefined reference to .main'"),
        (
            "a.cu",
            "struct Box {\n#ifdef __CUDA_ARCH__\nfloat x;\n#else\ndouble x;\n#endif\n};",
            "a.cu:3: error: the member 'x' differs",
        ),
    ],
)
def test_what_does_not_build_is_named(simulate, name, source, message):
    with pytest.raises(simulator.BuildError, match=message):
        simulate(source, name=name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"warp_size": 48}, "32 or 64"),
        ({"warp_size": 64}, "is for HIP"),
        ({"arch": 80}, "such as 800"),
        ({"defines": ["-o x"]}, "NAME=VALUE"),
    ],
)
def test_bad_options(simulate, options, message):
    with pytest.raises(UsageError, match=message):
        simulate("int main() {}", **options)


def test_without_a_compiler(simulate, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert simulator.find_compiler() is None
    with pytest.raises(ToolchainError, match="install g"):
        simulate("int main() {}")


def test_the_command_passes_on_options_arguments_and_status(tmp_path):
    source = """
        #include <extra.h>
        __global__ void show() {
        #ifdef __CUDA_ARCH__
            printf("%d\\n", __CUDA_ARCH__ + EXTRA + GIVEN);
        #endif
        }
        int main(int count, char **words) {
            while (*++words) puts(*words);
            show<<<1, 1>>>();
            cudaDeviceSynchronize();
            return count;
        }
    """
    write(tmp_path, {"src/main.cu": source, "include/extra.h": "#define EXTRA 2"})
    options = ["-Iinclude", "-D", "GIVEN=1", "--arch", "750"]
    done = uncuda_run("src", *options, "--", "--sanitize", "a b", "--", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (4, "--sanitize\na b\n--\n753\n", "")


@pytest.mark.parametrize(
    ("words", "message"),
    [(["absent.cu"], "no such file"), (["."], "nothing to compile"), (["--", "1"], "before the --")],
)
def test_the_command_refuses_bad_input(tmp_path, words, message):
    done = uncuda_run(*words, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_thrust_without_its_extra_says_what_to_install(simulate, monkeypatch):
    monkeypatch.setattr("sys.path", [])
    with pytest.raises(simulator.BuildError, match=r"lacks <thrust/sort.h>.*pip install 'uncuda\[cccl\]'"):
        simulate("#include <thrust/sort.h>")
