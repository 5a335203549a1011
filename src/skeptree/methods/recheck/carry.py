"""Moves a concern into the new draft, so that no quote points into a paper that is no longer there."""

from typing import TypeVar

from rapidfuzz import fuzz, process

from skeptree.methods.recheck.changes import Changes, wording
from skeptree.paper import Paper
from skeptree.result import Evidence, Finding
from skeptree.result.anchors import find_again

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
                "question": None,  # the tree stays with the earlier run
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


def with_supplements_of(earlier: Paper, paper: Paper) -> Paper:
    """A supplement that was only left off the command would look like text that was cut."""
    supplements = [document.model_copy() for document in earlier.documents[1:]]
    first = [section.title for section in earlier.sections].index(f"Supplement: {supplements[0].name}")
    kept = [passage for passage in earlier.passages if passage.document]
    ids = {passage.id: f"p{n}" for n, passage in enumerate(kept, len(paper.passages) + 1)}
    shift = len(paper.sections) - first
    passages = [p.model_copy(update={"id": ids[p.id], "section": (p.section or first) + shift}) for p in kept]
    figures = [f.model_copy(update={"caption": ids[f.caption]}) for f in earlier.figures if f.caption in ids]
    unread = [gap for gap in earlier.gaps if any(gap.startswith(f"{d.name}: ") for d in supplements)]
    return Paper(
        title=paper.title,
        sections=paper.sections + earlier.sections[first:],
        passages=paper.passages + passages,
        figures=paper.figures + figures,
        hidden_text=paper.hidden_text + [hidden for hidden in earlier.hidden_text if hidden.document],
        documents=paper.documents + supplements,
        gaps=paper.gaps + unread,
    )
