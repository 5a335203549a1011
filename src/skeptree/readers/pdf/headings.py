"""Picks out the headings and gives them levels."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from skeptree.readers.pdf import vocabulary as words
from skeptree.readers.pdf.model import Body
from skeptree.readers.pdf.paragraphs import Part, emphasis, is_short

_NUMBER = re.compile(
    r"(?P<number>(?:\d{1,2}|[A-Z]|S\d)(?:\.\d{1,2}){1,3}|\d{1,2}|[IVX]{1,5}(?=\.)|[A-Z]|S\d)(?P<dot>[.)]?) (?=\S)"
)
_NOT_A_HEADING = re.compile(
    r"(Theorem|Lemma|Proposition|Corollary|Definition|Remark|Proof|Example|Algorithm|Assumption|Listing)\s*(\d|[A-Z]\.?\d|\.|$)"
    r"|.*(@|https?:|www\.| = )|[(\[•]|\W*(Insert|Received|Accepted)\b",
    re.I,
)


class _Style(NamedTuple):
    """Sorts from the least prominent to the most."""

    size: float
    centred: bool
    capitals: bool
    bold: bool
    upright: bool


@dataclass
class _Heading:
    part: Part
    style: _Style
    number: str
    name: str
    sure: bool  # by its name or by a bookmark


def section_name(text: str) -> str:
    match = _NUMBER.match(text)
    return text[match.end() if match else 0 :].strip(" .:|■")


def is_standard(name: str) -> bool:
    patterns = (words.INTRODUCTION, words.MAIN_PART, words.REFERENCES, words.BACK_MATTER)
    return any(pattern.fullmatch(name) for pattern in patterns)


def mark_headings(parts: list[Part], body: Body, bookmarks: list[str]) -> None:
    marked = {words.letters(section_name(title)) for title in bookmarks}
    flow = [part for part in parts if part.kind not in ("float", "footnote")]
    found = [
        heading
        for index, part in enumerate(flow)
        if (
            heading := _candidate(
                part, flow[index - 1] if index else None, flow[index + 1 : index + 2], body, marked
            )
        )
    ]
    for heading in _outside_references(_in_sequence(found)):
        heading.part.kind = "heading"


def _style(part: Part) -> _Style:
    first = part.lines[0]
    bold, italic = emphasis(first) or (False, False)
    cased = [character for character in section_name(part.text) if character.lower() != character.upper()]
    capitals = len(cased) > 4 and sum(map(str.isupper, cased)) > 0.85 * len(cased)
    return _Style(
        round(2 * first.size) / 2, any(line.is_centred for line in part.lines), capitals, bold, not italic
    )


def _describe(part: Part, marked: set[str]) -> _Heading:
    match, name = _NUMBER.match(part.text), section_name(part.text)
    sure = is_standard(name) or bool(words.APPENDIX.match(part.text)) or words.letters(name) in marked
    return _Heading(part, _style(part), match["number"] if match else "", name, sure)


def _candidate(
    part: Part, before: Part | None, after: list[Part], body: Body, marked: set[str]
) -> _Heading | None:
    text, first, last = part.text, part.lines[0], part.lines[-1]
    if part.kind != "paragraph" or len(part.lines) > 3 or len(text) > 180 or _NOT_A_HEADING.match(text):
        return None
    heading = _describe(part, marked)
    name, style = heading.name, heading.style
    count = sum(map(str.isalpha, name))
    if count < max(2, 0.5 * len(name)) or (name[0].islower() and not heading.number) or text[-1] in ",;-":
        return None
    if any(emphasis(line) is None for line in part.lines) and not heading.sure:
        return None
    larger = first.size > 1.08 * body.size
    other_face = first.font.name != body.font.name and not (first.font.mono or first.font.maths)
    set_apart = larger or style.bold or style.capitals or other_face or style.centred
    if is_standard(name) or words.ABSTRACT.fullmatch(name):
        return heading if set_apart or not text.endswith(".") else None
    if first.size < 0.78 * body.size or not (after or heading.sure):
        return None
    if heading.sure and (set_apart or (len(text) < 60 and not text.endswith("."))):
        return heading if larger or style.bold or style.capitals or not text.endswith(".") else None
    if first.page.scanned:
        sure = not any(word.doubtful for word in first.words if len(word.text) > 3) and count > 6
        titled = (
            name.istitle()
            or style.capitals
            or sum(w[0].isupper() for w in name.split()) > len(name.split()) / 2
        )
        return (
            heading
            if sure and titled and (heading.number or style.capitals) and text[-1] not in ".:"
            else None
        )
    if (heading.number and not heading.number.isalpha()) or (
        heading.number and text[len(heading.number)] == "."
    ):
        plain = "." in heading.number and len(text) < 70 and not text.endswith(".")
        return heading if (set_apart and (larger or style.bold or not text.endswith("."))) or plain else None
    if not after or (after[0].size > first.size * 1.15 and not style.bold):
        return None
    if before and before.kind == "paragraph" and len(before.lines) > 1 and before.lines[-1].text[-1] in ",-":
        return None
    if text.endswith((".", ":")) and not larger:
        return None
    if larger or style.bold:
        return heading if first.size > 0.88 * body.size or after[0].size <= first.size else None
    leads = len(after[0].text) > 100 and not after[0].text[0].islower() and is_short(last, after[0].lines[0])
    return (
        heading
        if (other_face or style.capitals) and leads and len(text) < 100 and first.size >= after[0].size - 1.1
        else None
    )


def _in_sequence(found: list[_Heading]) -> list[_Heading]:
    """A numbered list in bold is told from numbered sections by its type, which is not theirs."""
    top = [h for h in found if h.number.isdecimal()]
    if len(top) < 3:
        return found
    best = max(top, key=lambda h: (h.sure, h.style.size, sum(o.style == h.style for o in top))).style
    return [
        h
        for h in found
        if h not in top or h.sure or h.part.page.scanned or _alike(h.style, best) or h.style.size > best.size
    ]


def _alike(a: _Style, b: _Style) -> bool:
    return abs(a.size - b.size) <= 0.5 and (a.bold, a.upright) == (b.bold, b.upright)


def _outside_references(found: list[_Heading]) -> list[_Heading]:
    """Only a heading like those of the text ends a reference list; bold names and italic titles do not."""
    kept: list[_Heading] = []
    listing = None
    for heading in found:
        known = heading.sure or (
            listing
            and heading.style.size >= listing.style.size
            and heading.style.bold >= listing.style.bold
            and not re.search(r"\d{4}|\w\., ", heading.name)
        )
        if not listing or known or "." in heading.number:
            kept.append(heading)
            listing = heading if words.REFERENCES.fullmatch(heading.name) else None
    return kept


def set_levels(parts: list[Part]) -> None:
    headings = [_describe(part, set()) for part in parts if part.kind == "heading"]
    roman = any(h.number in ("II", "III") for h in headings)
    depths = {h.part: depth for h in headings if (depth := _depth(h, roman, headings))}
    numbered: dict[_Style, Counter[int]] = {}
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
        elif _is_top(heading, top) or (
            style in numbered and min(numbered[style]) == 1 and len(numbered[style]) == 1
        ):
            part.level = outer = 1
        elif len(depths) >= 3:
            part.level = max(2, numbered[style].most_common(1)[0][0]) if style in numbered else outer + 1
        else:
            part.level = 2 + lesser.index(style) if style in lesser else 2
    _close_steps([heading.part for heading in headings])
    _mark_appendices(headings)


def _depth(heading: _Heading, roman: bool, headings: list[_Heading]) -> int:
    number = heading.number
    if roman and number:  # I., then A., then 1.
        numerals = [h.style for h in headings if h.number in ("II", "III")]
        if re.fullmatch("[IVX]+", number) and (len(number) > 1 or heading.style[2:] == numerals[0][2:]):
            return 1
        return 2 if number.isalpha() else 3 if number.isdecimal() else number.count(".") + 1
    if (
        number.isalpha() and heading.part.text[1] != "."
    ):  # "A Proof" may be an appendix, or begin with an article
        return 0
    return number.count(".") + 1 if number else 0


def _top_style(headings: list[_Heading], depths: dict[Part, int]) -> _Style | None:
    first = Counter(h.style for h in headings if depths.get(h.part) == 1)
    if first.total() >= 2:
        return first.most_common(1)[0][0]
    standard = [h.style for h in headings if is_standard(h.name) and not words.BACK_MATTER.fullmatch(h.name)]
    counts = Counter(h.style for h in headings)
    repeated = [style for style in standard if counts[style] > 1] or [s for s, n in counts.items() if n > 1]
    return max(repeated or counts, default=None)


def _reaches(style: _Style, top: _Style) -> bool:
    if abs(style.size - top.size) > 0.5:
        return style.size > top.size
    return all(own >= wanted for own, wanted in zip(style[1:], top[1:], strict=True))


def _is_top(heading: _Heading, top: _Style | None) -> bool:
    named = words.REFERENCES.fullmatch(heading.name) or words.INTRODUCTION.fullmatch(heading.name)
    appendix = re.match(r"(?i)appendi\w+\b(?! \w\.\d)", heading.part.text)
    wide = heading.part.lines[0].width > 0.8 * heading.part.lines[0].lane.width  # too wide to look centred
    style = (
        heading.style._replace(centred=True)
        if wide
        and top
        and _alike(heading.style, top)
        and heading.part.lines[0].x0 > heading.part.lines[0].lane.x0 + 2
        else heading.style
    )
    return bool(
        top is None
        or named
        or appendix
        or _reaches(style, top)
        or (heading.part.page.scanned and is_standard(heading.name))
    )


def _close_steps(headings: list[Part]) -> None:
    """No heading is more than one level below the one that holds it."""
    open_levels: list[int] = []
    for part in headings:
        while open_levels and open_levels[-1] >= part.level:
            open_levels.pop()
        open_levels.append(part.level)
        part.level = len(open_levels)


def _mark_appendices(headings: list[_Heading]) -> None:
    inside = after_references = False
    for heading in headings:
        name = heading.name
        if words.REFERENCES.fullmatch(name):
            after_references, inside = True, False
        elif heading.part.level == 1:
            main = is_standard(name) and not heading.number.isalpha()
            lettered = heading.number.isalpha() and inside
            inside = bool(
                words.APPENDIX.match(heading.part.text) or lettered or (after_references and not main)
            )
        heading.part.appendix = inside
