"""Moves a concern into the new draft, so that no quote points into a paper that is no longer there."""

from typing import TypeVar

from rapidfuzz import fuzz, process

from skeptree.methods.recheck.changes import Changes, wording
from skeptree.paper import Paper
from skeptree.review import Evidence, Finding
from skeptree.review.anchors import find_again

Concern = TypeVar("Concern", bound=Finding)
_REWORDED = 70  # how alike a sentence must be, out of 100, to count as the new wording of a quote


class Carrier:
    def __init__(self, paper: Paper, changes: Changes) -> None:
        self._paper = paper
        self._unchanged = {wording(sentence.text): sentence for sentence in paper.sentences.values()}
        self._added = {wording(sentence.text): sentence for sentence in changes.added}

    def carried(self, concern: Concern) -> Concern:
        """Its own quotes follow a rewording. Those in its record were said of exact words, and do not."""
        absence = concern.absence and concern.absence.model_copy(
            update={"closest": self.kept(concern.absence.closest)}
        )
        return concern.model_copy(
            update={
                "evidence": distinct([new for old in concern.evidence if (new := self._followed(old))]),
                "absence": absence,
                "trail": [
                    turn.model_copy(update={"evidence": self.kept(turn.evidence)}) for turn in concern.trail
                ],
                "merged": [self.carried(other) for other in concern.merged],
            }
        )

    def kept(self, evidence: list[Evidence]) -> list[Evidence]:
        return [new for old in evidence if (new := self._same(old))]

    def _same(self, quote: Evidence) -> Evidence | None:
        sentence = self._unchanged.get(wording(quote.quote))
        return find_again(quote, self._paper) or (Evidence.of(self._paper, sentence) if sentence else None)

    def _followed(self, quote: Evidence) -> Evidence | None:
        if same := self._same(quote):
            return same
        near = process.extractOne(
            wording(quote.quote), list(self._added), scorer=fuzz.ratio, score_cutoff=_REWORDED
        )
        return Evidence.of(self._paper, self._added[near[0]]) if near else None


def distinct(evidence: list[Evidence]) -> list[Evidence]:
    return list({(quote.passage, quote.start, quote.end): quote for quote in evidence}.values())
