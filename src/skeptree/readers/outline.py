"""Finds the parts that a source format left unmarked: title, abstract, captions, references, appendices."""

import re
import unicodedata
from collections.abc import Sequence

from skeptree.paper import Block, Document, HiddenText, Paper, assemble
from skeptree.readers.hidden import note

_NUMBER = r"(?:(?:\d{1,2}(?:\.\d+)*|[IVX]+|[A-Z](?:\.\d+)*)[.)]?\s+)?"
_ABSTRACT_WORD = "abstract|résumé|resumo|resumen|zusammenfassung|riassunto|аннотация|摘\\s*要|要旨|초록"
_REFERENCES_WORD = (
    "references?( and notes| list| cited)?|bibliograph(y|ie)|(literature|works) cited|références|referencias"
    "|referências( bibliográficas)?|bibliograf[ií]a|literatur(verzeichnis)?|(список )?литератур[аы]|参考文献|참고문헌"
)
_SECTION_WORD = (
    "introduction|background|related work|(materials and )?methods?|methodology|experiments?|results"
    "( and discussion)?|discussion|conclusions?|limitations|acknowledge?ments?|introdução|introducción|einleitung"
)
_ABSTRACT = re.compile(rf"(?:{_ABSTRACT_WORD})[.:]?", re.I)
_RUN_IN_ABSTRACT = re.compile(rf"(?:{_ABSTRACT_WORD})\s*[.:：—–-]+\s*(?=.{{40}})", re.I)
_REFERENCES = re.compile(rf"{_NUMBER}(?:{_REFERENCES_WORD}):?", re.I)
_KNOWN = re.compile(rf"{_NUMBER}(?:{_ABSTRACT_WORD}|{_REFERENCES_WORD}|{_SECTION_WORD}):?", re.I)
_APPENDIX = re.compile(
    r"(?:appendi(?:x|ces)|supplementa\w+ (?:material|information)|anhang|anexo|annexe|附录)", re.I
)
_NUMBERED = re.compile(
    r"(\d{1,2}(?:\.\d{1,2})*|[IVX]+(?=\.)|Appendix [A-Z])[.:]?\s+(?=\w)[^a-z].{1,80}(?<![.,;:])"
)
_KEYWORDS = re.compile(
    r"(?:key ?words|index terms|palavras-chave|palabras clave|mots[- ]clés|关键词)\b", re.I
)
_LABEL = (
    r"(?:(?:supplement\w+|extended data|appendix) )?"
    r"(?:(?P<figure>fig(?:ure|ura|\.)?|abb(?:ildung|\.)|рис(?:унок|\.)|图|図)|tab(?:le|ela|la|elle|leau)|таблица|表)"
    r"\s*(?:[A-Z]?\.?\d+(?:[.-]\d+)?|[IVX]+\b)"
)
_CAPTION = re.compile(rf"(?P<label>{_LABEL})(?:\s*[.:：|—–](?!\d)|$|\s+(?-i:[A-Z][a-z]))", re.I)
_ANY_LABEL = re.compile(rf"(?P<label>{_LABEL})", re.I)
_CITED = re.compile(r"^\[?\d+[\].]|\b(?:1[6-9]|20)\d\d|https?:|\bdoi\b|\bin press\b|\bn\.d\.|\bet al\b", re.I)
_LONGEST_REFERENCE = 2500
_TAG_CHARACTERS = re.compile("[\U000e0000-\U000e007f]+")
_UNPRINTED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0100-\U000e01ef]"
)


def finish(
    title: str, blocks: list[Block], document: Document, hidden: list[HiddenText], gaps: Sequence[str] = ()
) -> Paper:
    for block in blocks:
        block.text = _printed(block.text, hidden)
        block.cells = [[_printed(cell, []) for cell in row] for row in block.cells]
    blocks = [block for block in blocks if block.text.strip()]
    if sum(block.kind == "heading" for block in blocks) < 2:
        _promote_headings(blocks)
    title = _printed(title, hidden) or _take_title(blocks)
    _mark_captions(blocks)
    _mark_abstract(blocks)
    _mark_back_matter(blocks)
    _close_up_levels(blocks)
    return assemble(title, blocks, document, hidden, gaps)


def heading_level(text: str) -> int | None:
    """The level of a line that reads as a heading though nothing marks it as one."""
    if numbered := _NUMBERED.fullmatch(text):
        return numbered[1].count(".") + 1
    return 1 if _KNOWN.fullmatch(text) else None


def is_caption(text: str) -> bool:
    return bool(_CAPTION.match(text))


def _printed(text: str, hidden: list[HiddenText]) -> str:
    for run in _TAG_CHARACTERS.findall(text):  # they mirror ASCII, and no font draws them
        note(hidden, "".join(chr(max(32, ord(c) - 0xE0000)) for c in run), "invisible characters")
    return unicodedata.normalize("NFC", _UNPRINTED.sub("", _TAG_CHARACTERS.sub("", text)))


def _promote_headings(blocks: list[Block]) -> None:
    for block in blocks:
        if block.kind == "paragraph" and (level := heading_level(block.text)):
            block.kind, block.level = "heading", level


def _take_title(blocks: list[Block]) -> str:
    """The first heading if it is no section's, or else a short first line."""
    for n, block in enumerate(blocks[:4]):
        if block.kind == "heading":
            if heading_level(block.text):
                break
            if n == 0 or all(b.level > block.level for b in blocks[n + 1 :] if b.kind == "heading"):
                return blocks.pop(n).text
    first = blocks[0] if len(blocks) > 1 else None
    if first and first.kind in ("paragraph", "front") and len(first.text) < 250 and first.text[-1] != ".":
        return blocks.pop(0).text
    return ""


def _mark_captions(blocks: list[Block]) -> None:
    for block in blocks:
        pattern = {"paragraph": _CAPTION, "caption": _ANY_LABEL}.get(block.kind)
        if pattern and (match := pattern.match(block.text)):
            block.kind, block.label = "caption", block.label or match["label"]
            block.caption_of = "figure" if match["figure"] else "table"


def _mark_abstract(blocks: list[Block]) -> None:
    start = next((n for n, block in enumerate(blocks[:80]) if _opens_abstract(block)), None)
    if start is None:
        return
    for block in blocks[:start]:
        if block.kind == "heading":
            break
        if block.kind == "paragraph" and len(block.text) < 400:
            block.kind = "front"
    first = blocks[start]
    if first.kind == "abstract":
        return
    if run_in := _RUN_IN_ABSTRACT.match(first.text):
        first.kind, first.text = "abstract", first.text[run_in.end() :]
        return
    top = min((b.level for b in blocks if b.kind == "heading" and b is not first), default=1)
    first.kind, first.level = "heading", top
    length = 0
    for block in blocks[start + 1 :]:
        if (block.kind == "heading" and (length or block.level <= top)) or _KEYWORDS.match(block.text):
            break
        if block.kind == "paragraph" and length < 2000:  # the next heading may have been lost
            block.kind, length = "abstract", length + len(block.text)


def _opens_abstract(block: Block) -> bool:
    return block.kind == "abstract" or (
        block.kind in ("heading", "paragraph")
        and bool(_ABSTRACT.fullmatch(block.text) or _RUN_IN_ABSTRACT.match(block.text))
    )


def _mark_back_matter(blocks: list[Block]) -> None:
    in_references = False
    appendix_level = 0  # headings below this level belong to an appendix
    after_references = False
    for block in blocks:
        if block.kind == "heading":
            after_references = after_references or in_references
            in_references = bool(_REFERENCES.fullmatch(block.text))
            if block.level <= appendix_level:
                appendix_level = 0
            if _APPENDIX.match(block.text):
                appendix_level = appendix_level or block.level
            # Some journals print Methods after the references.
            trailing = after_references and not _KNOWN.fullmatch(block.text)
            block.appendix = block.appendix or bool(appendix_level) or trailing
        elif in_references and block.kind == "paragraph" and len(block.text) < _LONGEST_REFERENCE:
            block.kind = "reference" if _CITED.search(block.text) else "paragraph"


def _close_up_levels(blocks: list[Block]) -> None:
    """The top level in use becomes 1, whatever the author's styles call it."""
    headings = [block for block in blocks if block.kind == "heading"]
    used = sorted({block.level for block in headings})
    for block in headings:
        block.level = used.index(block.level) + 1
