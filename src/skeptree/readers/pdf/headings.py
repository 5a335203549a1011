"""Picks out the headings."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from skeptree.readers.pdf import vocabulary as words
from skeptree.readers.pdf.model import Body
from skeptree.readers.pdf.paragraphs import Part, emphasis, is_short

_NUMBER = re.compile(
    r"(?P<number>(?:\d{1,2}|[A-Z]|S\d)(?:\.\d{1,2}){1,3}|\d{1,2}|[IVX]{1,5}(?=\.)|[A-Z]|S\d)(?P<dot>[.)]?) (?=\S)"
)
_NOT_A_HEADING = re.compile(
    r"(Theorem|Lemma|Proposition|Corollary|Definition|Remark|Proof|Example|Algorithm|Assumption|Listing)\s*(\d|[A-Z]\.?\d|\.|$)"
    r"|.*(@|https?:|www\.| = |©)|[(\[•]|\d+: |\W*(Insert|Received|Accepted)\b",
    re.I,
)


class Style(NamedTuple):
    """Sorts from the least prominent to the most."""

    size: float
    centred: bool
    capitals: bool
    bold: bool
    upright: bool


@dataclass
class Heading:
    part: Part
    style: Style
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
    found = []
    for before, part, after in zip([None, *flow], flow, [*flow[1:], None], strict=False):
        if _could_head(part) and _is_heading(heading := describe_heading(part, marked), before, after, body):
            found.append(heading)
    for heading in _outside_references(_in_sequence(found)):
        heading.part.kind = "heading"


def _style(part: Part) -> Style:
    first = part.lines[0]
    bold, italic = emphasis(first) or (False, False)
    cased = [character for character in section_name(part.text) if character.lower() != character.upper()]
    capitals = len(cased) > 4 and sum(map(str.isupper, cased)) > 0.85 * len(cased)
    return Style(first.size, any(line.is_centred for line in part.lines), capitals, bold, not italic)


def describe_heading(part: Part, marked: set[str]) -> Heading:
    match, name = _NUMBER.match(part.text), section_name(part.text)
    sure = is_standard(name) or bool(words.APPENDIX.match(part.text)) or words.letters(name) in marked
    return Heading(part, _style(part), match["number"] if match else "", name, sure)


def _could_head(part: Part) -> bool:
    if part.kind != "paragraph" or len(part.lines) > 3:
        return False
    text = part.text
    name = section_name(text)
    if len(text) > 180 or text[-1] in ",;-" or _NOT_A_HEADING.match(text):
        return False
    cells = any(b.x0 - a.x1 > 1.5 * b.size for line in part.lines for a, b in pairwise(line.words[1:]))
    cased = name != text.strip(" .:|■") or not name[:2].islower()
    return sum(map(str.isalpha, name)) >= max(2, 0.5 * len(name)) and cased and not cells


def _is_heading(heading: Heading, before: Part | None, after: Part | None, body: Body) -> bool:
    part, style = heading.part, heading.style
    text, first = part.text, part.lines[0]
    larger, sentence = first.size > 1.08 * body.size, text.endswith(".")
    strong = larger or style.bold
    other_face = first.font.name != body.font.name and not (first.font.mono or first.font.maths)
    set_apart = strong or style.capitals or other_face or style.centred
    if is_standard(heading.name) or words.ABSTRACT.fullmatch(heading.name):
        return set_apart or not sentence
    if first.size < 0.78 * body.size:
        return False
    if heading.sure and (set_apart or len(text) < 60):
        return strong or style.capitals or not sentence
    if first.page.scanned:
        return _is_scanned_heading(heading)
    if any(emphasis(line) is None for line in part.lines):
        return False
    if heading.number and (not heading.number.isalpha() or text[len(heading.number)] == "."):
        dotted = (
            "." in heading.number
            and len(text) < 70
            and heading.name[0].isupper()
            and ". " not in heading.name
        )
        return strong or ((set_apart or dotted) and not sentence)
    if not after:
        return larger and style.bold
    if before and before.kind == "paragraph" and len(before.lines) > 1 and before.text[-1] in ",-":
        return False
    if (after.size > 1.15 * first.size and not style.bold) or (text[-1] in ".:" and not larger):
        return False
    if strong:
        return first.size > 0.88 * body.size or after.size <= first.size
    return (other_face or style.capitals) and len(text) < 100 and _leads(part, after)


def _leads(part: Part, after: Part) -> bool:
    """Italics or another face make a heading only on a short line that a new paragraph follows."""
    opens = len(after.text) > 100 and not after.text[0].islower()
    return opens and is_short(part.lines[-1], after.lines[0]) and part.size >= after.size - 1.1


def _is_scanned_heading(heading: Heading) -> bool:
    """OCR knows no bold or italics, so numbers and capitals must do."""
    tokens, first = heading.name.split(), heading.part.lines[0]
    if any(word.doubtful for word in first.words if len(word.text) > 3) or heading.part.text[-1] in ".:":
        return False
    real = [token for token in tokens if len(token) > 3 and token.strip(":,").replace("-", "").isalpha()]
    if sum(map(len, real)) < max(7, 0.6 * len(heading.name)) or not tokens[0][0].isupper():
        return False
    titled = all(token[0].isupper() for token in real)
    return heading.style.capitals or bool(heading.number and (titled or len(tokens) <= 6))


def _in_sequence(found: list[Heading]) -> list[Heading]:
    """A numbered list in bold is told from numbered sections by its type, which is not theirs."""
    top = [h for h in found if h.number.isdecimal()]
    if len(top) < 3:
        return found
    best = max(top, key=lambda h: (h.sure, h.style.size, sum(o.style == h.style for o in top))).style
    return [
        h
        for h in found
        if h not in top or h.sure or h.part.page.scanned or alike(h.style, best) or h.style.size > best.size
    ]


def alike(a: Style, b: Style) -> bool:
    return abs(a.size - b.size) <= 0.5 and (a.bold, a.upright) == (b.bold, b.upright)


def _outside_references(found: list[Heading]) -> list[Heading]:
    """Only a heading like those of the text ends a reference list; bold names and italic titles do not."""
    kept: list[Heading] = []
    listing = None
    for heading in found:
        if not listing or heading.sure or "." in heading.number or _ends_list(heading, listing.style):
            kept.append(heading)
            listing = heading if words.REFERENCES.fullmatch(heading.name) else None
    return kept


def _ends_list(heading: Heading, style: Style) -> bool:
    as_strong = heading.style.size > style.size - 0.5 and heading.style.bold >= style.bold
    return as_strong and not re.search(r"\(\d{4}|\d{4}\.|\w\., ", heading.name)
