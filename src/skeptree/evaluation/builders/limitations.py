"""From reviews and citing sentences to ToC-Bench's records: extract, de-duplicate, drop what is stated."""

import hashlib
from collections.abc import Sequence

from skeptree.evaluation.asking import all_of
from skeptree.evaluation.builders.labelling import (
    Candidate,
    already_stated,
    extract_candidates,
    group_comments,
)
from skeptree.evaluation.builders.scholar import Work
from skeptree.evaluation.builders.submission import Submission
from skeptree.evaluation.data.tocbench import Limitation, Source, StoredPaper
from skeptree.llm import Model

_FEWEST_POINTS = 2
_MOST_CONTEXTS = 6


async def unstated_limitations(
    model: Model,
    paper: StoredPaper,
    forum: Submission | None,
    citers: Sequence[Work],
    admissions: Sequence[str],
) -> list[Limitation]:
    critics: list[tuple[Source, str, list[str]]] = []
    for review in forum.reviews if forum else []:
        if forum and len(review.weakness_points) >= _FEWEST_POINTS:
            kind = "openreview" if forum.url else "expert_annotation"
            source = Source(kind=kind, citation=f"{forum.venue}, {review.reviewer}", url=forum.url)
            critics.append((source, "a reviewer of the paper", review.weakness_points))
    for work in citers:
        if work.critique_contexts:
            url = f"https://arxiv.org/abs/{work.arxiv_id}" if work.arxiv_id else None
            source = Source(kind="followup_paper", citation=f"{work.title} ({work.year})", url=url)
            critics.append(
                (source, "the authors of a paper that cites it", work.critique_contexts[:_MOST_CONTEXTS])
            )
    found = await all_of(
        extract_candidates(model, paper.markdown, who, remarks) for _, who, remarks in critics
    )
    records = [
        _record(paper, source, candidate, model.facts.name)
        for (source, _, _), candidates in zip(critics, found, strict=True)
        for candidate in candidates
    ]
    groups = await group_comments(model, [record.description for record in records])
    distinct = [
        max((records[number - 1] for number in group.members), key=lambda record: record.severity == "major")
        for group in groups
    ]
    stated = await already_stated(model, [record.description for record in distinct], admissions)
    return [record for position, record in enumerate(distinct) if position not in stated]


def _record(paper: StoredPaper, source: Source, candidate: Candidate, model: str) -> Limitation:
    quote, text = candidate.paper_quote.strip(), paper.full_text or ""
    start = text.find(quote) if quote else -1
    section = next((section.title for section in paper.sections if quote in section.text), "")
    place = {"text": quote, "section": section, "start_char": start, "end_char": start + len(quote)}
    return Limitation(
        id=f"{paper.id}:lim-{hashlib.sha256(candidate.description.encode()).hexdigest()[:8]}",
        paper_id=paper.id,
        description=candidate.description,
        category=candidate.category,
        severity=candidate.severity,
        evidence_in_paper=place if start >= 0 else None,
        source=source.model_copy(update={"quote": candidate.quote}),
        annotator_notes=f"model-labelled ({model})",
        llm_confidence=candidate.confidence,
    )
