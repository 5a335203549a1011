"""Word, with tracked changes accepted. Pandoc converts a copy from which hidden runs have been taken."""

import io
import re
import zipfile
from pathlib import Path

from lxml import etree

from skeptree.errors import InputError
from skeptree.paper import HiddenText, Paper
from skeptree.readers.bundle import Zip
from skeptree.readers.document import describe
from skeptree.readers.hidden import note
from skeptree.readers.markup.pandoc import convert
from skeptree.readers.markup.walk import KIND, Element, blocks_of, empty, parse, set_aside, text_of
from skeptree.readers.markup.webpage import mark_mathematics
from skeptree.readers.markup.word_headings import mark_headings
from skeptree.readers.markup.word_styles import Styles, W, remove_hidden_runs, text_in
from skeptree.readers.outline import finish

_MAIN = re.compile(r"word/document\d*\.xml")
_WITH_TEXT = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_KINDS = {
    "front": re.compile(r"author.*|date|subtitle|affiliation.*|keywords?", re.I),
    "abstract": re.compile(r"abstract( ?text)?", re.I),
    "reference": re.compile(r"(endnote ?)?bibliography|references?( ?item)?", re.I),
    "caption": re.compile(r".*caption", re.I),
}


def read_word(path: Path) -> Paper:
    copy, hidden = _visible_copy(Zip(path))
    options = ("--from=docx+styles", "--to=html", "--track-changes=accept", "--mathjax", "--wrap=none")
    root = parse(f"<body>{convert(copy, path.name, *options)}</body>", path.name)
    mark_mathematics(root)
    _place_footnotes(root)
    for picture in root.iter("img"):
        picture.set("src", f"word/{picture.get('src')}")
    return finish(_apply_styles(root), blocks_of(root), describe(path, "docx"), hidden)


def _visible_copy(archive: Zip) -> tuple[bytes, list[HiddenText]]:
    names = archive.names
    if not any(map(_MAIN.fullmatch, names)):
        raise InputError(f"{archive.path.name} is an archive, but not a Word document.")
    parts = {name: _xml(archive, name) for name in names if re.fullmatch(r"word/\w+\.xml", name)}
    styles = Styles(parts.setdefault("word/styles.xml", etree.Element(f"{W}styles", nsmap={"w": W[1:-1]})))
    hidden: list[HiddenText] = []
    for name, part in parts.items():
        if _WITH_TEXT.fullmatch(name):
            etree.strip_elements(part, f"{W}tblCaption")  # alternative text, which pandoc would print
            remove_hidden_runs(part, styles, hidden)
        if _MAIN.fullmatch(name):
            mark_headings(part, styles, parts.get("word/numbering.xml"))
    if (comments := parts.pop("word/comments.xml", None)) is not None:
        for comment in comments:
            note(hidden, " ".join(map(text_in, comment.iter(f"{W}p"))), "comment")
    styles.make_ordinary()
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as written:
        for name, part in parts.items():
            written.writestr(name, etree.tostring(part, encoding="utf-8"))
        for name in names:
            if name.endswith((".rels", "[Content_Types].xml")):
                written.writestr(name, etree.tostring(_xml(archive, name), encoding="utf-8"))
            elif "media/" in name:
                written.writestr(name, b"")  # only its name is needed
    return copy.getvalue(), hidden


def _xml(archive: Zip, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(archive.read(name), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{archive.path.name} is damaged: {name}: {error.msg}.") from error
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def _place_footnotes(root: Element) -> None:
    """Each follows the paragraph that marks it."""
    for link_back in root.xpath("//a[@class='footnote-back']"):
        empty(link_back)
    notes = {f"#{item.get('id')}": item for item in root.xpath("//*[@id='footnotes']/ol/li")}
    for mark in root.xpath("//a[@class='footnote-ref']"):
        if (footnote := notes.pop(mark.get("href"), None)) is not None:
            footnote.attrib.update({KIND: "footnote", "marker": f"Footnote {''.join(mark.itertext())}: "})
            mark.append(footnote)
            set_aside(footnote)


def _apply_styles(root: Element) -> str:
    """Marks passages by their paragraph styles, and takes out the title."""
    title = ""
    for paragraph in root.xpath("//div[@data-custom-style]"):
        style = paragraph.get("data-custom-style").removeprefix(Styles.ORDINARY)
        if re.fullmatch(r"(paper|article|document)?[ _-]?title", style, re.I) and title in (
            "",
            text_of(paragraph),
        ):
            title = text_of(paragraph)
            empty(paragraph)
        elif style.lower().startswith("toc "):
            empty(paragraph)
        elif kind := next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(style)), None):
            paragraph.set(KIND, kind)
    return title
