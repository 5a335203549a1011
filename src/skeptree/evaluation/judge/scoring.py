"""Fills in the metrics that need the judge, for one method on one paper."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cached_property
from statistics import fmean

from skeptree.errors import StepFailed
from skeptree.evaluation.asking import all_of
from skeptree.evaluation.catalogue import CUTOFFS, METRICS, TOP, Plan
from skeptree.evaluation.data.model import Case
from skeptree.evaluation.judge import matching, reading
from skeptree.evaluation.judge.losses import trace_losses
from skeptree.evaluation.metrics.matching import Grade, Pair, alignment, coverage, covered, precision
from skeptree.evaluation.results import Scored
from skeptree.llm import Model
from skeptree.methods.plan import DEFAULT_METHOD
from skeptree.methods.showing import windows_of
from skeptree.result import Review


@dataclass
class Judging:
    judge: Model
    plan: Plan
    case: Case
    review: Review | None
    row: Scored

    async def run(self) -> None:
        await all_of([self._matches_and_what_follows(), self._likert(), self._quality()])

    @property
    def _comments(self) -> list[str]:
        return [gold.text for gold in self.case.gold]

    @cached_property
    def _paper(self) -> str:
        """As the methods saw it, so without hidden text. One that is too long fails, and is never cut."""
        return windows_of(self.review.paper, sys.maxsize)[0].text if self.review else ""

    def _wanted(self, metric: str) -> bool:
        return metric in self.plan.metrics and metric not in self.row.failed

    @contextmanager
    def _failing(self, *metrics: str) -> Iterator[None]:
        try:
            yield
        except StepFailed as error:
            self.row.failed |= {metric: str(error) for metric in metrics if metric in self.plan.metrics}

    async def _matches_and_what_follows(self) -> None:
        findings, comments = self.row.findings, self._comments
        if self.plan.protocol == "published":
            if self._wanted("coverage"):
                with self._failing("coverage", "losses", "causes"):
                    self._coverage(await matching.match_pairs(self.judge, findings, comments))
            if self._wanted("alignment"):
                with self._failing("alignment"):
                    self._alignment(await matching.align(self.judge, findings, comments))
        elif self._wanted("coverage") or self._wanted("alignment"):
            with self._failing("coverage", "alignment", "losses", "causes"):
                matches, grades = await matching.grade_grid(self.judge, findings, comments)
                self._coverage(matches)
                self._alignment(grades)
        await all_of([self._losses(), self._causes()])

    def _coverage(self, matches: set[Pair]) -> None:
        self.row.matches = sorted(matches)
        for top in CUTOFFS:
            if top <= (self.plan.top or top):
                self.row.values[f"Coverage@{top}"] = 100 * coverage(matches, len(self.case.gold), top)
        self.row.values["Precision"] = 100 * precision(matches, len(self.row.findings))

    def _alignment(self, grades: dict[Pair, Grade]) -> None:
        shares = astuple(alignment(grades, len(self.row.findings), len(self.case.gold)))
        self.row.values |= {c: 100 * s for c, s in zip(METRICS["alignment"].columns, shares, strict=True)}

    async def _match(self, findings: Sequence[str], comments: Sequence[str]) -> set[Pair]:
        if self.plan.protocol == "published":
            return await matching.match_pairs(self.judge, findings, comments)
        return (await matching.grade_grid(self.judge, findings, comments))[0]

    async def _losses(self) -> None:
        if self._wanted("losses") and self.review and self.review.run.method == DEFAULT_METHOD:
            found = covered(self.row.matches, TOP)
            missed = {gold: text for gold, text in enumerate(self._comments) if gold not in found}
            with self._failing("losses"):
                self.row.lost = await trace_losses(self._match, self.review, missed)

    async def _causes(self) -> None:
        if self._wanted("causes"):
            matched = {rank for rank, _ in self.row.matches}
            unmatched = [claim for rank, claim in enumerate(self.row.findings) if rank not in matched]
            with self._failing("causes"):
                self.row.causes += await reading.explain_unmatched(
                    self.judge, self._paper, unmatched, self._comments
                )

    async def _likert(self) -> None:
        if self._wanted("likert"):
            with self._failing("likert"):
                rated = await reading.rate_findings(self.judge, self._paper, self.row.findings)
                self.row.likert = rated
                self.row.values |= {s: fmean([one[s] for one in rated] or [0]) for s in reading.LIKERT}

    async def _quality(self) -> None:
        if self._wanted("quality") and self.row.written:
            with self._failing("quality"):
                runs = await reading.rate_review(self.judge, self._paper, self.row.written)
                self.row.quality = runs
                self.row.values |= {scale: fmean(run[scale] for run in runs) for scale in reading.QUALITY}
