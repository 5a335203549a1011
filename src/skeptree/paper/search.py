"""Lexical search. It directs attention; it never shows that something is missing."""

import logging
import re
from collections.abc import Sequence

_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_STEM_LENGTH = 6  # a crude stemmer that needs no knowledge of the language


class Index:
    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG
        self._size = len(texts)
        self._bm25 = bm25s.BM25()
        self._bm25.index([_terms(text) or ["_"] for text in texts], show_progress=False)

    def scores(self, query: str) -> list[float]:
        known = [term for term in _terms(query) if term in self._bm25.vocab_dict]
        return [float(score) for score in self._bm25.get_scores(known)] if known else [0.0] * self._size

    def best(self, query: str, count: int) -> list[int]:
        """Positions of the best texts, best first; ties keep reading order."""
        scores = self.scores(query)
        return sorted(range(self._size), key=lambda position: -scores[position])[:count]


def _terms(text: str) -> list[str]:
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    return [word[:_STEM_LENGTH] for word in _WORD.findall(text.casefold()) if word not in STOPWORDS_EN_PLUS]
