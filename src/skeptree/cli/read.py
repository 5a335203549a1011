"""`skeptree read`"""

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import PaperName, Supplements

if TYPE_CHECKING:
    from skeptree.paper import Paper, Passage

_HIDDEN_SHOWN = 10


def command(
    paper: PaperName,
    supplements: Supplements = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the paper as JSON, with boxes and cells.")
    ] = False,
) -> None:
    """Show the paper as the model will see it. Calls no model."""
    from skeptree.api.read import read

    found = read(paper, *supplements or [])
    text = found.model_dump_json() if as_json else _safe("\n\n".join(_pieces(found)))
    typer.echo(text.encode())  # UTF-8 whatever the console's code page
    print(_safe("\n".join(_notes(found))), file=sys.stderr)
    if found.gaps:
        raise typer.Exit(3)


def _pieces(paper: "Paper") -> Iterator[str]:
    yield f"# {paper.title}"
    shown = 0
    for passage in paper.passages:
        reached = 0 if passage.section is None else passage.section + 1
        for section in paper.sections[shown:reached]:
            yield f"{'#' * (section.level + 1)} {section.title}"
        shown = max(shown, reached)
        yield f"[{_tag(passage)}]{chr(10) if chr(10) in passage.text else ' '}{passage.text}"


def _tag(passage: "Passage") -> str:
    parts = [
        passage.id,
        passage.kind != "paragraph" and passage.kind,
        passage.page and f"page {passage.page}",
        passage.line and f"{passage.file}:{passage.line}",
        passage.unreliable and "may be garbled",
    ]
    return ", ".join(part for part in parts if part)


def _notes(paper: "Paper") -> Iterator[str]:
    words = sum(len(passage.text.split()) for passage in paper.passages)
    yield (
        f"\nWords: {words:,}. Sections: {len(paper.sections)}. Figures and tables: {len(paper.figures)}. "
        f"References: {len(paper.references)}."
    )
    hidden = sorted(paper.hidden_text, key=lambda piece: not piece.addresses_model)
    if hidden:
        yield f"Hidden text, which no model will see ({len(hidden)} in all; --json has each in full):"
    for piece in hidden[:_HIDDEN_SHOWN]:
        facts = [
            piece.how,
            piece.page and f"page {piece.page}",
            piece.addresses_model and "addresses a model",
        ]
        yield f"  {', '.join(fact for fact in facts if fact)}: {piece.text[:90]}{'…' * (len(piece.text) > 90)}"
    if any(piece.addresses_model for piece in hidden):
        yield (
            "Some hidden text addresses a language model. Venues place such text in reviewers' copies "
            "to enforce their rules on these tools."
        )
    for gap in paper.gaps:
        yield f"Not read: {gap}"


def _safe(text: str) -> str:
    """Without the control characters that would let a paper drive the terminal."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
