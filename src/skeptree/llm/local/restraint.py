"""Ends what a small model would not: a text that should be brief, and a text or list that goes in circles."""

import numpy as np
from numpy.typing import NDArray

from skeptree.llm.local.vocabulary import Vocabulary
from skeptree.paper.sentences import sentence_ranges

_ENOUGH = 140  # characters after which a brief text starts no second sentence
_RAMBLING = 600  # characters after which it ends at the next word
_LOOP_REPEATS = 3
_SHORTEST_LOOP = 24  # tokens, all repeats together
_LONGEST_PERIOD = 200
_QUOTE, _BACKSLASH, _BRACKET = b'"\\]'


class Restraint:
    def __init__(self, vocabulary: Vocabulary, brief: bool) -> None:
        self._vocabulary, self._brief = vocabulary, brief
        self._tokens: list[int] = []
        self._string: bytearray | None = None  # the JSON string that is open
        self._string_start = 0
        self._escaped = False
        self._list_loops = False

    def note(self, tokens: list[int]) -> None:
        for token in tokens:
            self._tokens.append(token)
            for byte in self._vocabulary.pieces[token]:
                self._note_byte(byte)

    def _note_byte(self, byte: int) -> None:
        if self._string is None:
            self._list_loops &= byte != _BRACKET
            if byte == _QUOTE:
                self._string, self._string_start = bytearray(), len(self._tokens)
        elif byte == _QUOTE and not self._escaped:
            self._string = None
        else:
            self._string.append(byte)
            self._escaped = byte == _BACKSLASH and not self._escaped

    def amend(self, token: int, scores: NDArray[np.float32]) -> int:
        """The model's choice, or the best token that brings things to an end."""
        if self._string is not None and not self._escaped and self._should_end_before(token):
            return _best(scores, self._vocabulary.opens_with_quote, token)
        within_string = self._string is not None and _loops(self._tokens[self._string_start :])
        self._list_loops |= _loops(self._tokens) and not within_string
        if self._list_loops and self._vocabulary.has_comma[token]:
            return _best(scores, ~self._vocabulary.has_comma, token)
        return token

    def _should_end_before(self, token: int) -> bool:
        piece = self._vocabulary.pieces[token]
        text = bytes(self._string or b"").decode(errors="replace")
        if _loops(self._tokens[self._string_start :]):
            return piece.startswith(b" ") or " " not in text[-40:]
        if not self._brief or piece.startswith(b'"'):
            return False
        if len(text) > _RAMBLING and piece.startswith(b" "):
            return True
        sentences = len(sentence_ranges(text))
        starts_another = len(sentence_ranges(text + piece.decode(errors="replace"))) > sentences
        at_a_stop = text.rstrip("\"'”’)] ").endswith(tuple(".!?。！？"))
        return starts_another and at_a_stop and (sentences >= 2 or len(text) >= _ENOUGH)


def _best(scores: NDArray[np.float32], among: NDArray[np.bool_], otherwise: int) -> int:
    narrowed = np.where(among[: len(scores)], scores, -np.inf)
    return int(narrowed.argmax()) if narrowed.max() > -np.inf else otherwise


def _loops(tokens: list[int]) -> bool:
    for period in range(1, min(_LONGEST_PERIOD, len(tokens) // _LOOP_REPEATS) + 1):
        span = max(_SHORTEST_LOOP, period * _LOOP_REPEATS)
        if len(tokens) >= span and tokens[-span:-period] == tokens[period - span :]:
            return True
    return False
