"""Builds a data set like the TreeReview benchmark: whole reviews, each one's comments, and a merged list."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from skeptree.errors import CapReached, InputError, StepFailed
from skeptree.evaluation.asking import all_of, journalled
from skeptree.evaluation.builders.folders import paper_folders, read_folder
from skeptree.evaluation.builders.labelling import extract_comments, group_comments
from skeptree.evaluation.builders.openreview import OpenReview
from skeptree.evaluation.builders.sampling import min_max
from skeptree.evaluation.builders.submission import Built, Submission, markdown_of, record_labeller
from skeptree.evaluation.data.files import read_json, write_file, write_json
from skeptree.evaluation.data.model import plain_name
from skeptree.evaluation.data.treereview import MARKER, review_text
from skeptree.evaluation.extra import require
from skeptree.evaluation.metrics.semantic import SMALL_ENCODER, Encoder
from skeptree.llm import Model
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.runs import Listener, Note, ignore
from skeptree.settings import Settings

_Fetch = Callable[[Model], Awaitable[tuple[Submission, Paper]]]


@dataclass(frozen=True)
class Sampling:
    per_group: int = 20  # accepted papers, and as many rejected, from each venue
    seed: int = 0
    encoder: str = SMALL_ENCODER


async def build(
    output: Path,
    venues: Sequence[str],
    files: Path | None,
    sampling: Sampling,
    settings: Settings,
    emit: Listener = ignore,
) -> Built:
    if not venues and not files:
        raise InputError("Name where the reviews come from: --openreview VENUE or --files FOLDER.")
    wanted: dict[str, _Fetch] = {
        f.name: partial(read_folder, f) for f in (paper_folders(files) if files else [])
    }
    built = Built()
    async with journalled(settings, output / "work", emit) as models:
        if venues:
            require("sentence_transformers")
            service, encode = OpenReview(), Encoder(sampling.encoder)
            for venue in venues:
                for one in sample(await asyncio.to_thread(service.venue, venue), encode, sampling, emit):
                    wanted[plain_name(one.id)] = partial(_download, service, one, output)
        for name, fetch in wanted.items():
            if name in _stored(output / "metadata.json"):
                continue
            try:
                await _add(models.raiser, *await fetch(models.raiser), output)
            except CapReached:
                raise
            except (StepFailed, InputError) as error:
                built.gaps.append(f"{name}: {error}")
            else:
                built.added.append(name)
                emit(Note(f"Added {name}."))
    return built


def sample(
    submissions: Sequence[Submission], encode: Encoder, sampling: Sampling, emit: Listener = ignore
) -> list[Submission]:
    """As many accepted as rejected papers, each group by Min-Max on title and abstract."""
    reviewed = sorted((one for one in submissions if one.reviews), key=lambda one: one.id)
    groups = [[one for one in reviewed if one.outcome == outcome] for outcome in ("accept", "reject")]
    count = min(sampling.per_group, *map(len, groups))
    found = f"{submissions[0].venue} shows {len(groups[0])} accepted and {len(groups[1])} rejected papers"
    if not count:
        raise InputError(f"{found} with reviews, so no balanced sample can be drawn.")
    emit(Note(f"{found}. Taking {count} of each."))
    chosen = []
    for group in groups:
        vectors = encode([f"{one.title}. {one.abstract}" for one in group])
        chosen += [group[n] for n in min_max(vectors, [one.keywords for one in group], count, sampling.seed)]
    return chosen


async def _download(
    service: OpenReview, submission: Submission, output: Path, _: Model
) -> tuple[Submission, Paper]:
    pdf = output / "papers_pdf" / f"{submission.id}.pdf"
    if not pdf.exists():
        write_file(pdf, await asyncio.to_thread(service.pdf, submission.id))
    return submission, await asyncio.to_thread(read_paper, pdf)


async def _add(model: Model, submission: Submission, paper: Paper, output: Path) -> None:
    name = submission.id
    each = await all_of(extract_comments(model, review_text(review.fields)) for review in submission.reviews)
    merged = await group_comments(model, [comment for comments in each for comment in comments.major])
    if not merged:
        raise StepFailed("its reviews hold no major comment")
    write_file(output / "papers_mmd" / f"{name}.mmd", markdown_of(paper))
    reviews = {"Decision": submission.decision, "reviews": [review.fields for review in submission.reviews]}
    write_json(output / "gold_reviews" / f"{name}.json", reviews)
    own = {f"{name}_{number}": comments.model_dump() for number, comments in enumerate(each)}
    write_json(output / MARKER, _stored(output / MARKER) | own | {name: [group.text for group in merged]})
    split = _stored(output / "split.json")
    group = split.setdefault("full", {}).setdefault(submission.venue, {}).setdefault(submission.outcome, [])
    group += [] if name in group else [name]
    write_json(output / "split.json", split)
    record_labeller(output, model.facts.name)
    # Last, since a paper counts as built once it is here.
    about = submission.model_dump(include={"title", "keywords", "abstract"})
    write_json(output / "metadata.json", _stored(output / "metadata.json") | {name: about})


def _stored(path: Path) -> dict[str, Any]:
    return read_json(path, dict[str, Any]) if path.exists() else {}
