"""Metrics on sentence embeddings. Every vector has unit length, so a dot product is a cosine."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skeptree.errors import InputError
from skeptree.evaluation.metrics.matching import share

Vectors = NDArray[np.float64]

SN_ENCODER = "sentence-transformers/all-mpnet-base-v2"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_SIMILAR = 0.5  # ITF-IDF counts a lower cosine as none


class Overlap(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return share(2 * self.precision * self.recall, self.precision + self.recall)


class Encoder:
    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        try:
            self._model = SentenceTransformer(name)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the encoder {name}: {error}") from None

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, 0))
        vectors = self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float64)


def best_cosines(candidate: Vectors, reference: Vectors) -> Overlap:
    """Each side's mean best cosine on the other side."""
    if not len(candidate) or not len(reference):
        return Overlap(0.0, 0.0)
    cosines = candidate @ reference.T
    return Overlap(float(cosines.max(axis=1).mean()), float(cosines.max(axis=0).mean()))


def sn_scores(findings: Vectors, reviewers: Sequence[Vectors]) -> Overlap:
    """Averaged over reviewers, but for those who made no comment."""
    each = [best_cosines(findings, comments) for comments in reviewers if len(comments)]
    return Overlap(
        share(sum(one.precision for one in each), len(each)),
        share(sum(one.recall for one in each), len(each)),
    )


def itf_idf(papers: Sequence[Vectors]) -> list[float]:
    """For each paper: how little its comments repeat each other, and those made on the other papers."""
    scores = []
    for index, own in enumerate(papers):
        if not len(own):
            scores.append(0.0)
            continue
        within = _similar(own, own).sum(axis=1)
        others = [other for position, other in enumerate(papers) if position != index and len(other)]
        across = 1 + sum(_similar(own, other).max(axis=1) for other in others)
        scores.append(float(np.mean(np.log(len(own) / within) * np.log(len(papers) / across))))
    return scores


def _similar(first: Vectors, second: Vectors) -> Vectors:
    cosines = first @ second.T
    return np.where(cosines < _SIMILAR, 0.0, np.minimum(cosines, 1.0))
