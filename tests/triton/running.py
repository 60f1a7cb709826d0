"""Run translations in Triton's interpreter, in this process, and compile them in another."""

import importlib.util
import os
import subprocess
import sys
from unittest import mock

import numpy as np

import translator
from tests.toolchains import missing
from translator.resources import TEMPLATES


def require_triton():
    if not (importlib.util.find_spec("triton") and importlib.util.find_spec("torch")):
        missing("Triton with PyTorch")


def to_triton(text, **options):
    return translator.translate(text, "triton", "kernels.cu", **options)


def translated(text, folder, **options):
    result = to_triton(text, **options)
    assert result.ok, "\n".join(map(str, result.diagnostics))
    (folder / "kernels.py").write_text(result.files["kernels.py"])
    return folder / "kernels.py"


def interpreted(path):
    """Import a translation. Triton reads the variable as it is imported, and its knob later."""
    require_triton()
    with mock.patch.dict(os.environ, TRITON_INTERPRET="1"):
        import triton

        triton.knobs.runtime.interpret = True
        specification = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(specification)
        specification.loader.exec_module(module)
    return module


def launch(launcher, grid, block, *arguments, **options):
    """Launch with NumPy's arrays, which are changed in place."""
    import torch

    tensors = [torch.from_numpy(one) if isinstance(one, np.ndarray) else one for one in arguments]
    with np.errstate(all="ignore"):
        launcher(grid, block, *tensors, **options)


def python(folder, *words, interprets=False):
    """Run Python with a cache of Triton's in a folder, and return what it prints."""
    require_triton()
    environment = os.environ | {
        "TRITON_INTERPRET": str(int(interprets)),
        "TRITON_CACHE_DIR": str(folder / "cache"),
    }
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def assert_compiles(path):
    """Compile each kernel for gfx942 and sm_90."""
    python(path.parent, "-P", TEMPLATES / "triton" / "verification" / "compile.py", path)
