"""`skeptree ask`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import model_options
from skeptree.cli.outcome import confirmed

if TYPE_CHECKING:
    from skeptree.result import Exchange
    from skeptree.settings import Options


@model_options
def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that Skeptree wrote.")],
    question: Annotated[str, typer.Argument(help="A question, or an objection to the finding.")],
    finding: Annotated[
        str | None,
        typer.Option(metavar="ID", help="A finding's id or number, or a dismissed concern's id."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the exchange as JSON.")] = False,
    *,
    options: "Options",
) -> None:
    """Ask about the paper or a finding. An objection that the text bears out changes the finding."""
    from skeptree.api.ask import ask

    exchange = confirmed(
        lambda on_event, chosen: ask(folder, question, finding=finding, on_event=on_event, **chosen), options
    )
    if as_json:
        typer.echo(exchange.model_dump_json(ensure_ascii=True))
    else:
        typer.echo(_shown(exchange).encode(sys.stdout.encoding or "utf-8", "replace"))


def _shown(exchange: "Exchange") -> str:
    from skeptree.render.escape import one_line, printable
    from skeptree.render.wording import OUTCOMES

    quotes = [f"  “{one_line(quote.quote)}” ({one_line(quote.place)})" for quote in exchange.evidence]
    outcome = OUTCOMES.get(exchange.outcome, "The finding is unchanged." if exchange.finding else "")
    written_by = (
        f"Written by a language model ({exchange.model}). It can be wrong, and is not an official review."
    )
    parts = [exchange.answer, *(quotes or ["No passage of the paper was cited."]), outcome, written_by]
    return printable("\n\n".join(filter(None, parts)))
