"""JATS, the XML of PubMed Central and of most journals. Attached peer reviews are left out."""

import re
from html import unescape
from pathlib import Path

from lxml import etree

from skeptree.errors import InputError
from skeptree.paper import Paper
from skeptree.readers.document import describe
from skeptree.readers.markup.css import remove_hidden
from skeptree.readers.markup.pandoc import add_tex
from skeptree.readers.markup.walk import KIND, LABEL, Element, blocks_of, empty, set_aside, text_of
from skeptree.readers.outline import finish
from skeptree.readers.text import read_text

_NOT_PRINTED = (
    "sub-article",
    "response",
    "object-id",
    "alt-text",
    "long-desc",
    "permissions",
    "institution-id",
    "contrib-id",
)
_SECTIONS = {
    "sec": "",
    "app": "Appendix",
    "ack": "Acknowledgments",
    "ref-list": "References",
    "abstract": "Abstract",
}
_TAGS = {
    **dict.fromkeys(["fig", "table-wrap"], "figure"),
    **dict.fromkeys(["graphic", "inline-graphic"], "img"),
    **dict.fromkeys(["preformat", "code"], "pre"),
    **dict.fromkeys(
        ["boxed-text", "disp-quote", "statement", "supplementary-material", "notes", "title"], "div"
    ),
    **dict.fromkeys(["def-item", "list", "table-wrap-foot"], "div"),
    "list-item": "li",
    "break": "br",
}
_FRONT = (
    "contrib-group[not(contrib/@contrib-type='editor')]|aff|author-notes|kwd-group|funding-group"
    "|custom-meta-group//meta-value"
)
_SPACED = (
    "name|string-name|contrib|aff|award-group|kwd-group|def-item|person-group|element-citation|nlm-citation"
)


def read_jats(path: Path) -> Paper:
    article = _article(read_text(path), path.name)
    etree.strip_elements(article, *_NOT_PRINTED, with_tail=False)
    hidden = remove_hidden(article)
    title = " ".join(map(text_of, article.xpath("front//title-group/article-title")))
    _formulas(article, path.name)
    _separate_fields(article)
    page = etree.Element("body")
    for part in article.xpath("|".join(f"front/article-meta/{name}" for name in _FRONT.split("|"))):
        etree.SubElement(page, "p", {KIND: "front"}).text = text_of(part)
    page.extend(article.xpath("front//abstract") + article.xpath("front/notes|body|floats-group|back"))
    _as_html(page)
    return finish(title, blocks_of(page), describe(path, "jats"), hidden)


def _article(text: str, name: str) -> Element:
    """Parsed without its DTD, so no entity can reach a file, an address or a great size."""
    text = re.sub(r"<\?xml\s[^>]*>|<!DOCTYPE[^>\[]*(\[.*?\]\s*)?>", "", text, count=2, flags=re.S)
    text = re.sub(
        r"&(?!(?:amp|lt|gt|quot|apos);)[\w.-]+;", lambda m: unescape(m[0]).replace("&", "&amp;"), text
    )
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(text.strip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is cut off or is not well-formed XML: {error.msg}.") from error
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    etree.cleanup_namespaces(root)
    article = next(root.iter("article"), None)
    if article is None:
        raise InputError(f"{name} is XML but not a JATS article: its root is <{root.tag}>.")
    return article


def _formulas(article: Element, name: str) -> None:
    add_tex(list(article.iter("math")), name)
    for formula in list(article.iter("inline-formula", "disp-formula")):
        number = formula.xpath("string(label)").strip("() ")
        own = re.sub(
            r"(?s).*\\begin\{document\}|\\end\{document\}.*", "", formula.xpath("string(.//tex-math)")
        )
        tex = own.strip().strip("$") or formula.xpath("string(.//math/@alttext)")
        if tex:
            display = "block" if formula.tag == "disp-formula" else "inline"
            empty(formula)
            etree.SubElement(
                formula, "math", display=display, alttext=tex + f" \\tag{{{number}}}" * bool(number)
            )
        elif formula.xpath(".//graphic|.//inline-graphic"):
            formula.text = "[formula given as a picture] "


def _separate_fields(article: Element) -> None:
    """Names and citations come as fields with nothing between them."""
    for holder in article.iter(*_SPACED.split("|"), "mixed-citation", "contrib-group"):
        for field in holder[:-1]:
            if field.tail:
                continue
            in_name = (
                holder.tag in ("name", "string-name", "contrib", "mixed-citation") or field.tag == "label"
            )
            field.tail = (
                "–" if field.tag == "fpage" else " " if in_name else ", " if "cit" not in holder.tag else ". "
            )
    for identifier in article.iter("pub-id"):
        identifier.text = f"{identifier.get('pub-id-type', 'id')}:{identifier.text or ''}"
    for label in article.xpath(".//ref/label"):
        label.text = f"[{(label.text or '').strip('[]. ')}] "


def _as_html(page: Element) -> None:
    for section in list(page.iter(*_SECTIONS)):
        _section(section)
    for holder in page.xpath(".//*[caption or (label and (self::fig or self::table-wrap))]"):
        _caption(holder)
    asides = page.xpath(".//fig|.//table-wrap|.//fn")
    for element in page.iter(etree.Element):
        if element.tag in ("graphic", "inline-graphic"):
            element.set("src", next((value for name, value in element.items() if name.endswith("href")), ""))
        elif element.tag in ("ref", "fn"):
            element.set(KIND, "reference" if element.tag == "ref" else "footnote")
        elif element.tag == "label":
            element.tail = f" {element.tail or ''}"
        ordered = element.tag == "list" and element.get("list-type") == "order"
        element.tag = "ol" if ordered else _TAGS.get(element.tag, element.tag)
    for aside in asides:
        set_aside(aside)


def _section(section: Element) -> None:
    parts = section.xpath("label|title")
    title = " ".join(map(text_of, parts)) or _SECTIONS[section.tag]
    outer = list(section.iterancestors(*_SECTIONS))
    for part in parts:
        empty(part)
    if any(ancestor.tag == "abstract" for ancestor in outer):  # "Background: ..." in a structured abstract
        for paragraph in section.findall("p")[:1]:
            paragraph.text = f"{title.rstrip(':')}: " * bool(title) + (paragraph.text or "")
        return
    if section.tag == "abstract" and not section.xpath("preceding-sibling::abstract"):
        section.set(KIND, "abstract")
    heading = etree.Element(f"h{min(len(outer) + 1, 6)}")
    heading.text = title
    if any(part.tag == "app" for part in [section, *outer]):
        heading.set("appendix", "yes")
    section.insert(0, heading)


def _caption(holder: Element) -> None:
    parts = holder.xpath("label|caption")
    caption = etree.Element("figcaption" if holder.tag in ("fig", "table-wrap") else "p")
    pieces = [
        text_of(piece)
        for part in parts
        for piece in (part if part.tag == "caption" and len(part) else [part])
    ]
    caption.text = " ".join(pieces)
    caption.set(LABEL, holder.xpath("string(label)").strip(".: "))
    for part in parts:
        empty(part)
    holder.insert(0, caption)
