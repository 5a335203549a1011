"""`skeptree lint`"""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import PaperName

if TYPE_CHECKING:
    from skeptree.result import Finding

_QUOTES_SHOWN = 5
_QUOTE_CHARS = 300


def command(
    paper: PaperName,
    supplements: Annotated[
        list[str] | None, typer.Argument(help="Further files, read as appendices.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Find wrong p-values, broken references and leftover notes. Calls no model."""
    from skeptree.api.lint import lint, lint_skipped
    from skeptree.api.read import read
    from skeptree.render.escape import one_line

    found = read(paper, *supplements or [])
    findings, skipped = lint(found), lint_skipped(found)
    if as_json:
        result = {
            "findings": [finding.model_dump(mode="json") for finding in findings],
            "skipped": [{"step": "lint", "reason": reason} for reason in skipped],
            "gaps": [{"step": "reading", "reason": gap} for gap in found.gaps],
        }
        typer.echo(json.dumps(result, indent=1))
    else:
        lines = [*_lines(findings), *skipped, *(f"Not read: {gap}" for gap in found.gaps)]
        text = "\n".join("   " * line.startswith("\t") + one_line(line) for line in lines)
        typer.echo(text.encode(sys.stdout.encoding or "utf-8", "replace"))
    if found.gaps:
        raise typer.Exit(3)


def _lines(findings: "list[Finding]") -> Iterator[str]:
    for number, finding in enumerate(findings, 1):
        yield f"{number}. [{finding.severity}] {finding.claim}"
        for quote in finding.evidence[:_QUOTES_SHOWN]:
            yield f"\t“{quote.quote[:_QUOTE_CHARS]}{'…' * (len(quote.quote) > _QUOTE_CHARS)}” ({quote.place})"
        if len(finding.evidence) > _QUOTES_SHOWN:
            yield f"\tAnd {len(finding.evidence) - _QUOTES_SHOWN} more; --json lists them all."
        yield from (f"\tFix: {finding.fix}", "")
    yield f"{len(findings) or 'No'} finding{'s' * (len(findings) != 1)}."
