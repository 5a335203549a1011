"""Min-Max sampling: papers as unlike each other as can be."""

import random
from collections.abc import Collection, Sequence

import numpy as np

from skeptree.evaluation.metrics.semantic import Vectors


def min_max(vectors: Vectors, keywords: Sequence[Collection[str]], count: int, seed: int = 0) -> list[int]:
    """Starts at random. Each next paper is the farthest from its nearest chosen one, among those that share
    no keyword with the chosen, while there are any."""
    if not len(vectors) or count < 1:
        return []
    words = [{word.strip().casefold() for word in own} - {""} for own in keywords]
    chosen = [random.Random(seed).randrange(len(vectors))]
    nearest = np.full(len(vectors), np.inf)
    used: set[str] = set()
    while len(chosen) < min(count, len(vectors)):
        nearest = np.minimum(nearest, 1 - vectors @ vectors[chosen[-1]])
        used |= words[chosen[-1]]
        left = (n for n in range(len(vectors)) if n not in chosen)
        chosen.append(max(left, key=lambda n: (not words[n] & used, nearest[n])))
    return chosen
