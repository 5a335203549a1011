"""Gives headings their levels, and finds the appendices."""

import re
from collections import Counter
from itertools import pairwise

from skeptree.readers.pdf import vocabulary as words
from skeptree.readers.pdf.headings import Heading, Style, alike, describe_heading, is_standard
from skeptree.readers.pdf.paragraphs import Part

_ALWAYS_TOP = re.compile(r"acknowledge?ments?$|additional (information|files)$|appendi\w+\b(?! \w\.\d)", re.I)


def set_levels(parts: list[Part]) -> None:
    headings = [describe_heading(part, set()) for part in parts if part.kind == "heading"]
    numerals = next((h.style for h in headings if h.number in ("II", "III")), None)
    depths = {h.part: depth for h in headings if (depth := _depth(h, numerals))}
    numbered: dict[Style, Counter[int]] = {}
    for heading in headings:
        if heading.part in depths:
            numbered.setdefault(heading.style, Counter())[depths[heading.part]] += 1
    top = _top_style(headings, depths)
    lesser = sorted({h.style for h in headings if top and not _reaches(h.style, top)}, reverse=True)
    outer = 1
    for heading in headings:
        part, style = heading.part, heading.style
        if part in depths:
            part.level = outer = depths[part]
        elif _is_top(heading, top) or set(numbered.get(style, ())) == {1}:
            part.level = outer = 1
        elif len(depths) >= 3:
            part.level = max(2, numbered[style].most_common(1)[0][0]) if style in numbered else outer + 1
        else:
            part.level = 2 + lesser.index(style) if style in lesser else 2
    if len(depths) < 3:
        _nest_lookalikes(parts, headings)
    _close_steps([heading.part for heading in headings])


def _depth(heading: Heading, numerals: Style | None) -> int:
    number = heading.number
    if numerals and number:  # I., then A., then 1.
        if re.fullmatch("[IVX]+", number) and (len(number) > 1 or heading.style[2:] == numerals[2:]):
            return 1
        if heading.part.text[len(number)] in ".)" and "." not in number:
            return 2 if number.isalpha() else 3
    if number.isalpha() and heading.part.text[len(number)] != ".":  # "A Proof" may begin with an article
        return 0
    return number.count(".") + 1 if number else 0


def _nest_lookalikes(parts: list[Part], headings: list[Heading]) -> None:
    """Where two levels look the same, a section that opens straight into a heading holds it, and its like."""
    flow = [part for part in parts if part.kind not in ("float", "footnote")]
    empty = {a for a, b in pairwise(flow) if a.kind == b.kind == "heading" and a.level == b.level == 1}
    inside = False
    for heading in headings:
        if heading.part in empty:
            inside = True
        elif heading.part.level == 1 and (_is_named_top(heading) or words.OPENS_PART.match(heading.name)):
            inside = False
        elif inside:
            heading.part.level += 1


def _is_named_top(heading: Heading) -> bool:
    named = words.REFERENCES.fullmatch(heading.name) or words.INTRODUCTION.fullmatch(heading.name)
    return bool(named or _ALWAYS_TOP.match(heading.name))


def _is_top(heading: Heading, top: Style | None) -> bool:
    if top is None or _is_named_top(heading) or _reaches(heading.style, top):
        return True
    first = heading.part.lines[0]
    if first.page.scanned:
        return is_standard(heading.name)
    too_wide_to_tell = first.x0 > first.lane.x0 + 2 and abs(first.xmid - first.lane.xmid) < 2
    return too_wide_to_tell and alike(heading.style, top)


def _top_style(headings: list[Heading], depths: dict[Part, int]) -> Style | None:
    first = Counter(h.style for h in headings if depths.get(h.part) == 1)
    if first.total() >= 2:
        return first.most_common(1)[0][0]
    standard = [h.style for h in headings if is_standard(h.name) and not words.BACK_MATTER.fullmatch(h.name)]
    counts = Counter(h.style for h in headings)
    repeated = [style for style in standard if counts[style] > 1] or [s for s, n in counts.items() if n > 1]
    return max(repeated or counts, default=None)


def _reaches(style: Style, top: Style) -> bool:
    if abs(style.size - top.size) > 0.25:
        return style.size > top.size
    return all(own >= wanted for own, wanted in zip(style[1:], top[1:], strict=True))


def _close_steps(headings: list[Part]) -> None:
    """No heading is more than one level below the one that holds it."""
    open_levels: list[int] = []
    for part in headings:
        while open_levels and open_levels[-1] >= part.level:
            open_levels.pop()
        open_levels.append(part.level)
        part.level = len(open_levels)


def mark_appendices(parts: list[Part]) -> None:
    """An appendix says that it is one, or comes after the references and is no usual part of a paper."""
    inside = after_references = False
    for part in parts:
        after_references |= part.kind == "reference"
        if part.kind == "heading" and part.level == 1:
            heading = describe_heading(part, set())
            lettered = heading.number.isalpha() and (inside or after_references)
            unusual = (
                after_references
                and not words.OPENS_PART.match(heading.name)
                and not is_standard(heading.name)
            )
            inside = bool(words.APPENDIX.match(heading.name) or lettered or unusual)
        part.appendix = inside
