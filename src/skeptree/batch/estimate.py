"""What a batch would take, from a sample of its papers and without a call."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from skeptree.api.estimate import estimate
from skeptree.api.session import validate
from skeptree.batch.papers import Papers, find_papers
from skeptree.errors import InputError
from skeptree.llm import describe
from skeptree.readers.apart import read_apart
from skeptree.result import Usage
from skeptree.runs import Listener, ignore
from skeptree.settings import Options, Settings

SAMPLE = 30


@dataclass(frozen=True)
class BatchEstimate:
    papers: int
    sampled: int
    usage: Usage  # of all the papers, finished or not
    destinations: list[str]


def estimate_batch(
    papers: Papers,
    output: str | Path | None = None,
    *,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> BatchEstimate:
    settings = Settings.load(**options)
    validate(settings)
    items = find_papers(papers, Path(output) if output else None, on_event)
    count = min(SAMPLE, len(items))
    sample = []
    for item in (items[n * len(items) // count] for n in range(count)):
        with suppress(InputError):
            sample.append(estimate(read_apart(item.sources), **options).usage)
    if not sample:
        raise InputError(f"No paper of the sample can be read. `skeptree read {items[0].shown}` says why.")
    total, scale = sum(sample, Usage()), len(items) / len(sample)
    counts = {name: round(value * scale) for name, value in total.model_dump(exclude={"cost_usd"}).items()}
    usage = Usage(**counts, cost_usd=total.cost_usd and total.cost_usd * scale)
    return BatchEstimate(len(items), len(sample), usage, describe(settings).destinations)
