"""Finds a quote again in another draft, where its passage, page and lines may all have moved."""

import re
from collections.abc import Iterable

from skeptree.paper import Paper
from skeptree.result.evidence import Evidence


def find_again(evidence: Evidence, paper: Paper) -> Evidence | None:
    """The same words in this paper, however they are wrapped; None if it does not hold them."""
    words = evidence.quote.split()
    if not words:
        return None
    pattern = re.compile(r"\s+".join(map(re.escape, words)))
    longest = max(words, key=len)
    matches = [
        Evidence.cut(paper, passage, *match.span())
        for passage in paper.passages
        if longest in passage.text
        for match in pattern.finditer(passage.text)
    ]
    return max(
        matches,
        key=lambda e: (
            e.section == evidence.section,
            e.passage == evidence.passage,
            e.start == evidence.start,
        ),
        default=None,
    )


def still_there(evidence: Iterable[Evidence], paper: Paper) -> list[Evidence]:
    return [found for quote in evidence if (found := find_again(quote, paper))]
