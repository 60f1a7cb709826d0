"""Text of the host's that CUDA shows before that of a kernel which was launched earlier."""

import pytest

import translator
from tests.translating import found

KERNELS = '#include <cstdio>\n__global__ void loud() { printf("a"); }\n__global__ void quiet() {}\n'


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        ('loud<<<1, 1>>>(); cudaGetLastError(); puts("b"); cudaDeviceSynchronize();', True),
        ('loud<<<1, 1>>>(); cudaDeviceSynchronize(); puts("b");', False),
        ('loud<<<1, 1>>>(); if (cudaGetLastError()) puts("failed");', False),
        ('loud<<<1, 1>>>(); fprintf(stdout, "%d", cudaGetLastError());', True),
        ('if (rand()) loud<<<1, 1>>>(); else cudaDeviceSynchronize(); puts("b");', True),
        ('loud<<<1, 1>>>(); puts(cudaDeviceSynchronize() ? "FAIL" : "PASS");', False),
        ('if (rand()) loud<<<1, 1>>>(); else puts("b");', False),
        ('switch (rand()) { case 0: loud<<<1, 1>>>(); break; default: puts("b"); }', False),
        ('auto wait = [] { cudaDeviceSynchronize(); }; loud<<<1, 1>>>(); wait(); puts("b");', False),
        ('\n#ifdef A\nloud<<<1, 1>>>();\n#else\nputs("b");\n#endif\n', False),
        ('quiet<<<1, 1>>>(); puts("b");', False),
    ],
)
@pytest.mark.parametrize("target", ["hip", "sycl"])
def test_it_is_reported_only_before_the_next_wait(target, body, is_reported):
    result = translator.translate(KERNELS + f"int main() {{ {body} }}", target)
    assert found(result) == [("UC201", 4)] * is_reported
