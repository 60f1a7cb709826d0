"""A sample of scripts/mutation_test.py."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "mutation_test.py"


def test_a_wrong_edit_of_each_kind_is_caught(programs):
    command = [sys.executable, SCRIPT, "--count", "7", "histogram", "stream-pipeline"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    kinds = {line.split(": ")[1].partition(", ")[2] for line in done.stdout.splitlines() if "«" in line}
    assert kinds == {"operator", "index", "constant", "barrier", "atomic", "wait", "memset"}
