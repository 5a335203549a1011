"""The defence and ruling for a small model.

Shown a concern, it sides with the reviewer; shown a question, it finds an answer in anything. So the concern
becomes a neutral question, and what counts is how likely the model finds it that one sentence answers that.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal

from skeptree.llm import Reply, Request
from skeptree.methods.concerns.attending import attended
from skeptree.methods.concerns.unverified import GIVEN
from skeptree.methods.job import Job
from skeptree.methods.tasks import together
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
Does the sentence give the exact information that the question asks for?
Question: How long were the samples heated?
Sentence: The samples were heated in a furnace and then weighed.
Gives it: no
Question: Why were rural schools left out?
Sentence: We dropped the rural schools because their records were incomplete.
Gives it: yes
Question: How does the solver compare with multigrid?
Sentence: Our solver is faster than conjugate gradients on every mesh.
Gives it: no
Question: What is done about sensor drift?
Sentence: We do not correct for drift, which remains a limitation.
Gives it: yes
Question: How many mice were in each group?
Sentence: Each arm had twelve animals.
Gives it: yes
Question: What is the memory use of the index?
Sentence: The index is efficient and easy to build.
Gives it: no"""
_CASE = "Question: {question}\nSentence: {sentence}"

# Log odds of "yes". The first is fitted to labelled concerns. The second is the model's plain yes: to dismiss
# a finding wrongly hides a flaw, while a user who brought a concern reads the passage and judges it.
_ENOUGH_FOR_GIVEN = -2.1
_ENOUGH_FOR_OWN = 0.0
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
    gives_it: Literal["no", "yes"]


async def weigh(job: Job, concern: Finding) -> Weighed:
    closest = await _closest(job, concern)
    # What a concern criticises is close to it, and is no answer. Only an admission settles such a concern.
    misses = bool(concern.absence or _MISSES.search(concern.claim))
    # A major finding stays, as a question with its closest passages: the model's yes is too often wrong.
    answerable = misses and (concern.source == GIVEN or concern.severity == "minor")
    candidates = [sentence for sentence in closest if answerable or _admits(job, sentence)]
    if not candidates:
        return Weighed("stands", closest)
    odds = await _odds(job, await _as_question(job, concern), candidates)
    best = candidates[odds.index(max(odds))]
    if max(odds) > (_ENOUGH_FOR_GIVEN if concern.source == GIVEN else _ENOUGH_FOR_OWN):
        return Weighed("stated" if _admits(job, best) else "answered", [best])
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


async def _odds(job: Job, question: str, sentences: Sequence[Sentence]) -> list[float]:
    """For each sentence, the log odds that it answers the question."""
    cases = [_CASE.format(question=question, sentence=s.text[:_LONGEST_SENTENCE]) for s in sentences]
    if job.judge.facts.likelihoods:
        texts = [f"{ANSWERING}\n\n{case}\nGives it:" for case in cases]
        losses = await job.judge.losses([(text, word) for text in texts for word in (" yes", " no")])
        return [no - yes for yes, no in zip(losses[::2], losses[1::2], strict=True)]
    requests = (Request(Answered, case, instructions=ANSWERING, max_tokens=60) for case in cases)
    return [
        inf if reply.gives_it == "yes" else -inf for reply in await together(map(job.judge.ask, requests))
    ]
