"""Where the text refers to a figure or a table by its number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skeptree.paper import Figure

_SERIES = r"(?P<series>(?i:supp\w*\.?|extended data|appendix(?: \w{1,2})?|online|SI)[ —–-]+|e(?=[FT]))?"
_KIND = (
    r"(?i:(?P<figure>fig(?:ure|ura)?|abb(?:ildung(?:en)?)?|рис\w{0,5}|图|図)"
    r"|tab(?:le|ela|la|ellen?|leaux?)?|tbl|таб\w{1,5}|表)(?i:s)?"
)
_NUMBER = r"(?:(?:[A-Z]{1,2}[.-]?)?\d{1,3}(?:\.\d{1,2})*(?!\d)|[IVX]+(?=[a-h]?\b))"
_PANELS = r"(?:\.?[A-Za-z]\d?\b|\s?\([^()]{1,20}\))?(?:\s?[,–—&-]\s?[A-Za-z]\b)*"
_HEAD = re.compile(rf"(?<![A-Za-z]){_SERIES}{_KIND}\.?[\s~(\[:-]{{0,2}}(?P<number>{_NUMBER}){_PANELS}")
_NEXT = re.compile(
    r"\s*(?:(?P<range>[–—−-]+|to|through)|(?:[,;]\s*)?(?:and|&|or|vs\.?|versus|e|y|und|et)|[,/+])\s*"
    rf"(?P<number>{_NUMBER}){_PANELS}"
)
_PLOS = re.compile(rf"\b(?P<number>S\d+) {_KIND}\b")
_ROMAN = {"I": 1, "V": 5, "X": 10}


class Label(NamedTuple):
    kind: str
    series: str  # "" for the main one; else such as "S", "A." or "3."
    number: int


@dataclass(frozen=True)
class Mention:
    label: Label
    start: int
    end: int
    certain: bool  # "Table 2, 5 runs" names one table, and "Tables 2, 5" two
    printed: str


def mentions(text: str) -> Iterator[Mention]:
    for head in (*_HEAD.finditer(text), *_PLOS.finditer(text)):
        kind = "figure" if head["figure"] else "table"
        prefix = "S" if head.groupdict().get("series") else ""
        last, end = _label(kind, prefix, head["number"]), head.end()
        yield Mention(last, head.start(), end, True, f"{kind.title()} {head['number']}")
        plural = bool(re.search(r"(?i)(?:fig(?:ure)?|tab(?:le)?)s", head[0]))
        while more := _NEXT.match(text, end):
            label, end = _label(kind, prefix, more["number"]), more.end()
            if more["range"]:
                for number in range(last.number + 1, min(label.number, last.number + 30)):
                    yield Mention(last._replace(number=number), head.start(), end, False, "")
                if label.series != last.series:
                    yield Mention(last._replace(number=label.number), head.start(), end, False, "")
            certain = plural and not re.match(r"\s*(?:%|,\d)", text[end:])
            yield Mention(label, head.start(), end, certain, f"{kind.title()} {more['number']}")
            last = label


def label_of(figure: Figure) -> Label | None:
    """None if it has no number, or one with parts such as "Figure 2—figure supplement 1"."""
    found = next(mentions(figure.label), None)
    if found is None or re.search(r"\w", figure.label[found.end :]):
        return None
    return found.label._replace(kind=figure.kind)


def _label(kind: str, prefix: str, printed: str) -> Label:
    if match := re.fullmatch(r"(.*?)(\d+)", printed):
        return Label(kind, re.sub(r"(?<=[A-Z])[.-]", "", match[1]) or prefix, int(match[2]))
    values = [_ROMAN[letter] for letter in printed]
    signed = (-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    return Label(kind, prefix, sum(signed))
