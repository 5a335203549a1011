"""Tree-of-Concerns' two baselines of one call."""

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.baselines.plain import ask, each_part, keep, raised
from skeptree.methods.job import Job
from skeptree.packs.model import Lens
from skeptree.result import Severity

_CATEGORIES = """\
- scope: conclusions go beyond what was tested
- methodology: the design of the study tilts its result
- reproducibility: something needed to repeat the work is absent
- fairness: unequal effects on groups go unexamined
- theoretical: a premise, definition or proof is unsound"""

ZERO_SHOT = """\
List up to {most} limitations of this paper that its authors do not state. Put each in one category:
{categories}"""

SINGLE_SKEPTIC = """\
You are a skeptical reviewer. First think it through: write down what the paper claims, what evidence it \
offers for each claim, and which weaknesses the authors admit. Then find where the claims outrun the evidence \
in ways that they do not admit, trying every category in turn:
{categories}
Report up to {most} such limitations."""


class Limitation(BaseModel):
    description: str
    category: Lens
    severity: Severity
    quote: str = Field(description='supporting words copied from the paper, or ""')


class Limitations(Reply):
    step = "zero_shot"
    limitations: list[Limitation]


class ReasonedLimitations(Reply):
    step = "single_skeptic"
    reasoning: str
    limitations: list[Limitation]


async def zero_shot(job: Job) -> None:
    await _one_call(job, Limitations, ZERO_SHOT, most=8, temperature=0.2)


async def single_skeptic(job: Job) -> None:
    await _one_call(job, ReasonedLimitations, SINGLE_SKEPTIC, most=10, temperature=0.3)


async def _one_call(
    job: Job, reply: type[Limitations | ReasonedLimitations], task: str, most: int, temperature: float
) -> None:
    most = max(most // len(job.windows), 2)

    async def read(text: str) -> list[Limitation]:
        answer = await ask(
            job,
            reply,
            task.format(most=most, categories=_CATEGORIES),
            text,
            check=lambda given: f"Give at most {most}." if len(given.limitations) > most else None,
            counts={"limitations": (0, most)},
            temperature=temperature,
            max_tokens=4000,
        )
        return answer.limitations

    found = await each_part(job, "Limitations", read)
    keep(job, (raised(job, one.description, one.quote, one.category, one.severity) for one in found))
