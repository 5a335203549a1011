"""`skeptree export`"""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from skeptree.runs import Event


class To(StrEnum):
    html = "html"
    md = "md"
    pdf = "pdf"
    docx = "docx"
    form = "form"
    limitations = "limitations"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that Skeptree wrote.")],
    to: Annotated[
        To,
        typer.Option(
            help="pdf and docx: your own file with comments at the quotes. form: text for the venue's form. "
            "limitations: a draft section, in LaTeX or, if FILE ends in .md, Markdown."
        ),
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A file, a folder, or - to print. Default: DIR/exports/."
        ),
    ] = None,
) -> None:
    """Write a review as a file to send on or to work in. Calls no model."""
    from skeptree.api.export import export, exported

    if output == "-":
        typer.echo(exported(folder, to.value).content, nl=False)
    else:
        typer.echo(export(folder, to.value, output, on_event=_tell))


def _tell(event: "Event") -> None:
    from skeptree.render.escape import one_line
    from skeptree.runs import Note

    if isinstance(event, Note):
        typer.echo(one_line(event.text), err=True)
