"""Follow docs/migrating.md and then docs/reruns.md word for word, with the real git, pre-commit and hipcc."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.toolchains import require
from tests.translating import make_tree

CHECKOUT = Path(__file__).parents[2]
PROJECT = {
    ".gitignore": "scale\n",
    "Makefile": b"scale: $(wildcard src/*.cu)\n\tnvcc -Iinclude $^ -o $@\n",
    "third_party/unused.cu": "#include <npp.h>\n",
    "include/scale.cuh": """
        #pragma once
        constexpr int BLOCK = 64;
        float last_scaled(int count);
        """,
    "src/main.cu": """
        #include <cstdio>
        #include "scale.cuh"
        constexpr int COUNT = 256;
        int main() { std::printf("Scaled: %g\\n", last_scaled(COUNT)); }
        """,
    "src/scale.cu": """
        #include "scale.cuh"

        __global__ void scale(float *data) {
          if (!__isGlobal(data)) return;
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          data[i] = 2.0f * i;
        }

        float last_scaled(int count) {
          float *data, last;
          cudaMalloc(&data, count * sizeof(float));
          scale<<<count / BLOCK, BLOCK>>>(data);
          cudaMemcpy(&last, data + count - 1, sizeof last, cudaMemcpyDeviceToHost);
          cudaFree(data);
          return last;
        }
        """,
}


def hook_configuration():
    """Our hooks, from this environment: tests/test_packaging.py has pre-commit install them."""
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    return json.dumps(
        {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"} for hook in hooks]}]}
    )


def follow(page, environment):
    """Write each file that a page shows and run each command. `...` in what a command prints stands for any text."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (CHECKOUT / "docs" / page).read_text(), re.DOTALL)
    for language, block in blocks:
        if language == "toml":
            Path(block.split()[1]).write_text(block)
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, *shown = step.splitlines()
            done = subprocess.run(["bash", "-c", command], env=environment, capture_output=True, text=True)
            said = done.stdout + done.stderr
            should_fail = "error[" in step or "commit again" in step
            assert done.returncode == should_fail, f"{command}\n{said}"
            for line in shown:
                assert re.search(f"(?m)^{'.*'.join(map(re.escape, line.split('...')))}$", said), said


def test_the_migration_and_what_follows_it(here, git):
    require("hipcc")
    require("make")
    make_tree(here, PROJECT | {".pre-commit-config.yaml": hook_configuration()})
    git("config", "user.name", "Test")
    git("config", "user.email", "test@example.com")
    git("add", ".")
    git("commit", "-m", "Start")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(here.with_name("hooks")),
    }
    follow("migrating.md", environment)
    follow("reruns.md", environment)
    port = (here / "port/src/scaling.hip").read_text()
    assert ("__isGlobal" in port, "(void)hipFree((void *)data);" in port) == (False, True)
    assert "BLOCK = 128" in (here / "port/include/scale.cuh").read_text()
    assert git("status", "--porcelain") == ""
