import os
import subprocess
import sys
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
# The checkout is installed too, so the program makes sure that it runs the wheel's copy.
PROGRAM = "import translator.cli.app as app; assert 'unpacked' in app.__file__; app.main()"


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CHECKOUT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "unpacked")

    def uncuda(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "unpacked")}
        command = [sys.executable, "-c", PROGRAM, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE, text=True
        )

    program = CHECKOUT / "corpus" / "ptx-bits"
    uncuda("translate", program, "--to", "hip", "-o", "out")
    assert uncuda("run", "out", "--warp-size", "64").stdout == (program / "expected.txt").read_text()
