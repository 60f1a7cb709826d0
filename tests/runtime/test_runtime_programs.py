"""The runtime that whole applications use: graphs, pools, the driver API, and the target's own queues."""

from pathlib import Path

import translator
from tests.opencl.running import build, run
from tests.sycl.running import run_sycl
from tests.translating import make_tree

PROGRAMS = Path(__file__).with_name("programs")
NATIVE = (
    "2020204\n1 1\n",
    "uncuda: a stream needs an in-order queue.\n"
    "uncuda: the runtime has already started with another context or device than this queue's.\n",
)


def on_sycl(source, out):
    result = translator.translate_tree(source, "sycl", out)
    assert result.ok, [str(found) for found in result.diagnostics]
    return run_sycl(out, result.units)


def outcome(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout, done.stderr


def alone(name, root):
    return make_tree(root / "src", {name: (PROGRAMS / name).read_bytes()})


def test_an_application_on_sycl(tmp_path):
    assert outcome(on_sycl(alone("application.cu", tmp_path), tmp_path / "out")) == ("PASS\n", "")


def test_an_application_on_opencl(tmp_path):
    program = build(alone("application.cu", tmp_path), tmp_path / "out")
    assert outcome(run(program)) == ("PASS\n", "")
    assert outcome(run(program, UNCUDA_OPENCL_BUFFERS="1")) == ("PASS\n", "")


def test_sycl_of_your_own_shares_a_queue_with_the_runtime(tmp_path):
    assert outcome(on_sycl(alone("native_sycl.cpp", tmp_path), tmp_path / "out")) == NATIVE


def test_opencl_of_your_own_shares_a_queue_with_the_runtime(tmp_path):
    program = build(alone("native_opencl.cpp", tmp_path), tmp_path / "out")
    assert outcome(run(program)) == NATIVE
    assert outcome(run(program, UNCUDA_OPENCL_BUFFERS="1")) == NATIVE
