"""The defence and ruling for a small model."""

from dataclasses import dataclass
from typing import Literal

from skeptree.methods.job import Job
from skeptree.paper import Sentence
from skeptree.review import Finding


@dataclass(frozen=True)
class Weighed:
    outcome: Literal["answered", "stated", "stands"]
    passages: list[Sentence]


async def weigh(job: Job, concern: Finding) -> Weighed:
    return Weighed("stands", job.closest(concern.claim, 3))
