"""At which stage a method lost the gold comments that its top ten miss."""

from collections.abc import Awaitable, Callable, Iterator, Sequence

from skeptree.evaluation.catalogue import TOP
from skeptree.evaluation.metrics.matching import Pair
from skeptree.evaluation.results import Lost, Stage
from skeptree.result import Review

Matcher = Callable[[Sequence[str], Sequence[str]], Awaitable[set[Pair]]]


async def trace_losses(match: Matcher, review: Review | None, missed: dict[int, str]) -> list[Lost]:
    unseen = list(_unseen(review)) if review else []
    matches = await match([claim for _, claim, _ in unseen], list(missed.values()))
    lost = []
    for column, gold in enumerate(missed):
        rows = [row for row, matched in matches if matched == column]
        stage, claim, why = unseen[min(rows)] if rows else ("never raised", "", "")
        lost.append(Lost(gold=gold, stage=stage, concern=claim, why=why))
    return lost


def _unseen(review: Review) -> Iterator[tuple[Stage, str, str]]:
    """Every concern outside the top ten, those that got furthest first."""
    for rank, finding in enumerate(review.findings[TOP:], TOP + 1):
        yield "ranked below ten", finding.claim, f"rank {rank}"
    for rank, finding in enumerate(review.findings, 1):
        for merged in finding.merged:
            yield "merged by the panel", merged.claim, f"into rank {rank}"
        # A merge also rewords the concern that leads it.
        worded = [turn.text for turn in finding.trail if turn.action == "raised" and turn.text]
        if finding.merged and worded and worded[-1] != finding.claim:
            yield "merged by the panel", worded[-1], f"reworded as rank {rank}"
    by_panel = {one.id for one in review.dismissed if one.trail and one.trail[-1].role == "panel"}
    for one in sorted(review.dismissed, key=lambda one: one.id not in by_panel):
        stage: Stage = "rejected by the panel" if one.id in by_panel else "dismissed in debate"
        for concern in (one, *one.merged):
            yield stage, concern.claim, f"{one.reason}: {one.explanation}"
