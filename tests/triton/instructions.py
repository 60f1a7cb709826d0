"""Count the gfx942 instructions of each kernel in Triton modules, for blocks of 256 threads.

python -P tests/triton/instructions.py MODULE...
"""

import json
import re
import runpy
import sys
from pathlib import Path

COMPILE = Path(__file__).parents[2] / "templates" / "triton" / "verification" / "compile.py"


def counts(path):
    script = runpy.run_path(str(COMPILE))
    kernels = {name: one for name, one in vars(script["load"](path)).items() if name.endswith("_kernel")}
    built = {
        name: script["compiled"](one, (256, 1, 1), script["TARGETS"]["gfx942"])
        for name, one in kernels.items()
    }
    return {
        name: len(re.findall(r"^\t[a-z]+_\w+", one.asm["amdgcn"], re.MULTILINE))
        for name, one in built.items()
    }


if __name__ == "__main__":
    print(json.dumps(list(map(counts, sys.argv[1:]))))
