"""Which findings match which gold comments: in one call, or as the two papers had it done."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.evaluation.asking import INSTRUCTIONS, all_of, each_once, numbered, within
from skeptree.evaluation.metrics.matching import Grade, Pair, Relatedness, Specificity
from skeptree.llm import Model, Reply, Request

_SHUFFLES = 5
_VOTES_NEEDED = 2

_SAME_ISSUE = """\
Two remarks raise the same issue when they fault the same thing in the paper for the same reason, so that \
an author who fully dealt with one would have dealt with the heart of the other. Where a comment bundles \
several points, one of its main points is enough. A shared topic is not enough. If in doubt, they do not."""

_GRADES = """\
Relatedness is high where both make the same point, medium where their points largely overlap, weak where \
they only touch the same topic, and none otherwise. Specificity compares the finding with the comment: does \
it say less, about the same or more on exactly what is wrong and where?"""


class Link(BaseModel):
    finding: int
    relatedness: Literal["weak", "medium", "high"]
    specificity: Specificity
    same_issue: bool


class CommentLinks(BaseModel):
    comment: int
    links: list[Link] = Field(description="Empty if no finding is related to this comment")


class Grid(Reply):
    step = "grade_grid"
    comments: list[CommentLinks] = Field(description="One entry for every comment")


class SameIssue(Reply):
    step = "match_pair"
    reasoning: str = Field(description="One sentence")
    is_match: bool


class Proposal(BaseModel):
    finding: int
    comment: int


class Proposals(Reply):
    step = "propose_pairs"
    pairs: list[Proposal]


class PairGrade(Reply):
    step = "grade_pair"
    reasoning: str = Field(description="One sentence")
    relatedness: Relatedness
    specificity: Specificity


async def grade_grid(
    judge: Model, findings: Sequence[str], comments: Sequence[str]
) -> tuple[set[Pair], dict[Pair, Grade]]:
    """All pairs in one call: those that raise the same issue, and the grades of those that are related."""
    if not findings or not comments:
        return set(), {}
    order = shuffled(findings)
    task = f"""\
Here are comments on a paper, and findings about the same paper from elsewhere, in no particular order.

{numbered("Comment", comments)}

{numbered("Finding", (findings[rank] for rank in order))}

Take each comment in turn and compare it with every finding. List the findings that are related to it, and \
grade each. A finding may be listed under several comments or under none.

{_GRADES}

{_SAME_ISSUE}"""

    def check(grid: Grid) -> str | None:
        named = (link.finding for row in grid.comments for link in row.links)
        rows = each_once([row.comment for row in grid.comments], len(comments), "comment")
        return rows or within(named, 1, len(findings), "finding")

    grid = await judge.ask(Request(Grid, task, INSTRUCTIONS, check=check, max_tokens=8000))
    links = {(order[link.finding - 1], row.comment - 1): link for row in grid.comments for link in row.links}
    grades = {pair: Grade(link.relatedness, link.specificity) for pair, link in links.items()}
    return {pair for pair, link in links.items() if link.same_issue}, grades


async def match_pairs(judge: Model, findings: Sequence[str], comments: Sequence[str]) -> set[Pair]:
    """Tree-of-Concerns: a call for every pair."""
    pairs = list(product(range(len(findings)), range(len(comments))))
    tasks = (
        f"{_both(findings[rank], comments[gold])}Do they raise the same issue? {_SAME_ISSUE}"
        for rank, gold in pairs
    )
    replies = await all_of(judge.ask(Request(SameIssue, t, INSTRUCTIONS, max_tokens=400)) for t in tasks)
    return {pair for pair, reply in zip(pairs, replies, strict=True) if reply.is_match}


async def align(judge: Model, findings: Sequence[str], comments: Sequence[str]) -> dict[Pair, Grade]:
    """MARG: five shuffled calls propose pairs, and each pair proposed twice is graded alone."""
    if not findings or not comments:
        return {}
    rounds = await all_of(_propose(judge, findings, comments, turn) for turn in range(_SHUFFLES))
    votes = Counter(pair for proposed in rounds for pair in proposed)
    pairs = sorted(pair for pair, count in votes.items() if count >= _VOTES_NEEDED)
    tasks = (f"{_both(findings[rank], comments[gold])}Grade the pair. {_GRADES}" for rank, gold in pairs)
    replies = await all_of(judge.ask(Request(PairGrade, t, INSTRUCTIONS, max_tokens=400)) for t in tasks)
    return {pair: Grade(r.relatedness, r.specificity) for pair, r in zip(pairs, replies, strict=True)}


def shuffled(texts: Sequence[str], turn: int = 0) -> list[int]:
    """Positions, in an order that hides the ranking and is the same in every run."""
    return sorted(range(len(texts)), key=lambda n: hashlib.sha256(f"{turn}{texts[n]}".encode()).digest())


async def _propose(judge: Model, findings: Sequence[str], comments: Sequence[str], turn: int) -> set[Pair]:
    ranks, golds = shuffled(findings, turn), shuffled(comments, turn)
    task = f"""\
Here are comments on a paper, and findings about the same paper from elsewhere.

{numbered("Comment", (comments[gold] for gold in golds))}

{numbered("Finding", (findings[rank] for rank in ranks))}

List every pair of a finding and a comment that make largely the same point. Either may be in several pairs."""

    def check(reply: Proposals) -> str | None:
        wrong = within((pair.finding for pair in reply.pairs), 1, len(findings), "finding")
        return wrong or within((pair.comment for pair in reply.pairs), 1, len(comments), "comment")

    reply = await judge.ask(Request(Proposals, task, INSTRUCTIONS, check=check, repeat=turn))
    return {(ranks[pair.finding - 1], golds[pair.comment - 1]) for pair in reply.pairs}


def _both(finding: str, comment: str) -> str:
    return f"Two remarks on one paper.\n\nComment: {comment}\n\nFinding: {finding}\n\n"
