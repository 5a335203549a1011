"""The checks that need no model."""

import asyncio
from pathlib import Path

from skeptree.errors import InputError
from skeptree.methods.checks.lint import lint_paper, lint_skipped
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.result import Finding

__all__ = ["lint", "lint_async", "lint_skipped"]


def lint(paper: str | Path | Paper, *supplements: str | Path) -> list[Finding]:
    """Wrong p-values, broken references and leftover notes. Calls no model.

    Raises `InputError` if a file cannot be used.
    """
    if not isinstance(paper, Paper):
        return lint_paper(read_paper(paper, supplements))
    if supplements:
        raise InputError("Give supplements to `read`, along with the paper.")
    return lint_paper(paper)


async def lint_async(paper: str | Path | Paper, *supplements: str | Path) -> list[Finding]:
    """`lint`, off the event loop."""
    return await asyncio.to_thread(lint, paper, *supplements)
