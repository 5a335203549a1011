"""The baselines that write a whole review: DGE, and the procedures of SEA-E and REVIEWER2."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from pydantic import Field

from skeptree.llm import Reply
from skeptree.methods.baselines.plain import ask, each_part, in_turn, keep, listed, raised
from skeptree.methods.job import Job
from skeptree.result import FormSection, Score, WrittenReview

_HIGHEST = {"soundness": 4, "presentation": 4, "contribution": 4, "rating": 10, "confidence": 5}

FORM = """\
Write a conference review of this paper: a summary, its strengths, its weaknesses, questions for the authors, \
and scores. Give each weakness as one point that stands on its own."""

GUIDELINES = """\
Guidelines for reviewers. Work out what problem the paper takes on, and whether its approach is well motivated \
and placed in the literature. Check whether the theory and experiments bear out the claims. Ask whether the \
community would learn something new; beating the best result is not required. Be specific and constructive, \
say which points decide your rating, and ask questions whose answers could change it.

An example of a review that leans to accept, of an imaginary paper:
Summary: The paper prunes a speech model's layers by how little each changes its input, with no retraining.
Strengths: The criterion is simple and cheap. It is tested on four models, with five seeds. The ablation in \
Section 5 separates the criterion from the schedule.
Weaknesses: All speech is read English, so the claim of generality is untested. Speed is measured on one device.
Questions: Does the order of the layers stay the same on noisy speech?
Soundness 3, presentation 3, contribution 3, rating 8, confidence 4.

An example of a review that leans to reject, of another imaginary paper:
Summary: The paper adds a memory module to a traffic forecaster and reports a lower error on two cities.
Strengths: The problem matters, and the figures are clear.
Weaknesses: The baselines keep their default settings while the new model is tuned on the test weeks. The gain \
in Table 2 is smaller than the spread between runs. No experiment removes the module, so its effect is unknown.
Questions: What is the error with settings chosen on a validation period?
Soundness 2, presentation 3, contribution 1, rating 3, confidence 4."""

ASPECTS = """\
Do not review this paper yet. Write the questions that a review of it ought to answer, each about one aspect \
of this particular paper."""


class FullReview(Reply):
    step = "full_review"
    summary: str
    strengths: list[str]
    weaknesses: list[str]
    questions: list[str]
    soundness: int = Field(description="1 poor to 4 excellent")
    presentation: int = Field(description="1 poor to 4 excellent")
    contribution: int = Field(description="1 poor to 4 excellent")
    rating: int = Field(description="1 to 10; acceptance starts at 6")
    confidence: int = Field(description="1 to 5")


class Aspects(Reply):
    step = "aspects"
    questions: list[str]


async def dge(job: Job) -> None:
    _file(job, await each_part(job, "Review", partial(_review, job, f"{GUIDELINES}\n\n{FORM}")))


async def sea_e(job: Job) -> None:
    """The method lies in its fine-tuned checkpoint, so the prompt is only the form."""
    _file(job, await each_part(job, "Review", partial(_review, job, FORM)))


async def reviewer2(job: Job) -> None:
    """`--model` proposes the aspects, and `--judge-model` writes from them."""

    async def read(text: str) -> list[FullReview]:
        aspects = await ask(job, Aspects, ASPECTS, text, family=(Aspects, FullReview), max_tokens=1000)
        task = f"{FORM} Let the review answer these questions:\n\n{listed(aspects.questions)}"
        return await _review(job, task, text, judge=True, family=(Aspects, FullReview))

    _file(job, await each_part(job, "Review", read))


async def _review(
    job: Job, task: str, text: str, *, judge: bool = False, family: tuple[type[Reply], ...] = ()
) -> list[FullReview]:
    def check(review: FullReview) -> str | None:
        off = [
            f"{name} from 1 to {top}"
            for name, top in _HIGHEST.items()
            if not 1 <= getattr(review, name) <= top
        ]
        return f"Give {', '.join(off)}." if off else None

    return [await ask(job, FullReview, task, text, judge=judge, family=family, check=check, max_tokens=4000)]


def _file(job: Job, parts: Sequence[FullReview]) -> None:
    """The reviews of a long paper's parts are pooled, and their scores averaged."""
    if not parts:
        return
    weaknesses = in_turn(part.weaknesses for part in parts)
    keep(job, (raised(job, weakness) for weakness in weaknesses))
    job.summary = parts[0].summary
    sections = {
        "Summary": job.summary,
        "Strengths": listed(in_turn(part.strengths for part in parts)),
        "Weaknesses": listed(weaknesses),
        "Questions": listed(in_turn(part.questions for part in parts)),
    }
    scores = [
        Score(
            name=name.capitalize(),
            value=round(fmean(getattr(part, name) for part in parts), 1),
            lowest=1,
            highest=highest,
            overall=name == "rating",
        )
        for name, highest in _HIGHEST.items()
    ]
    job.written = WrittenReview(
        venue="a machine learning conference",
        sections=[FormSection(title=title, text=text) for title, text in sections.items() if text],
        scores=[] if job.gaps else scores,
    )
