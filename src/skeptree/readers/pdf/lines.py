"""Joins words into lines, and spells a line with its spaces, superscripts and subscripts."""

import re
import unicodedata
from itertools import accumulate, pairwise

from skeptree.readers.pdf.model import Font, Line, Page, Rect, Word, bounds

_WIDEST_SPACE = 1.3  # of the font size
_NOT = "\u0338"
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NUMERAL = re.compile(r"[\d+\-−–, ]+")
_NEEDS_NO_SIGN = re.compile(r"st|nd|rd|th|[^\w]+")


def build_lines(page: Page) -> None:
    """Lines end at wide gaps, so none crosses from one column or cell into the next. Turned words stay out."""
    upright = _negated([word for word in page.words if not word.turned])
    _lower_drop_caps(upright)
    groups: list[list[Word]] = []
    anchor, right = None, 0.0
    for word in upright:
        if anchor and _follows(word, anchor, right):
            groups[-1].append(word)
            right = max(right, word.x1)
            if word.size > 1.1 * anchor.size or (word.size >= anchor.size and not _floats(word)):
                anchor = word
        else:
            groups.append([word])
            anchor, right = word, word.x1
    page.lines = [make_line(words, page, order) for order, words in enumerate(groups)]
    page.words = [word for word in page.words if word.turned]


def _floats(word: Word) -> bool:
    """Roots, sums and tall brackets have baselines of their own."""
    return word.font.maths and not word.text[0].isalnum()


def _follows(word: Word, anchor: Word, right: float) -> bool:
    size = max(word.size, anchor.size)
    rise = abs(word.base - anchor.base)
    back = 3 if word.size < 0.9 * anchor.size else 0.8  # a subscript returns to stand under a superscript
    near = -back * size < word.x0 - right < _WIDEST_SPACE * size
    return near and (rise < 0.55 * size or (rise < size and (_floats(word) or _floats(anchor))))


def _negated(words: list[Word]) -> list[Word]:
    """TeX draws "≠" as a slash and then "="; read apart, they would say the opposite."""
    for slash, sign in pairwise(words):
        if slash.text[-1:] == _NOT:
            sign.text = unicodedata.normalize("NFC", sign.text[0] + _NOT) + sign.text[1:]
            slash.text, sign.spaced = slash.text[:-1], slash.spaced
    return [word for word in words if word.text]


def _lower_drop_caps(words: list[Word]) -> None:
    for cap, rest in pairwise(words):
        large = len(cap.text) == 1 and cap.size > 1.9 * rest.size and cap.text.isupper()
        if large and abs(rest.x0 - cap.x1) < rest.size and cap.y0 < rest.base < cap.base - rest.size / 2:
            cap.size, cap.base, cap.font, cap.x1 = rest.size, rest.base, rest.font, rest.x0


def make_line(words: list[Word], page: Page, order: int, lane: Rect | None = None) -> Line:
    main, size = _main_word(words)
    x0, x1 = min([word.x0 for word in words]), max([word.x1 for word in words])
    box = bounds(words) if main.turned else Rect(x0, main.base - 0.8 * size, x1, main.base + 0.22 * size)
    line = Line(x0, box.y0, x1, box.y1, words, "", main.base, size, main.font, page, order, lane or box)
    respell(line)
    text = line.text
    letters = sum(map(str.isalpha, text))
    line.is_wordy = len(text) >= (24 if text[-1] < "\u2e80" else 12) and letters > 0.55 * len(text)
    return line


def _main_word(words: list[Word]) -> tuple[Word, float]:
    """A word in the line's own type, and the size of that type."""
    weights: dict[tuple[float, Font], int] = {}
    for word in words:
        weights[word.size, word.font] = weights.get((word.size, word.font), 0) + len(word.text)
    if len(weights) == 1:
        return words[0], words[0].size
    style = max(weights, key=weights.__getitem__)
    main = next(word for word in words if (word.size, word.font) == style)
    largest = max(words, key=lambda word: 0 if _floats(word) else word.size)
    if not 1.15 * main.size < largest.size < 1.8 * main.size:
        return main, main.size
    if abs(largest.base - main.base) > 0.1 * main.size:  # its subscripts outweigh it
        return largest, largest.size
    small_capitals = main.text.isupper() and largest.font == main.font
    return main, largest.size if small_capitals else main.size


def merge_rows(lines: list[Line], lane: Rect | None = None) -> list[Line]:
    """One line for each printed row of a column, from the top."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        main = max(rows[-1], key=lambda part: len(part.text)) if rows else line
        if rows and abs(line.base - main.base) < 0.5 * max(line.size, main.size):
            rows[-1].append(line)
        else:
            rows.append([line])
    merged = []
    for row in rows:
        row.sort(key=lambda line: line.x0)
        words = [word for line in row for word in line.words]
        one = row[0] if len(row) == 1 else make_line(words, row[0].page, min(line.order for line in row))
        one.lane, one.parts = lane or row[0].lane, row if len(row) > 1 else one.parts
        merged.append(one)
    return merged


def respell(line: Line) -> None:
    """Writes the line's text from its words."""
    pieces = _spell(line)
    line.text, line.ends = "".join(pieces), tuple(accumulate(map(len, pieces)))


def _spell(line: Line) -> list[str]:
    """Each word's text, with the space before it. "10" and a raised "3" must not become "103"."""
    pieces = []
    previous, right, before, numeral = None, line.words[0].x1, 0, False
    for index, word in enumerate(line.words):
        text, shift = word.text, 0 if word.size == line.size else _shift(word, line)
        space = previous is not None and _is_apart(word, previous, word.x0 - right, line.size)
        if shift and (shift != before or space):
            script = _script(line, index, shift)
            numeral = bool(_NUMERAL.fullmatch(script)) and (shift > 0 or script.isdigit())
            if not (numeral or space or not previous or _NEEDS_NO_SIGN.fullmatch(script)):
                text = ("^" if shift > 0 else "_") + text
            word.doubtful |= before == -shift and _is_fraction(line, index)
        if shift and numeral:
            text = text.translate(_RAISED if shift > 0 else _LOWERED)
        pieces.append(" " + text if space else text)
        previous, before = word, shift
        if word.x1 > right:
            right = word.x1
    return pieces


def _is_apart(word: Word, previous: Word, gap: float, size: float) -> bool:
    if word.turned or gap < -3 * size:
        return word.spaced or gap < -3 * size
    if not word.spaced:
        return gap > 0.19 * size
    if previous.font.italic and word.font == previous.font and not word.font.maths:
        return gap > -0.25 * size  # the boxes of slanted letters overlap across a space
    overhang = 0.12 if previous.text[-1] == "f" or word.text[0] in "jfJ" else 0
    return gap > (0.04 - overhang * (not word.font.maths)) * size


def _shift(word: Word, line: Line) -> int:
    if word.size > 0.88 * line.size or word.turned:
        return 0
    rise = (line.base - word.base) / line.size
    return 1 if rise > 0.2 else -1 if rise < -0.08 else 0


def _script(line: Line, index: int, shift: int) -> str:
    end = index + 1
    while end < len(line.words) and _shift(line.words[end], line) == shift:
        end += 1
    return "".join(word.text for word in line.words[index:end])


def _is_fraction(line: Line, index: int) -> bool:
    """One script over another, centred or with no letter to carry them."""
    start = index - 1
    while start and _shift(line.words[start - 1], line):
        start -= 1
    return start == 0 or line.words[start].x0 - line.words[start - 1].x1 > 0.15 * line.size


def turned_lines(words: list[Word], page: Page) -> list[Line]:
    """Axis labels and slanted column heads, each as one line that stands where it ends."""
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        if last and abs(word.xmid - last.xmid) < 0.4 * word.size and word.shared_height(last) > -word.size:
            groups[-1].append(word)
        else:
            groups.append([word])
    lines = [make_line(group, page, len(page.lines)) for group in groups]
    for line in lines:
        line.base = line.y1
    return lines


def in_drawing_order(rows: list[Line]) -> list[Line]:
    """A formula as its source ran, with a fraction written as (a)/(b)."""
    parts = sorted((part for row in rows for part in row.parts or [row]), key=lambda part: part.order)
    for upper, lower in pairwise(parts):
        stacked = upper.base < lower.base and abs(upper.xmid - lower.xmid) < 0.5 * upper.size
        bars = (m for m in upper.page.marks if m.height <= 4 and upper.base < m.ymid < lower.base)
        if stacked and any(abs(bar.xmid - upper.xmid) < upper.size for bar in bars):
            for part, after in ((upper, ")/"), (lower, ")")):
                part.words[0].text = "(" + part.words[0].text
                part.words[-1].text += after
                respell(part)
    return parts
