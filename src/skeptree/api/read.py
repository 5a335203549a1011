"""What the model will see."""

import asyncio
from pathlib import Path

from skeptree.paper import Paper
from skeptree.readers import read_paper


def read(paper: str | Path, *supplements: str | Path) -> Paper:
    """Reads a file, a LaTeX folder or an arXiv id, with supplements as appendices. Calls no model.

    Raises `InputError` if a file cannot be used.
    """
    return read_paper(paper, supplements)


async def read_async(paper: str | Path, *supplements: str | Path) -> Paper:
    """`read`, off the event loop."""
    return await asyncio.to_thread(read_paper, paper, supplements)
