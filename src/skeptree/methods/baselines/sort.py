"""SORT: one call outlines a review, and a second draws comments from its grounds for rejection."""

from pydantic import BaseModel

from skeptree.llm import Reply
from skeptree.methods.baselines.plain import ask, each_part, in_turn, keep, listed, raised, step
from skeptree.methods.job import Job
from skeptree.result import FormSection, WrittenReview

OUTLINE = """\
Outline a review of this paper for a leading venue: its significance and novelty, the grounds for accepting \
it, four grounds for rejecting it, and four suggestions. Develop each ground for rejection in at least two \
detailed subpoints."""

EXTRACT = """\
These are a review's grounds for rejecting a paper.

{grounds}

Restate them as a list of comments, each of which stands on its own and keeps its details. Add nothing."""


class Ground(BaseModel):
    ground: str
    subpoints: list[str]


class Outline(Reply):
    step = "outline"
    significance: str
    to_accept: list[str]
    to_reject: list[Ground]
    suggestions: list[str]


class Extracted(Reply):
    step = "outline_comments"
    comments: list[str]


async def sort(job: Job) -> None:
    async def outline(text: str) -> list[Outline]:
        counts = {"to_reject": (4, 4), "subpoints": (2, 4), "suggestions": (4, 4)}
        return [await ask(job, Outline, OUTLINE, text, counts=counts)]

    async def extract(grounds: str) -> list[str]:
        return (await ask(job, Extracted, EXTRACT.format(grounds=grounds))).comments

    if not (parts := await each_part(job, "Outline", outline)):
        return
    grounds = in_turn(part.to_reject for part in parts)
    to_reject = listed("\n".join([one.ground, *(f"- {point}" for point in one.subpoints)]) for one in grounds)
    sections = {
        "Significance and novelty": parts[0].significance,
        "Grounds for acceptance": listed(in_turn(part.to_accept for part in parts)),
        "Grounds for rejection": to_reject,
        "Suggestions": listed(in_turn(part.suggestions for part in parts)),
    }
    job.written = WrittenReview(
        venue="a leading venue",
        sections=[FormSection(title=title, text=text) for title, text in sections.items() if text],
    )
    if grounds:
        keep(job, (raised(job, comment) for comment in await step(job, "Comments", extract(to_reject))))
