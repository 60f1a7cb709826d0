"""The `uncuda` command: registers the subcommands and turns our exceptions into exit statuses.

A command imports what it needs when it runs, because a commit hook pays for every import.
"""

import gc
import io
import sys
from copy import copy
from typing import Annotated

import typer

from translator.cli import check, cmake, doctor, explain, hipify, report, run, translate, verify
from translator.cli.options import print_version
from translator.errors import UncudaError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Start with: uncuda report src -o report.html, then: uncuda translate src --to hip -o port",
)


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Translate CUDA to HIP, SYCL, OpenCL and Triton, and prove the result by running it."""


app.command(epilog="Example: uncuda translate src include --to sycl -o port")(translate.translate)
app.command(epilog="Example: uncuda check src --to hip --format sarif")(check.check)
app.command(epilog="Example: uncuda verify src --to hip -- input.dat")(verify.verify)
app.command(epilog="Example: uncuda run src --sanitize -- input.dat")(run.run)
app.command(epilog="Example: uncuda report src -o report.html")(report.report)
app.command(epilog="Example: uncuda explain __shfl_sync UC202")(explain.explain)
app.command(
    epilog="Example: uncuda hipify -inplace -print-stats *.cu *.cuh",
    context_settings={"help_option_names": ["-h", "-help", "--help"]},
)(hipify.hipify)
app.command(epilog="Example: cmake -B build -DUncuda_DIR=$(uncuda cmake) -DUNCUDA_TARGET=hip")(cmake.cmake)
app.command()(doctor.doctor)


def _narrowed_to(names: list[str]) -> typer.Typer:
    """Return an app with only these commands, since building the others' options slows a hook."""
    asked = [one for one in app.registered_commands if getattr(one.callback, "__name__", "") in names]
    narrowed = copy(app)
    narrowed.registered_commands = asked or app.registered_commands
    return narrowed


def main() -> None:
    gc.disable()  # A translation makes millions of small objects and hardly any cycles.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _narrowed_to(sys.argv[1:2])(prog_name="uncuda")
    except UncudaError as error:
        print(f"uncuda: error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"uncuda: error: {error}", file=sys.stderr)
        sys.exit(UncudaError.exit_status)
    except MemoryError as error:
        error.__traceback__ = None  # Frees what the run held.
        print(
            "uncuda: error: out of memory: try again with -j 1, or leave folders out with --exclude",
            file=sys.stderr,
        )
        sys.exit(UncudaError.exit_status)
    finally:
        gc.freeze()  # Spares the collection at exit.
