"""The steps in which a model turns what reviewers and citing authors wrote into gold comments."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from skeptree.evaluation.asking import INSTRUCTIONS, each_once, numbered, within
from skeptree.llm import Model, Reply, Request
from skeptree.packs.model import Lens
from skeptree.result import Severity


class Lines(BaseModel):
    first_line: int
    last_line: int


class Reports(Reply):
    step = "split_reports"
    reports: list[Lines]


class Comments(Reply):
    step = "review_comments"
    major: list[str]
    minor: list[str]


class Group(BaseModel):
    members: list[int]
    text: str = Field(description="one comment that keeps the details of all members")


class Groups(Reply):
    step = "group_comments"
    groups: list[Group]


class Candidate(BaseModel):
    description: str = Field(description="one or two sentences that stand on their own")
    category: Lens
    severity: Severity = Field(description="major if it puts a main claim in doubt")
    quote: str = Field(description="the critic's words, copied")
    paper_quote: str = Field(description='words copied from the paper that it bears on, or ""')
    confidence: float = Field(description="from 0 to 1, that this is a real limitation of this paper")


class Candidates(Reply):
    step = "limitation_candidates"
    limitations: list[Candidate]


class Stated(Reply):
    step = "stated_candidates"
    stated: list[int]


async def split_reports(model: Model, text: str) -> list[str]:
    """The model names lines and we cut them out, so the reviewers' words stay their own."""
    lines = [line for line in text.splitlines() if line.strip()]
    task = f"""\
This is the published peer review file of a paper.

{numbered("Line", lines)}

Give the lines of each reviewer's report from the first round. Leave out editors' letters, the authors' \
responses and later rounds."""

    def check(reply: Reports) -> str | None:
        if not reply.reports or any(one.first_line > one.last_line for one in reply.reports):
            return "Give at least one report, each with its first line before its last."
        return within(
            (n for one in reply.reports for n in (one.first_line, one.last_line)), 1, len(lines), "line"
        )

    reply = await model.ask(Request(Reports, task, INSTRUCTIONS, check=check, max_tokens=500))
    return ["\n".join(lines[one.first_line - 1 : one.last_line]) for one in reply.reports]


async def extract_comments(model: Model, review: str) -> Comments:
    task = f"""\
<review>
{review}
</review>

List this review's criticisms and requests, a point to a comment. Make each stand on its own, keep its details, \
and add nothing. Leave out summary and praise. Major comments bear on the paper's claims, evidence or value. \
Minor ones are about wording, typing errors and layout."""
    return await model.ask(Request(Comments, task, INSTRUCTIONS))


async def group_comments(model: Model, comments: Sequence[str]) -> list[Group]:
    """Members are numbered from 1. Every comment is in one group, and one that is alone keeps its words."""
    if len(comments) < 2:
        return [Group(members=[1], text=comment) for comment in comments]
    task = f"""\
{numbered("Comment", comments)}

These comments are about one paper. Group those that make the same point. A comment that shares only a topic \
with the others is a group by itself. Every comment goes in exactly one group."""

    def check(reply: Groups) -> str | None:
        return each_once([n for group in reply.groups for n in group.members], len(comments), "comment")

    reply = await model.ask(Request(Groups, task, INSTRUCTIONS, check=check, max_tokens=8000))
    return [
        group if len(group.members) > 1 else Group(members=group.members, text=comments[group.members[0] - 1])
        for group in reply.groups
        if group.members
    ]


async def extract_candidates(
    model: Model, paper: str, critic: str, remarks: Sequence[str]
) -> list[Candidate]:
    listed = "\n".join(f"- {remark}" for remark in remarks)
    task = f"""\
These remarks are by {critic}.
<review>
{listed}
</review>

List the limitations of the paper above that the remarks point out, in their scope, methodology, theory, \
reproducibility or fairness. Leave out remarks on writing, remarks about other work, and anything that you \
noticed yourself. There may be none."""
    request = Request(Candidates, task, INSTRUCTIONS, f"<paper>\n{paper}\n</paper>", temperature=0.2)
    return (await model.ask(request)).limitations


async def already_stated(model: Model, comments: Sequence[str], admissions: Sequence[str]) -> set[int]:
    """Positions, from 0."""
    if not comments or not admissions:
        return set()
    task = f"""\
{numbered("Admission", admissions)}

{numbered("Comment", comments)}

The admissions are the authors' own words on their paper's limits. Which comments say no more than one of \
them does? Where you are in doubt, leave the comment out of your list."""

    def check(reply: Stated) -> str | None:
        return within(reply.stated, 1, len(comments), "comment")

    reply = await model.ask(Request(Stated, task, INSTRUCTIONS, check=check, max_tokens=500))
    return {number - 1 for number in reply.stated}
