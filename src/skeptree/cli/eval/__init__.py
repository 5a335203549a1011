"""`skeptree eval`"""

import typer

from skeptree.cli.eval import build, check, flaws, reviewers, sheets

command = typer.Typer(
    help="Compare methods against reviewers, planted flaws or labels.", no_args_is_help=True
)
command.command()(reviewers.run)
command.command()(reviewers.score)
command.command()(reviewers.write)
command.add_typer(flaws.group, name="flaws")
command.add_typer(check.group, name="check")
command.add_typer(sheets.group, name="sheets")
command.add_typer(build.group, name="build")
