"""`skeptree serve`"""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import model_options

if TYPE_CHECKING:
    from skeptree.settings import Options


@model_options
def command(
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, show_default=False, help="On 127.0.0.1. [default: any free one]"
        ),
    ] = 0,
    runs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where runs are kept. [default: your data folder]")
    ] = None,
    *,
    options: "Options",
) -> None:
    """Review papers in your browser. The model options are what its form starts from."""
    from skeptree.app import App

    app = App(runs, port, **options)
    print(app.address, flush=True)
    print(f"Open that address. Runs are kept in {app.runs}. Ctrl+C stops the app.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        app.serve()
