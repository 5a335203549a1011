"""The command line: a file to a command. They parse, call the API and display."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from skeptree.errors import SkeptreeError

COMMANDS = ("review", "check", "lint", "read", "export", "ask", "recheck", "serve", "batch", "eval")


def build() -> typer.Typer:
    # Plain help, since rich's takes longer to import than all the rest; and no locals, which hold keys.
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_top)
    for name in COMMANDS:
        command = import_module(f"skeptree.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    try:
        build()(prog_name="skeptree")
    except SkeptreeError as error:
        from skeptree.render.escape import printable

        print(f"skeptree: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_code)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("skeptree"))
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Review a scientific paper before its reviewers do."""
