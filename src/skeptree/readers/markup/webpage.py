"""A paper saved as a web page, such as arXiv's HTML or a publisher's."""

import re
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from skeptree.paper import Paper
from skeptree.readers.document import describe
from skeptree.readers.markup.css import remove_hidden
from skeptree.readers.markup.pandoc import add_tex
from skeptree.readers.markup.walk import (
    HEADINGS,
    KIND,
    LABEL,
    LINE,
    Element,
    blocks_of,
    empty,
    parse,
    set_aside,
    text_of,
)
from skeptree.readers.outline import finish, heading_level
from skeptree.readers.text import read_text

_FURNITURE = re.compile(
    r"ltx_(page_(footer|header|navbar|logo)|rdf|ERROR|tag_note|bib_cited|TOC)|katex-html|MathJax_Preview|mjx-.*"
    r"|footnote-back|headerlink"
)
_KINDS = {
    "front": re.compile(r"ltx_(authors|dates?|keywords|classification)"),
    "abstract": re.compile(r"(ltx_)?abstract"),
    "reference": re.compile(r"ltx_bibitem|csl-entry"),
    "footnote": re.compile(r"ltx_note_outer|footnotes"),
}
_RUN_IN = re.compile(r"ltx_(runin|title_(theorem|proof|paragraph|keywords|classification|acknowledgements))")
_TAGS = {
    "ltx_tabular": "table",
    "ltx_tr": "tr",
    "ltx_td": "td",
    "ltx_listingline": "p",
    "ltx_caption": "figcaption",
}


def read_webpage(path: Path) -> Paper:
    root = parse(read_text(path), path.name)
    etree.strip_attributes(root, KIND, LABEL, LINE, "marker", "appendix")  # these are ours to set
    mark_mathematics(root)
    for furniture in [element for element in root.iter(etree.Element) if _is_furniture(element)]:
        empty(furniture)
    hidden = remove_hidden(root)
    add_tex(list(root.iter("math")), path.name)
    content = _content(root)
    for element in list(content.iter(etree.Element)):
        _interpret_classes(element)
    for picture in content.iter("img"):
        picture.set("src", unquote(picture.get("src", "")))
    return finish(_take_title(root), blocks_of(content), describe(path, "html"), hidden)


def mark_mathematics(root: Element) -> None:
    """LaTeX that was left for MathJax to draw."""
    for element in root.xpath(
        "//script[starts-with(@type, 'math/tex')]|//span[starts-with(@class, 'math ')]"
    ):
        if len(element) == 0:
            display = "display" in element.get("type", "") + element.get("class", "")
            element.tag, element.text = "math", re.sub(r"^\\[(\[]|\\[)\]]$", "", (element.text or "").strip())
            element.set("display", "block" if display else "inline")


def _is_furniture(element: Element) -> bool:
    return element.tag in ("nav", "button", "select", "dialog") or any(
        map(_FURNITURE.fullmatch, element.get("class", "").split())
    )


def _content(root: Element) -> Element:
    """The innermost article or main element that holds most of the page's text."""
    length = len("".join(root.itertext()))
    holders = [part for part in root.iter("article", "main") if len("".join(part.itertext())) > 0.7 * length]
    return holders[-1] if holders else root


def _take_title(root: Element) -> str:
    headings = root.xpath("//h1")
    marked = [heading for heading in headings if "title" in heading.get("class", "")]
    for heading in (marked or headings)[:1]:
        if (title := text_of(heading)) and not heading_level(title):
            empty(heading)
            return title
    return ""


def _interpret_classes(element: Element) -> None:
    for name in element.get("class", "").split():
        element.tag = _TAGS.get(name, element.tag)
        if kind := next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(name)), None):
            element.set(KIND, kind)
        if name == "ltx_note_outer":
            set_aside(element)
        elif name == "ltx_item":
            element.set("marker", "")
        elif name == "ltx_title_appendix":
            element.set("appendix", "yes")
        elif name == "ltx_eqn_table":
            _equations(element)
        elif _RUN_IN.fullmatch(name) and element.tag in HEADINGS:
            element.tag = "p"


def _equations(table: Element) -> None:
    """LaTeXML lays out a displayed formula and its number as a table."""
    lines = []
    for row in table.iter("tr"):
        number = row.xpath("string(.//*[contains(@class, 'ltx_tag')])").strip("() \n")
        tex = " ".join(formula.get("alttext", "") for formula in row.iter("math")).replace(
            "\\displaystyle", ""
        )
        lines.append(f"{tex} \\tag{{{number}}}" if tex and number else tex or text_of(row))
    empty(table)
    for tex in filter(None, lines):
        etree.SubElement(table, "math", display="block", alttext=tex)
