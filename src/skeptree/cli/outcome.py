"""What the commands that write a review ask beforehand and print afterwards."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from skeptree.cli.progress import progress, spending
from skeptree.errors import ConfirmationNeeded

if TYPE_CHECKING:
    from skeptree.api.estimate import Estimate
    from skeptree.result import Review
    from skeptree.runs import Listener
    from skeptree.settings import Options

T = TypeVar("T")
_LEADING = 5


def confirmed(work: Callable[[Listener, Options], T], options: Options) -> T:
    """Runs `work` with progress. If it needs the user's agreement, asks on a terminal and starts again."""
    try:
        with progress() as on_event:
            return work(on_event, options)
    except ConfirmationNeeded as needed:
        if not sys.stdin.isatty():
            raise
        if not typer.confirm(str(needed).replace("To go on, add --yes.", "Send the paper?"), err=True):
            raise ConfirmationNeeded("Nothing was sent.") from None
    with progress() as on_event:
        return work(on_event, {**options, "yes": True})


def report(review: Review, folder: Path) -> None:
    """Prints the leading findings and where the rest are. Exits with 3 if the review has gaps."""
    from skeptree.render.escape import one_line
    from skeptree.render.outline import tally
    from skeptree.runs import RunFolder

    lines = [review.notice, ""] if review.notice else []
    lines += [review.paper.title, tally(review, RunFolder(folder).marks()), ""]
    for number, finding in enumerate(review.findings[:_LEADING], 1):
        kind = finding.severity + (", unverified" if finding.form == "question" else "")
        lines.append(f"{number}. [{kind}] {finding.claim}")
        lines += [f"\t“{_shortened(quote.quote)}” ({quote.place})" for quote in finding.evidence[:1]]
        lines += [f"\tFix: {finding.fix}", ""] if finding.fix else [""]
    retriable = any(gap.step != "reading" for gap in review.gaps)
    lines += [f"Gap in {gap.step}: {gap.reason}" for gap in review.gaps]
    lines += ["The same command tries the failed steps again.", ""] if retriable else []
    lines += [
        f"Read it all in {folder / 'report.html'} or {folder / 'review.md'}.",
        spending(review.usage) + ".",
    ]
    text = "\n".join("   " * line.startswith("\t") + one_line(line) for line in [*lines, review.disclaimer])
    typer.echo(text.encode(sys.stdout.encoding or "utf-8", "replace"))
    if review.gaps:
        raise typer.Exit(3)


def report_estimate(estimate: Estimate) -> None:
    if estimate.notice:
        print(estimate.notice)
    print(
        f"{estimate.method} at {estimate.effort} effort on {estimate.model}: about {spending(estimate.usage)}."
    )
    if estimate.usage.cost_usd is None:
        print("The model's price is not known. Give --price IN,OUT for a cost.")
    print(
        f"The paper would go to {', '.join(estimate.destinations)}."
        if estimate.destinations
        else "The paper would stay on this machine."
    )
    print("This is an estimate, and a model's reasoning tokens are extra. No call was made.")


def _shortened(quote: str) -> str:
    return quote if len(quote) <= 200 else quote[:200].rsplit(" ", 1)[0] + " …"
