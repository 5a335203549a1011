"""The changes, as a model is told of them."""

from collections.abc import Sequence
from itertools import groupby

from skeptree.llm import estimate_tokens
from skeptree.methods.job import Job
from skeptree.methods.recheck.changes import Changes
from skeptree.paper import Sentence
from skeptree.paper.search import Index
from skeptree.result import Finding

_NEAREST = 3
_SHARE_OF_CONTEXT, _MOST_TOKENS = 0.1, 8000


def id_ranges(sentences: Sequence[Sentence]) -> str:
    """Such as "s4, s9 to s12"."""
    runs = [
        [sentence.id for _, sentence in run]
        for _, run in groupby(enumerate(sentences), lambda pair: int(pair[1].id[1:]) - pair[0])
    ]
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs) or "none"


def nearest_added(changes: Changes, finding: Finding) -> list[Sentence]:
    return _by_nearness(changes.added, [finding])[:_NEAREST]


def other_edits(job: Job, changes: Changes, findings: Sequence[Finding]) -> dict[str, str]:
    """By label, what no id of the new draft can point at. Those nearest the findings come first."""
    if job.paper.gaps:  # text on a page that could not be read only seems to be gone
        return {}
    quoted = changes.lost([quote for finding in findings for quote in finding.evidence])
    nearest = _by_nearness(changes.removed, findings)[: _NEAREST if job.judge.facts.small else None]
    edits = [
        *(f"cut or reworded: {sentence.text}" for sentence in quoted),
        *(f"new title or heading: {heading}" for heading in changes.headings_added),
        *(f"former title or heading: {heading}" for heading in changes.headings_removed),
        *(f"cut or reworded: {sentence.text}" for sentence in nearest),
    ]
    room = min(_MOST_TOKENS, job.judge.facts.context * _SHARE_OF_CONTEXT)
    fitting = []
    for edit in dict.fromkeys(" ".join(edit.split()) for edit in edits):
        room -= estimate_tokens(edit)
        if room < 0:
            break
        fitting.append(edit)
    return {f"e{number}": edit for number, edit in enumerate(fitting, 1)}


def _by_nearness(sentences: list[Sentence], findings: Sequence[Finding]) -> list[Sentence]:
    """Each finding's nearest sentence, then each one's second nearest, and so on."""
    if not sentences:
        return []
    index = Index([sentence.text for sentence in sentences])
    rankings = [index.best(f"{finding.claim} {finding.fix}", len(sentences)) for finding in findings]
    return [sentences[n] for n in dict.fromkeys(n for rank in zip(*rankings, strict=True) for n in rank)]
