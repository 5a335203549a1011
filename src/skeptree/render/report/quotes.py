"""Every quote in a review, found again in the paper so that the page can point at it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel

from skeptree.paper import Paper, Passage
from skeptree.render.report.concerns import Entry
from skeptree.result import Evidence, Exchange, Rechecked, Review


@dataclass
class Quote:
    id: str
    passage: Passage
    start: int
    end: int
    findings: list[Entry] = field(default_factory=list)  # with none, it is lit only while it is visited


class Quotes:
    def __init__(self, review: Review, exchanges: list[Exchange], findings: list[Entry]) -> None:
        self._passages = {p.id: (n, p) for n, p in enumerate(review.paper.passages, 1)}
        self._by_id: dict[str, Quote] = {}
        self._by_passage: defaultdict[str, list[Quote]] = defaultdict(list)
        for entry in findings:
            for quote in filter(None, map(self.locate, entry.concern.evidence)):
                if entry not in quote.findings:
                    quote.findings.append(entry)
        for evidence in _evidence_in([review, exchanges, *reference_entries(review).values()]):
            self.locate(evidence)

    def __iter__(self) -> Iterator[Quote]:
        return iter(self._by_id.values())

    def within(self, passage: Passage) -> list[Quote]:
        return self._by_passage.get(passage.id, [])

    def locate(self, evidence: Evidence) -> Quote | None:
        """None if the words are not there, as when they come from an earlier draft."""
        number, passage = self._passages.get(evidence.passage, (0, None))
        if passage is None or not evidence.quote or evidence.quote not in passage.text:
            return None
        exact = passage.text.startswith(evidence.quote, evidence.start)
        start = evidence.start if exact else passage.text.index(evidence.quote)
        end = start + len(evidence.quote)
        quote_id = f"q{number}-{start}-{end}"
        if quote_id not in self._by_id:
            self._by_id[quote_id] = Quote(quote_id, passage, start, end)
            self._by_passage[passage.id].append(self._by_id[quote_id])
        return self._by_id[quote_id]


def reference_entries(review: Review) -> dict[str, Evidence]:
    """The entries of the reference list that were looked up, by passage."""
    checked = {check.passage for check in review.references}
    return {p.id: Evidence.cut(review.paper, p) for p in review.paper.passages if p.id in checked}


def _evidence_in(value: object) -> Iterator[Evidence]:
    if isinstance(value, Evidence):
        yield value
    elif isinstance(value, Rechecked):
        yield from value.evidence
    elif isinstance(value, list):
        for item in value:
            yield from _evidence_in(item)
    elif isinstance(value, BaseModel) and not isinstance(value, Paper):
        yield from _evidence_in([item for _, item in value])
