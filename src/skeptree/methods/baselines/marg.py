"""MARG: a leader who cannot see the paper questions workers, who each hold a chunk of it, and an expert."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from skeptree.llm import Reply
from skeptree.methods.baselines.plain import ask, keep, raised, step
from skeptree.methods.job import Job
from skeptree.methods.showing import packed, shown
from skeptree.methods.tasks import together
from skeptree.result import Category, Finding, Turn

CHUNK_TOKENS = 4096
MESSAGES = 6  # the most that a leader sends; the original sets no limit

# What each group looks for, and what its expert knows.
GROUPS: dict[str, tuple[Category, str, str]] = {
    "experiments": (
        "methodology",
        "experiments and analyses that are missing or flawed",
        "designing experiments. Learn the paper's claims, then say which experiments would test them",
    ),
    "impact": (
        "scope",
        "weaknesses in the paper's motivation, novelty and significance",
        "judging what a paper adds. Probe its goals, its hidden assumptions and its place in the field",
    ),
    "clarity": (
        "clarity",
        "what is unclear, or too thinly described to be repeated",
        "repeating other people's work. Ask for every definition and setting that you would need",
    ),
}

LEADER = """\
You lead a group that is reviewing the paper "{title}". You cannot see it. {workers} workers each hold one \
part of it{expert}. Every message that you send goes to them all, and they cannot hear each other, so pass \
on what they need to know.

Your goal: {goal}

{transcript}

First plan. Then {choice}"""

_SEND_OR_FINISH = "either send one message, or, once you know enough, finish and give your comments."
_FINISH = "finish and give your comments: there is no time for another message."

RAISE = (
    "write specific comments to the authors on {subject}. Check that the paper does not already meet them."
)

REFINE = """\
check this comment against the paper. Drop it if it is wrong, already met or trivial. Otherwise rewrite it to \
be as specific as you can, and split it if it makes several points.
Comment: {comment}"""

WORKER = """\
You are worker {number} in a group that is reviewing a paper, and only you hold the part above. Answer the \
leader's last message from it, briefly and exactly. If your part does not bear on it, say only that.

{transcript}"""

EXPERT = """\
You advise the leader of a group that is reviewing a paper, which you cannot see. You are an expert in \
{skill}. Answer the leader's last message briefly, and ask for what you need to know.

{transcript}"""


class Move(Reply):
    step = "leader"
    plan: str
    action: Literal["send", "finish"]
    message: str = Field(description='"" when finishing')
    comments: list[str] = Field(description="empty when sending")


class Answer(Reply):
    step = "member"
    message: str


@dataclass
class _Group:
    job: Job
    chunks: Sequence[str]
    goal: str
    skill: str = ""  # of its expert, if it has one
    said: list[tuple[str, str]] = field(default_factory=list)

    async def comments(self) -> list[str]:
        for sent in range(MESSAGES):
            move = await self._move(_SEND_OR_FINISH, refuse="" if sent else "finish")
            if move.action == "finish":
                return move.comments
            self.said += [("Leader's plan", move.plan), ("Leader", move.message)]
            workers = [self._worker(number, chunk) for number, chunk in enumerate(self.chunks, 1)]
            self.said += await together([*workers, self._expert()] if self.skill else workers)
        return (await self._move(_FINISH, refuse="send")).comments

    async def _move(self, choice: str, refuse: str) -> Move:
        task = LEADER.format(
            title=self.job.paper.title,
            workers=len(self.chunks),
            expert=", and an expert who has not seen it advises you" if self.skill else "",
            goal=self.goal,
            transcript=self._transcript() or "Nothing has been said yet, so start by sending a message.",
            choice=choice,
        )

        def check(move: Move) -> str | None:
            return f"You cannot {refuse} now." if move.action == refuse else None

        return await ask(self.job, Move, task, check=check)

    async def _worker(self, number: int, chunk: str) -> tuple[str, str]:
        name = f"Worker {number}"
        task = WORKER.format(number=number, transcript=self._transcript("Leader", name))
        return name, (await ask(self.job, Answer, task, chunk, max_tokens=800)).message

    async def _expert(self) -> tuple[str, str]:
        task = EXPERT.format(skill=self.skill, transcript=self._transcript("Leader", "Expert"))
        return "Expert", (await ask(self.job, Answer, task, max_tokens=800)).message

    def _transcript(self, *heard: str) -> str:
        return "\n\n".join(f"{who}: {text}" for who, text in self.said if who in heard or not heard)


async def marg_base(job: Job) -> None:
    keep(job, await _raise(job, _chunks(job)))


async def marg(job: Job) -> None:
    chunks = _chunks(job)
    drafts = await _raise(job, chunks)
    refined = await together(
        step(job, f"Refining comment {number}", _refine(job, chunks, draft))
        for number, draft in enumerate(drafts, 1)
    )
    # A draft whose refinement failed is not lost. The review has a gap for it.
    keep(job, (one for draft, ends in zip(drafts, refined, strict=True) for one in ends or [draft]))


def _chunks(job: Job) -> list[str]:
    size = min(CHUNK_TOKENS, job.raiser.facts.context // 2)
    runs = packed(job.paper, list(job.paper.sentences.values()), size)
    return [f"<paper>\n{shown(job.paper, run, every_heading=True)}\n</paper>" for run in runs]


async def _raise(job: Job, chunks: Sequence[str]) -> list[Finding]:
    async def group(category: Category, subject: str, skill: str) -> list[Finding]:
        comments = await _Group(job, chunks, RAISE.format(subject=subject), skill).comments()
        return [raised(job, comment, category=category) for comment in comments]

    found = await together(step(job, f"Group on {name}", group(*brief)) for name, brief in GROUPS.items())
    return [concern for concerns in found for concern in concerns]


async def _refine(job: Job, chunks: Sequence[str], draft: Finding) -> list[Finding]:
    comments = await _Group(job, chunks, REFINE.format(comment=draft.claim)).comments()
    refined = [raised(job, comment, category=draft.category) for comment in comments if comment.strip()]
    for concern in refined:
        concern.trail = [*draft.trail, Turn(role="skeptic", action="revised", text=concern.claim)]
    return refined or [draft.dismissed("withdrawn", "The group that refined it dropped it.")]
