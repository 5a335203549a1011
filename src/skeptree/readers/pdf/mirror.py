"""Lets the layout rules read Arabic and Hebrew, by showing them the page in a mirror."""

import re
from itertools import groupby, pairwise

from skeptree.readers.pdf.model import Page, Word, bounds

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def mirror_right_to_left(page: Page) -> None:
    sample = page.words[::5]
    if sum(_RIGHT_TO_LEFT.search(word.text) is not None for word in sample) <= len(sample) / 2:
        return
    page.mirrored = True
    for rect in [*page.words, *page.marks]:
        rect.x0, rect.x1 = page.width - rect.x1, page.width - rect.x0
    rows = groupby(page.words, lambda word: round(word.base))
    page.words = [word for _, row in rows for word in _in_reading_order(list(row))]


def _in_reading_order(row: list[Word]) -> list[Word]:
    """Latin words within the line still read from the left, so their stretch is turned back."""
    ordered: list[Word] = []
    for latin, group in groupby(sorted(row, key=lambda word: word.x0), _is_latin):
        words = list(group)
        if latin:
            extent = bounds(words)
            for word in words:
                word.x0, word.x1 = extent.x0 + extent.x1 - word.x1, extent.x0 + extent.x1 - word.x0
            words.reverse()
        ordered += words
    for before, word in pairwise(ordered):
        word.spaced = word.x0 - before.x1 > 0.1 * word.size
    return ordered


def _is_latin(word: Word) -> bool:
    return word.text.isascii() and any(map(str.isalpha, word.text))
