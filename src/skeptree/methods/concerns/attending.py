"""Finds the sentences that bear on a concern, by where the model looks while it reads the concern.

A reviewer seldom uses the paper's own words, so lexical search misses most answers.
"""

import math
from collections.abc import Sequence

from skeptree.methods.job import Job
from skeptree.methods.tasks import together
from skeptree.paper import Paper, Sentence

# What a sentence draws from a comment that says nothing, it draws from any.
_EMPTY_COMMENT = "The paper does not report this, and it is unclear whether the results hold."
_PART = 11_000  # characters read at once; reading and searching both get worse with length
_LONGEST_TEXT = 800  # characters of one sentence or concern
_UNSEARCHED = ("reference", "front", "equation")


async def attended(job: Job, comment: str) -> list[Sentence]:
    """The paper's sentences, first those that draw most attention."""
    sentences, parts = parts_of(job.paper, min(_PART, job.judge.facts.context))

    async def drawn(query: str) -> list[float]:
        found = await together(job.judge.attention(part, query[:_LONGEST_TEXT]) for part in parts)
        return [share for part in found for share in part]

    shares, usual = await together([drawn(comment), drawn(_EMPTY_COMMENT)])
    scores = [share - base for share, base in zip(shares, usual, strict=True)]
    return [
        sentence for sentence, _ in sorted(zip(sentences, scores, strict=True), key=lambda pair: -pair[1])
    ]


def parts_of(paper: Paper, most: int) -> tuple[list[Sentence], list[list[str]]]:
    """The sentences, and their texts in parts of about equal length."""
    sentences = [s for s in paper.sentences.values() if s.passage.kind not in _UNSEARCHED]
    texts = _laid_out(paper, sentences)
    total, done = sum(map(len, texts)), 0
    parts: list[list[str]] = [[] for _ in range(math.ceil(total / most))]
    for text in texts:
        parts[done * len(parts) // total].append(text)
        done += len(text)
    return sentences, [part for part in parts if part]


def _laid_out(paper: Paper, sentences: Sequence[Sentence]) -> list[str]:
    texts, last = [], None
    for sentence in sentences:
        passage = sentence.passage
        if last is None or last.section != passage.section:
            lead = f"\n\n# {paper.section_title(passage)}\n"
        else:
            lead = " " if last is passage and passage.kind != "table" else "\n"
        texts.append(lead + sentence.text[:_LONGEST_TEXT])
        last = passage
    return texts
