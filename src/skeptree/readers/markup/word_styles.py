"""Word's formatting, which styles hand down, and the runs that it hides."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from skeptree.paper import HiddenText
from skeptree.readers.hidden import BLACK, WHITE, Colour, hex_colour, note, why_unseen
from skeptree.readers.markup.walk import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OFF = ("0", "false", "off")


class Styles:
    ORDINARY = "plain "

    def __init__(self, root: Element) -> None:
        self._root = root
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def chain(self, reference: Element | None) -> list[Element]:
        """The style that a pStyle, rStyle or tblStyle names, then those that it is based on."""
        styles: list[Element] = []
        while (style := self._by_id.get(value(reference))) is not None and style not in styles:
            styles.append(style)
            reference = style.find(f"{W}basedOn")
        return styles

    def of_paragraph(self, paragraph: Element, path: str) -> Element | None:
        """The paragraph property in force, such as "numPr/numId"."""
        holders = [paragraph, *self.chain(paragraph.find(f"{W}pPr/{W}pStyle"))]
        return _first(holders, "/".join(W + step for step in f"pPr/{path}".split("/")))

    def of_run(self, run: Element) -> dict[str, Element]:
        """The run properties in force, by name."""
        paragraph = next(run.iterancestors(f"{W}p"), run)
        holders = [
            run,
            *self.chain(run.find(f"{W}rPr/{W}rStyle")),
            *self.chain(paragraph.find(f"{W}pPr/{W}pStyle")),
        ]
        return {
            etree.QName(p).localname: p for holder in reversed(holders) for p in holder.iterfind(f"{W}rPr/*")
        }

    def heading_style(self, level: int) -> str:
        """The id of a style that pandoc takes for a heading."""
        style_id = f"SkeptreeHeading{level}"
        if style_id not in self._by_id:
            style = etree.SubElement(
                self._root, f"{W}style", {f"{W}type": "paragraph", f"{W}styleId": style_id}
            )
            etree.SubElement(style, f"{W}name", {f"{W}val": f"heading {level}"})
            self._by_id[style_id] = style
        return style_id

    def make_ordinary(self) -> None:
        """Renames the styles whose paragraphs pandoc would move out of reading order or into metadata."""
        for name in self._root.iterfind(f"{W}style/{W}name"):
            if re.search("title|author|date|abstract|caption|bibliography", value(name), re.I):
                name.set(f"{W}val", self.ORDINARY + value(name))


def value(element: Element | None) -> str:
    return "" if element is None else str(element.get(f"{W}val", ""))


def is_on(properties: dict[str, Element], name: str) -> bool:
    return name in properties and value(properties[name]) not in _OFF


def text_in(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t"))


def remove_hidden_runs(part: Element, styles: Styles, hidden: list[HiddenText]) -> None:
    runs = [(run, _why_hidden(run, styles)) for run in part.iter("{*}r") if run.find("{*}t") is not None]
    for how, group in groupby(runs, key=lambda pair: pair[1]):
        if how:
            note(hidden, "".join(_take_text(run for run, _ in group)), how)


def _take_text(runs: Iterator[Element]) -> Iterator[str]:
    for _, together in groupby(runs, key=lambda run: next(run.iterancestors(f"{W}p"), None)):
        for text in (text for run in together for text in run.findall("{*}t")):
            yield text.text or ""
            text.text = text.text if (text.text or "").isspace() else ""
        yield " "


def _why_hidden(run: Element, styles: Styles) -> str:
    properties = styles.of_run(run)
    if is_on(properties, "vanish"):
        return "hidden run"
    if (fill := properties.get("textFill")) is not None and "textOutline" not in properties:
        see_through = [number for alpha in fill.iter("{*}alpha") for number in alpha.values()]
        if fill.find("{*}noFill") is not None or any(re.fullmatch(r"9\d{4}|100000", n) for n in see_through):
            return "transparent"
    half_points = value(properties.get("sz"))
    ink = hex_colour(value(properties.get("color")))
    ground = ink and _ground(run, properties, styles)  # Word's automatic colour always stands out
    return why_unseen(ink or BLACK, ground, int(half_points) / 2 if half_points.isdecimal() else 10)


def _ground(run: Element, properties: dict[str, Element], styles: Styles) -> Colour | None:
    if (highlight := value(properties.get("highlight"))) not in ("", "none"):
        return {"white": WHITE, "black": BLACK}.get(highlight)
    if fill := _fill(properties.get("shd")):
        return fill
    for outer in run.iterancestors():
        if outer.tag == f"{W}p" and (fill := _fill(styles.of_paragraph(outer, "shd"))):
            return fill
        if fill := _fill(_first([outer], f"{W}tcPr/{W}shd")) or _fill(_first([outer], f"{W}tblPr/{W}shd")):
            return fill
        shaded = any(
            style.find(f".//{W}shd") is not None
            for style in styles.chain(outer.find(f"{W}tblPr/{W}tblStyle"))
        )
        if shaded or outer.tag == f"{W}txbxContent":
            return None
    return WHITE


def _fill(shading: Element | None) -> Colour | None:
    return None if shading is None else hex_colour(shading.get(f"{W}fill", ""))


def _first(holders: list[Element], path: str) -> Element | None:
    return next((found for holder in holders if (found := holder.find(path)) is not None), None)
