"""The `uncuda` command: registers the subcommands and turns our exceptions into exit statuses."""

import gc
import sys

import typer

from translator.cli import doctor, run, translate, verify
from translator.errors import UncudaError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _root() -> None:
    """Translate CUDA source, and prove the result by running it."""


app.command()(translate.translate)
app.command()(verify.verify)
app.command()(run.run)
app.command()(doctor.doctor)


def main() -> None:
    gc.set_threshold(200_000)  # A translation makes millions of small objects and hardly any cycles.
    try:
        app()
    except UncudaError as error:
        print(f"uncuda: error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
