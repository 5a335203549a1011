"""Word's headings, whether styled or only typed in bold, with the numbers that Word would print."""

import re
from collections import defaultdict

from lxml import etree

from skeptree.readers.markup.walk import Element
from skeptree.readers.markup.word_styles import Styles, W, is_on, text_in, value
from skeptree.readers.numerals import styled
from skeptree.readers.outline import heading_level, is_caption

_FORMATS = {"upperLetter": "Alph", "lowerLetter": "alph", "upperRoman": "Roman", "lowerRoman": "roman"}


def mark_headings(document: Element, styles: Styles, numbering: Element | None) -> None:
    paragraphs = [p for p in document.iter(f"{W}p") if text_in(p).strip() and p.getparent().tag != f"{W}tc"]
    levels = {paragraph: level for paragraph in paragraphs if (level := _styled_level(paragraph, styles))}
    levels |= _typed_levels([p for p in paragraphs if p not in levels], styles, only_usual=len(levels) > 2)
    numbers = _Numbers(numbering)
    for paragraph in paragraphs:
        if paragraph in levels:
            list_id, depth = (
                value(styles.of_paragraph(paragraph, f"numPr/{name}")) for name in ("numId", "ilvl")
            )
            number = numbers.next(list_id, int(depth) if depth.isdecimal() else 0)
            _restyle(paragraph, styles.heading_style(levels[paragraph]), number)


def _styled_level(paragraph: Element, styles: Styles) -> int | None:
    outline = value(styles.of_paragraph(paragraph, "outlineLvl"))
    names = " ".join(
        value(style.find(f"{W}name")) for style in styles.chain(paragraph.find(f"{W}pPr/{W}pStyle"))
    )
    if names.lower().startswith("title") or len(text_in(paragraph)) > 300:
        return None
    if named := re.search(r"head(?:ing)? ?([1-6])", names, re.I):
        return int(named[1])
    return int(outline) + 1 if re.fullmatch("[0-5]", outline) else None


def _typed_levels(paragraphs: list[Element], styles: Styles, only_usual: bool) -> dict[Element, int]:
    """Short bold lines. One that looks like "Introduction" or "2 Results" is on top, and others are below."""
    looks = {paragraph: look for paragraph in paragraphs if (look := _bold_look(paragraph, styles))}
    usual = {p: level for p in looks if (level := heading_level(text_in(p).strip()))}
    if only_usual or not usual:
        return {p: level for p, level in usual.items() if not text_in(p).strip()[0].isdigit()}
    top = {looks[paragraph] for paragraph, level in usual.items() if level == 1}
    after_front_matter = list(looks)[list(looks).index(next(iter(usual))) :]
    return {p: min(usual.get(p) or (1 if looks[p] in top else 2), 6) for p in after_front_matter}


def _bold_look(paragraph: Element, styles: Styles) -> tuple[str, str, bool, bool] | None:
    text = text_in(paragraph).strip()
    if len(text) > 120 or text.endswith((".", ",")) or is_caption(text):
        return None
    runs = [styles.of_run(run) for run in paragraph.iter(f"{W}r") if text_in(run).strip()]
    if not runs or not all(is_on(run, "b") for run in runs):
        return None
    return (
        value(runs[0].get("sz")),
        value(styles.of_paragraph(paragraph, "jc")),
        is_on(runs[0], "i"),
        text.isupper(),
    )


def _restyle(paragraph: Element, style_id: str, number: str) -> None:
    etree.strip_elements(paragraph, f"{W}pPr")
    properties, run = etree.Element(f"{W}pPr"), etree.Element(f"{W}r")
    etree.SubElement(properties, f"{W}pStyle", {f"{W}val": style_id})
    etree.SubElement(run, f"{W}t").text = f"{number} " if number else ""
    paragraph[:0] = [properties, run]


class _Numbers:
    def __init__(self, numbering: Element | None) -> None:
        root = etree.Element("none") if numbering is None else numbering
        lists = {item.get(f"{W}abstractNumId"): item for item in root.iterfind(f"{W}abstractNum")}
        self._lists = {
            item.get(f"{W}numId"): lists.get(value(item.find(f"{W}abstractNumId")))
            for item in root.iterfind(f"{W}num")
        }
        self._counts: dict[Element, list[int]] = defaultdict(lambda: [0] * 9)

    def next(self, list_id: str, depth: int) -> str:
        definition = self._lists.get(list_id)
        levels = [] if definition is None else definition.findall(f"{W}lvl")[:9]
        if depth >= len(levels) or value(levels[depth].find(f"{W}numFmt")) == "bullet":
            return ""
        counts = self._counts[definition]
        counts[depth:] = [counts[depth] + 1] + [0] * (8 - depth)

        def printed(match: re.Match[str]) -> str:
            index = min(int(match[1]), len(levels)) - 1
            start, form = (value(levels[index].find(W + name)) for name in ("start", "numFmt"))
            return styled(
                max(counts[index], 1) - 1 + (int(start) if start.isdecimal() else 1),
                _FORMATS.get(form, "arabic"),
            )

        return re.sub("%([1-9])", printed, value(levels[depth].find(f"{W}lvlText")))
