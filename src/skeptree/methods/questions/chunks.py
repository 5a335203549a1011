"""The chunks that a leaf reads in the published method, and how they are ranked."""

import re
from collections.abc import Sequence

from skeptree.methods.job import Job
from skeptree.methods.showing import packed, shown
from skeptree.paper import Sentence
from skeptree.paper.search import Index

CHUNK_TOKENS = 1024
CHUNKS_A_LEAF = 3
_ASSURANCE = "The text above holds the answer to this question."
_ACKNOWLEDGEMENTS = re.compile(r"acknowledge?ments?", re.IGNORECASE)


class Chunks:
    def __init__(self, job: Job) -> None:
        self._job = job
        everything = list(job.paper.sentences.values())
        body = [
            sentence
            for sentence in everything
            if sentence.passage.kind != "reference"
            and not _ACKNOWLEDGEMENTS.search(job.paper.section_title(sentence.passage))
        ]
        self._chunks = list(packed(job.paper, body or everything, CHUNK_TOKENS))
        self._texts = [shown(job.paper, chunk) for chunk in self._chunks]
        self._index = Index(self._texts)

    async def best_for(self, questions: Sequence[str]) -> list[list[tuple[Sentence, ...]]]:
        """For each question its best chunks, best first."""
        if self._job.settings.ranker != "bm25" and self._job.raiser.facts.likelihoods:
            orders = await self._by_perplexity(questions)
        else:
            orders = [self._index.best(question, CHUNKS_A_LEAF) for question in questions]
        return [[self._chunks[position] for position in order[:CHUNKS_A_LEAF]] for order in orders]

    async def _by_perplexity(self, questions: Sequence[str]) -> list[list[int]]:
        """A chunk is relevant if the question is unsurprising after it."""
        pairs = [
            (f"{text}\n\n", f"{question} {_ASSURANCE}") for text in self._texts for question in questions
        ]
        losses = await self._job.raiser.losses(pairs)
        by_question = (losses[number :: len(questions)] for number in range(len(questions)))
        return [sorted(range(len(row)), key=row.__getitem__) for row in by_question]
