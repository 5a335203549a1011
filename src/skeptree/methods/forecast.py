"""The calls and tokens that a plan will take, counted from its shape and typical lengths."""

from dataclasses import dataclass
from math import ceil

from skeptree.llm import estimate_tokens
from skeptree.methods.concerns.exhibits import CACHED_PRICE
from skeptree.methods.plan import METHODS, Plan
from skeptree.methods.questions.chunks import CHUNK_TOKENS, CHUNKS_A_LEAF
from skeptree.methods.showing import windows_of
from skeptree.paper import Paper
from skeptree.result import Usage

_SURVIVAL = 2 / 3
_JOINED = 0.2  # of a batch: pooled, the contradictions are debated with the close reading
_FOLLOW_UP_RATE = 0.38  # as the TreeReview paper reports
_INSTRUCTIONS, _SCHEMA, _TASK = 300, 1500, 550  # tokens, as are those below
_CONCERN, _TURN, _EXCERPT, _ANSWER, _SYNTHESIS = 190, 110, 220, 260, 400
# Calls that carry the paper, and other calls. A baseline that is not listed makes one of the first kind.
_BASELINE_CALLS = {
    "diagpaper": (37, 0),
    "sort": (1, 1),
    "reviewer2": (2, 0),
    "marg-base": (0, 45),
    "marg": (0, 108),
}


@dataclass
class _Tally:
    plan: Plan
    windows: int
    prefix: float  # tokens that a call with the paper opens with
    with_paper: float = 0
    without: float = 0
    read: float = 0
    written: float = 0

    def add(self, calls: float, read: float, written: float, *, paper: bool = False) -> None:
        """`read` and `written` are totals over the calls, beyond the fixed parts."""
        self.with_paper += calls * paper
        self.without += calls * (not paper)
        self.read += read + calls * (_TASK + _INSTRUCTIONS * (not paper))
        self.written += written

    def raised(self, calls: float, concerns: float, read: float = 0, *, debates: float = 1) -> float:
        """How many of the concerns survive. `debates`: how many batches they make if pooled."""
        self.add(calls, read, concerns * _CONCERN, paper=True)
        return self.debated(calls, concerns, debates) if self.plan.debate else concerns

    def debated(self, sources: float, concerns: float, debates: float = 0) -> float:
        plan, turns = self.plan, concerns * _TURN * self.windows
        skeptics = concerns if plan.batch == 1 else max(sources / self.windows, concerns / plan.batch)
        pooled = plan.pooled and bool(debates)
        batches = max(debates, concerns / plan.batch) if pooled else skeptics
        self.add(batches * self.windows, turns, turns, paper=True)
        for calls, heard in (
            (skeptics * 2 / 3, concerns / 2),
            (batches, concerns * 0.85),
        ):  # rejoinder, ruling
            cited = heard * _EXCERPT
            cheaper = CACHED_PRICE * self.prefix * calls < cited + _INSTRUCTIONS * calls
            paper = pooled and self.windows == 1 and cheaper
            self.add(calls, heard * 2 * _TURN + cited * (not paper), heard * _TURN, paper=paper)
        return concerns * _SURVIVAL


def forecast(paper: Paper, plan: Plan, context: int, points: int | None = None) -> Usage:
    windows = windows_of(paper, context)
    prefix = sum(estimate_tokens(window.text) for window in windows) / len(windows) + _INSTRUCTIONS + _SCHEMA
    tally = _Tally(plan, len(windows), prefix)
    if points is not None:
        tally.add(len(windows), 0, 400 * len(windows), paper=True)
        tally.debated(len(windows), points)
    elif plan.method in METHODS:
        _review(tally)
    else:
        with_paper, without = _BASELINE_CALLS.get(plan.method, (1, 0))
        tally.add(with_paper * len(windows), 0, 1500 + 200 * with_paper, paper=True)
        tally.add(without, 1500 * without, 300 * without)
    return Usage(
        calls=ceil(tally.with_paper + tally.without),
        input_tokens=round(tally.with_paper * prefix + tally.read),
        cached_tokens=round(max(tally.with_paper - len(windows), 0) * prefix),
        output_tokens=round(tally.written),
    )


def _review(tally: _Tally) -> None:
    plan, windows = tally.plan, tally.windows
    survivors = 0.0
    if plan.survey:
        tally.add(windows, 0, 400 * windows, paper=True)
    if plan.close_reading:
        survivors += tally.raised(windows, plan.points)
    if plan.questions:
        _questions(tally)
        survivors += tally.raised(windows, plan.comments, plan.widths[0] * _SYNTHESIS * windows)
    if plan.skeptics != "none":
        roots = (5 if plan.skeptics == "five" else 1) * windows
        standing = tally.raised(roots, roots)
        survivors += standing
        if plan.children:
            children = standing * plan.children
            survivors += tally.raised(children if plan.batch == 1 else standing, children)
    if plan.checks:
        survivors += tally.raised(windows, 2 * windows, debates=_JOINED)
    if plan.panel:
        tally.add(1, survivors * _CONCERN, survivors * 80, paper=True)
    if plan.write:
        tally.add(1, survivors * _TURN, 900, paper=True)


def _questions(tally: _Tally) -> None:
    plan = tally.plan
    extra = _FOLLOW_UP_RATE * bool(plan.follow_up_rounds)
    parents, groups = 1.0, 1.0
    for depth, width in enumerate(plan.widths):
        splits = 1 if plan.pooled else parents
        tally.add(splits, splits * 500, parents * width * 35)
        follow_ups = parents * extra * bool(depth)
        if depth:
            syntheses = parents + follow_ups
            tally.add(syntheses, syntheses * width * _ANSWER, syntheses * _SYNTHESIS)
        groups, parents = parents + follow_ups, parents * width + follow_ups * plan.follow_ups
    if plan.retrieve:
        tally.add(parents, parents * CHUNKS_A_LEAF * CHUNK_TOKENS * 0.85, parents * _ANSWER)
    else:
        calls = (parents if plan.small else groups) * tally.windows
        tally.add(calls, 0, parents * _ANSWER * tally.windows, paper=True)
