import json
from pathlib import Path

import pytest

from tests.translating import make_tree

RULES = """\
version 1
# Ours.
<acme_cuda.h> -> <acme_hip.h>
cudaWarmUp(a, b) -> `warm_up($b, $a)`  # The order differs.
cudaMalloc -> pool_malloc
    # It is declared there.
    needs <pool.h>
"""
SOURCE = "#include <acme_cuda.h>\nvoid f(void **p) { cudaWarmUp(1, 2); cudaMalloc(p, 4); cudaFree(*p); }\n"


@pytest.mark.parametrize(
    "data", [RULES.encode(), RULES.replace("\n", "\r\n").encode("utf-8-sig"), RULES.encode("utf-16")]
)
def test_they_come_before_the_targets_own(cli, here, data):
    make_tree(here, {"own.rules": data})
    done = cli("translate - --to hip --rules own.rules", stdin=SOURCE)
    assert done.status == 0
    assert "{ warm_up(2, 1); pool_malloc(p, 4); hipFree(*p); }" in done.out
    assert "<acme_hip.h>" in done.out and "#include <pool.h>" in done.out
    assert "pool_malloc" not in cli("translate - --to hip", stdin=SOURCE).out


def test_a_changed_rule_is_not_hidden_by_the_cache(cli, here):
    make_tree(
        here,
        {
            "src/a.cu": "int a = cudaOdd();\n",
            "uncuda.toml": 'sources = "src"\noutput = "port"\nhip.rules = "own.rules"',
        },
    )
    for name in ("first", "second"):
        make_tree(here, {"own.rules": f"cudaOdd -> {name}\n"})
        assert cli("translate").status == 0
        assert f"{name}()" in (here / "port/a.hip").read_text()


def test_a_custom_map_renames_what_the_project_declares_too(cli, here):
    names = {
        "CudaPool": "HipPool",
        "cuda_get": "hip_get",
        "acme/cuda.h": "acme/hip.h",
        "acme::cuda::": "acme::hip::",
    }
    make_tree(here, {"map.json": json.dumps({"custom_map": names})})
    text = "#include <acme/cuda.h>\nstruct CudaPool {};\nCudaPool cuda_get();\nint a = acme::cuda::size(cuda_get()); // CudaPool\n"
    done = cli("translate - --to hip --rules map.json", stdin=text)
    assert done.out.endswith(
        "struct HipPool {};\nHipPool hip_get();\nint a = acme::hip::size(hip_get()); // CudaPool\n"
    )
    assert "<acme/hip.h>" in done.out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a -> b\n\nc -> d\n  sinse 6.0", "4: this is not a rule: c -> d. Did you mean 'since'?"),
        ('unsuported "a" instead "b": c', "Did you mean 'unsupported'?"),
        ('unsupported "a" insted "b": c', "Did you mean 'instead'?"),
        ("a => b", "1: this is not a rule: a => b. Write old -> new"),
        ("# c\n  a -> b", "2: this line is indented"),
        ("\nf(size) -> `g($sise)`", "2: $sise is not one of the pattern's arguments. Did you mean 'size'?"),
        ("feature fast: x\na -> b when fsat", "2: no rule declares 'fsat'. Did you mean 'fast'?"),
        ("a -> b needs <uncuda/wrap.hpp>", "Did you mean 'uncuda/warp.hpp'?"),
        ("claims /(/", "1: this pattern is no regular expression"),
        ('macro A = big as B reads "a"', "1: the value of a macro"),
        ("version 2", "1: this is version 2"),
        ('{\n"custom_mpa": {}}', "2: write {\"custom_map\": {\"old\": \"new\"}}. Did you mean 'custom_map'?"),
        ('{"custom_map": {\n"a": "b",\n"f(x": "g"}}', "3: 'f(x': uncuda maps a name"),
        ('{"custom_map": {\n"a": "b",}}', "2: this is not JSON"),
    ],
)  # fmt: skip
def test_a_mistake_is_an_error_though_no_source_uses_the_rule(cli, here, text, message):
    make_tree(here, {"own.rules": text.encode()})
    done = cli("translate - --to hip --rules own.rules", stdin="int x;")
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("uncuda: error: own.rules:") and message in done.err, done.err


def test_verify_judges_the_translation_that_the_rules_give(cli, here, monkeypatch):
    monkeypatch.delenv("UNCUDA_CACHE")  # The usual cache holds the simulator's runtime, built.
    make_tree(here, {"uncuda.toml": 'rules = "own.rules"', "own.rules": "cudaMalloc -> no_such_function"})
    done = cli("verify --to hip --config uncuda.toml", Path(__file__).parents[2] / "corpus" / "saxpy")
    assert (done.status, "no_such_function" in done.out) == (1, True)
