"""An HTML tree, in reading order, as blocks."""

import re
from typing import Any, TypeAlias, cast

from lxml import etree, html

from skeptree.errors import InputError
from skeptree.paper import Block, PassageKind
from skeptree.readers.outline import is_caption
from skeptree.readers.tables import Cell, table_block

Element: TypeAlias = Any  # lxml ships no types

KIND = "skeptree-kind"  # set by a format's reader: the kind of the passages inside this element
LINE = "skeptree-line"
LABEL = "skeptree-label"
_ASIDE = "skeptree-aside"

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "figcaption", "figure", "footer", "header", "hr", "li", "main", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|&#0*(?:[12]?\d|3[01]|6553[45]|x0*(?:1?[\da-f]|fff[ef]))\b;?", re.I
)
_REPOSITORY = re.compile(
    r"https?://(www\.)?(github\.com|gitlab\.com|osf\.io|zenodo\.org|huggingface\.co|figshare\.com"
    r"|anonymous\.4open\.science|aspredicted\.org|datadryad\.org)/[\w./?=#-]{1,100}"
)


def parse(markup: str, name: str) -> Element:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)  # pictures may be written into the page
    root = etree.fromstring(_CONTROL.sub(" ", markup).encode(), parser)
    if root is None:
        raise InputError(f"{name} holds no text.")
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise InputError(f"{name} cannot be read to its end: {parser.error_log.last_error.message.strip()}")
    return root


def blocks_of(root: Element) -> list[Block]:
    walk = _Walk()
    walk.visit(root, "paragraph")
    walk.flush("paragraph")
    return walk.blocks


def text_of(element: Element) -> str:
    """All that the element prints, on one line."""
    return " ".join(_inline(element).split())


def empty(element: Element) -> None:
    """Removes an element but not the text that follows it."""
    element.clear(keep_tail=True)
    element.tag = "span"


def set_aside(element: Element) -> None:
    """Moves a footnote or float to the end of the paragraph or heading that it interrupts."""
    hosts = list(element.iterancestors("p", "table", "figcaption", *HEADINGS))
    if hosts:
        stand_in = element.makeelement("span")
        stand_in.tail, element.tail = element.tail, None
        element.getparent().replace(element, stand_in)
        last = hosts[-1]
        while not last.tail and last.getnext() is not None and last.getnext().get(_ASIDE):
            last = last.getnext()
        element.set(_ASIDE, "yes")
        element.tail, last.tail = last.tail, None
        last.addnext(element)


def _inline(element: Element) -> str:
    if not isinstance(element.tag, str):
        return ""
    if element.tag == "math":
        return f"${tex}$" if (tex := _tex(element)) else ""
    text = (element.text or "") + "".join(_inline(child) + (child.tail or "") for child in element)
    if element.tag in ("sup", "sub") and text.strip() not in ("", "st", "nd", "rd", "th", "®", "™", "*"):
        mark, script = "^" if element.tag == "sup" else "_", text.strip()
        script = script if script.isalnum() else f"{{{script}}}"
        return mark + script + " " * text[-1].isspace()
    return f" {text} " if element.tag in _BLOCKS or element.tag == "br" else text


def _tex(math: Element) -> str:
    return " ".join((math.get("alttext") or "".join(math.itertext())).split())


class _Walk:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._text: list[str] = []
        self._marker = ""  # a list item's number, waiting for its text
        self._links: list[str] = []
        self._pictures: list[str] = []  # waiting for their caption
        self._line: int | None = None

    def visit(self, element: Element, kind: PassageKind) -> None:
        if not isinstance(element.tag, str):
            return
        tag, own_kind = element.tag, element.get(KIND)
        if tag in _BLOCKS or own_kind or (tag == "math" and element.get("display") == "block"):
            self.flush(kind)
            self._line = int(element.get(LINE, "0")) or self._line
            self._block(element, cast(PassageKind, own_kind or kind))
        elif tag in ("math", "sup", "sub", "br"):
            self._text.append(_inline(element))
        elif tag == "img":
            self._picture(element.get("src", ""))
        else:
            # "Our code is here" says nothing without its address.
            if tag == "a" and _REPOSITORY.fullmatch(element.get("href", "")):
                self._links.append(element.get("href"))
            self._children(element, kind)

    def flush(self, kind: PassageKind) -> None:
        text = " ".join("".join(self._text).split())
        links = [
            link for link in dict.fromkeys(self._links) if link.partition("//")[2].rstrip("/") not in text
        ]
        self._text, self._links = [], []
        if text:
            linked = f" [links: {' '.join(links)}]" if links and kind == "paragraph" else ""
            self._add(Block(kind, self._marker + text + linked))
            self._marker = ""

    def _block(self, element: Element, kind: PassageKind) -> None:
        tag = element.tag
        if tag in HEADINGS:
            self._add(
                Block("heading", text_of(element), level=int(tag[1]), appendix=bool(element.get("appendix")))
            )
        elif tag == "math":
            self._add(Block("equation", f"$${_tex(element)}$$"))
        elif tag == "pre":
            self._add(Block("code", _inline(element).strip()))
        elif tag == "figure":
            self._figure(element, kind)
        elif tag in ("figcaption", "caption"):
            self._add(Block("caption", text_of(element), label=element.get(LABEL, "")))
        elif element.get(KIND) == "reference":
            self._add(Block(kind, text_of(element)))
        elif tag == "table" and not _is_layout(element):
            self._table(element)
        else:
            if tag == "ol":
                _number_items(element)
            self._marker = element.get("marker", self._marker) if tag == "li" else self._marker
            self._children(element, kind)
            self.flush(kind)

    def _children(self, element: Element, kind: PassageKind) -> None:
        self._text.append(element.text or "")
        for child in element:
            self.visit(child, kind)
            self._text.append(child.tail or "")

    def _figure(self, figure: Element, kind: PassageKind) -> None:
        start = len(self.blocks)
        self._children(figure, kind)
        self.flush(kind)
        captions = [block for block in self.blocks[start:] if block.kind == "caption"]
        if not captions:
            return
        main = next((block for block in captions if is_caption(block.text)), captions[-1])
        for caption in captions:
            if not is_caption(caption.text):
                caption.caption_of, caption.figure_files = None, []
        main.figure_files = (
            main.figure_files if sum(is_caption(c.text) for c in captions) > 1 else _sources(figure)
        )
        main.caption_of = (
            "table" if figure.find(".//table") is not None and not main.figure_files else "figure"
        )
        self._pictures = []

    def _table(self, table: Element) -> None:
        for caption in table.findall("caption"):
            self._add(Block("caption", text_of(caption), caption_of="table"))
        rows = [
            [
                Cell(text_of(cell), _span(cell, "colspan"), _span(cell, "rowspan"))
                for cell in row.xpath("td|th")
            ]
            for row in table.xpath("tr|*/tr")
        ]
        self._add(table_block(rows))
        self._pictures += _sources(table)

    def _picture(self, source: str) -> None:
        if not source or source.startswith("data:"):
            return
        # Some styles put the caption above: "Figure 1", perhaps its title, then the picture.
        above = [
            b for b in self.blocks[-2:] if is_caption(b.text) and not b.figure_files and b.text[0] in "Ff"
        ]
        (above[-1].figure_files if above else self._pictures).append(source)

    def _add(self, block: Block) -> None:
        block.line = self._line
        if block.kind == "caption" or is_caption(block.text):
            block.figure_files, self._pictures = self._pictures, []
        elif len(block.text) > 200 or block.kind == "heading":
            self._pictures = []
        self.blocks.append(block)


def _sources(element: Element) -> list[str]:
    return [
        source
        for source in element.xpath(".//img/@src", smart_strings=False)
        if not source.startswith("data:")
    ]


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "")
    return int(value) if re.fullmatch("[0-9]{1,3}", value) else 1


def _number_items(items: Element) -> None:
    for number, item in enumerate(items.findall("li"), _span(items, "start")):
        if item.get("marker") is None:
            item.set("marker", f"{number}. ")


def _is_layout(table: Element) -> bool:
    """Whether the table only arranges a page or frames a box of text."""
    cells = table.xpath("(tr|*/tr)/*[self::td or self::th]")
    return len(cells) < 2 or bool(table.xpath(".//h1|.//h2|.//h3|.//h4|.//table[count(.//td) > 3]"))
