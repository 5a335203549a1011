"""The defence and ruling for a small model.

Shown a concern, it sides with the reviewer. So the concern becomes a neutral question, and the model only says
whether the closest sentences answer that.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from skeptree.llm import Reply, Request
from skeptree.methods.concerns.attending import attended
from skeptree.methods.job import Job
from skeptree.paper import Sentence
from skeptree.result import Finding

ASKING = """\
You turn a reviewer's comment on a paper into one short, neutral question for the authors. The question asks for \
the very thing that the reviewer misses, keeps the names, and does not say whether the paper has it.

Comment: Dosage matters a lot here. The paper does not say how much caffeine the mice were given.
Question: How much caffeine were the mice given?
Comment: The solver is never compared with multigrid, so its speed is hard to judge.
Question: How does the solver compare with multigrid?
Comment: No reason is offered for leaving rural schools out, which may bias the estimate.
Question: Why were rural schools left out?
Comment: Nothing is done about sensor drift, which limits use outdoors.
Question: What do the authors say about sensor drift?"""

ANSWERING = """\
You check whether some sentences of a paper answer a question. Use only those sentences, and guess nothing. \
A sentence that says that the thing was not done, or could not be done, answers the question. Sentences that \
are merely on the same topic do not."""

_WEIGHED = 4  # sentences
_WEIGHED_LEXICALLY = 8
_LONGEST_SENTENCE = 450  # characters
_LONGEST_CONCERN = 1500
_MISSES = re.compile(
    r"\?|\b(?:no|nothing|never|neither|without|lack\w*|missing|absen\w+|omit\w*|un(?:clear|known|specified)"
    r"|should (?:\w+ )?(?:report|state|give|explain|describe|specify|include|add|show|compare)|please"
    r"|(?:not|cannot|\w+n't|fails? to) (?:\w+ ){0,2}(?:say|said|tell|clear|set|run|spell|giv|show|stat|test|list"
    r"|provid|report|specif|includ|descri|explain|mention|discuss|measur|evaluat|compar|justif|defin)\w*)\b",
    re.IGNORECASE,
)
_CONCEDES = re.compile(
    r"\b(?:although|unable|cannot|can no longer|limitations?|future|inferior|poor(?:ly)?|drawbacks?|bottle ?neck"
    r"|(?:we|our \w+|it) (?:do|did|does|could|can|have|has|is|was) not)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Weighed:
    outcome: Literal["answered", "stated", "stands"]
    passages: list[Sentence]  # those that answer it, or else the closest


class Asked(Reply):
    step = "asked"
    question: str


class Answered(Reply):
    step = "answered"
    answer: str = Field(description="from the sentences, in a few words")
    evidence: str = Field(description="id")
    answered: Literal["fully", "partly", "not at all"]


async def weigh(job: Job, concern: Finding) -> Weighed:
    closest = await _closest(job, concern)
    # What a concern criticises is close to it, and is no answer. Only an admission settles such a concern.
    misses = bool(concern.absence or _MISSES.search(concern.claim))
    if not any(misses or _admits(job, sentence) for sentence in closest):
        return Weighed("stands", closest)
    reply = await _answer(job, await _as_question(job, concern), closest)
    cited = [sentence for sentence in job.sentences([reply.evidence]) if sentence in closest]
    if reply.answered == "fully" and cited:
        if _admits(job, cited[0]):
            return Weighed("stated", cited)
        if misses:
            return Weighed("answered", cited)
    return Weighed("stands", closest)


async def _closest(job: Job, concern: Finding) -> list[Sentence]:
    """The sentences that a concern rests on cannot also answer it, though they may admit it."""
    own = {s.id for s in job.sentences_behind(concern.evidence)} - {s.id for s in job.stated}
    if job.judge.facts.attention:
        found, count = await attended(job, concern.claim), _WEIGHED
    else:
        found, count = job.closest(concern.claim, _WEIGHED_LEXICALLY + len(own)), _WEIGHED_LEXICALLY
    return [sentence for sentence in found if sentence.id not in own][:count]


def _admits(job: Job, sentence: Sentence) -> bool:
    return sentence in job.stated or bool(_CONCEDES.search(sentence.text))


async def _as_question(job: Job, concern: Finding) -> str:
    task = f"Comment: {concern.claim[:_LONGEST_CONCERN]}"
    return (await job.judge.ask(Request(Asked, task, instructions=ASKING, max_tokens=120))).question


async def _answer(job: Job, question: str, sentences: Sequence[Sentence]) -> Answered:
    in_order = sorted(sentences, key=lambda sentence: int(sentence.id[1:]))
    listed = "\n".join(f"[{sentence.id}] {sentence.text[:_LONGEST_SENTENCE]}" for sentence in in_order)
    request = Request(
        Answered,
        f"{listed}\n\nQuestion: {question}",
        instructions=ANSWERING,
        choices={"evidence": [sentence.id for sentence in in_order]},
        brief=True,
        max_tokens=300,
    )
    return await job.judge.ask(request)
