"""The text of a Word document as it reads with its changes accepted, and the way back into its XML."""

import copy
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from docx.oxml.ns import qn
from rapidfuzz import fuzz

from skeptree.paper import Paper
from skeptree.render.escape import MATHEMATICS
from skeptree.result import Evidence

Element = Any  # lxml's
_UNSEEN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:sdtPr")}
_FORMULAS = {qn("m:oMath"), qn("m:oMathPara")}
_NOTE_MARKS = {qn("w:footnoteReference"): qn("w:footnote"), qn("w:endnoteReference"): qn("w:endnote")}
_MARK = "\ufffc"  # stands for the mark of a note
_COMMAND = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+")
_ADDED_BY_READER = re.compile(r"\[links: [^\]]*\]|^Footnote \w+: ")
_CONTEXT = 200  # letters on each side that tell repeated sentences apart
_CLOSE_ENOUGH = 85  # of 100
_SLACK, _SHORTEST_MATCH = 20, 4  # letters


@dataclass(frozen=True)
class Character:
    value: str
    element: Element  # a w:t; or a formula, or a run with a text box or a note's mark, taken whole
    offset: int | None


@dataclass(frozen=True)
class Place:
    first: int  # positions in Story.characters, both included
    last: int
    exact: bool


class Story:
    """The body, the footnotes or the endnotes."""

    def __init__(self, root: Element) -> None:
        self.characters = list(_characters(root))
        pairs = [(n, letter) for n, c in enumerate(self.characters) for letter in _letters(c.value)]
        self._positions = [n for n, _ in pairs]
        self._letters = "".join(letter for _, letter in pairs)

    def find(self, quote: Evidence, paper: Paper) -> tuple[float, Place] | None:
        """The likeliest place and its score. Only letters and digits count: readers respell the rest."""
        sought = _spelling(quote.quote)
        if not sought or not self._letters:
            return None
        before, after = _surroundings(quote, paper)
        starts = [match.start() for match in re.finditer(f"(?={re.escape(sought)})", self._letters)]
        if starts:
            score, start = max((self._fit(before, n, n + len(sought), after), -n) for n in starts)
            return 100 + score, self._place(-start, len(sought) - start, quote.quote, exact=True)
        near = fuzz.partial_ratio_alignment(sought, self._letters, score_cutoff=_CLOSE_ENOUGH)
        if near is None or len(self._letters) < len(sought) * _CLOSE_ENOUGH / 100:
            return None
        # The window is as long as the quote, whatever the file has in between: fit it to what matches.
        start = max(0, near.dest_start - _SLACK)
        matcher = SequenceMatcher(None, sought, self._letters[start : near.dest_end + _SLACK], autojunk=False)
        blocks = [block for block in matcher.get_matching_blocks() if block.size >= _SHORTEST_MATCH]
        if not blocks:
            return None
        end = start + blocks[-1].b + blocks[-1].size
        return near.score, self._place(start + blocks[0].b, end, quote.quote, exact=False)

    def _fit(self, before: str, start: int, end: int, after: str) -> float:
        left, right = self._letters[max(0, start - _CONTEXT) : start], self._letters[end : end + _CONTEXT]
        return fuzz.ratio(before, left) + fuzz.ratio(after, right)

    def _place(self, start: int, end: int, quote: str, *, exact: bool) -> Place:
        """Widened from the letters to the brackets and full stops that the quote begins and ends with."""
        first, last = self._positions[start], self._positions[end - 1]
        opening, closing = (
            re.split(r"[^\W_]", _ADDED_BY_READER.sub("", quote).strip())[side] for side in (0, -1)
        )
        for _ in opening:
            first -= first > 0 and self._is_one_of(first - 1, opening)
        for _ in closing:
            last += last + 1 < len(self.characters) and self._is_one_of(last + 1, closing)
        return Place(first, last, exact)

    def _is_one_of(self, position: int, marks: str) -> bool:
        return self.characters[position].value in marks

    def mark_of(self, character: Character) -> Place | None:
        """Where the body refers to the footnote or endnote that holds this character."""
        note = next(character.element.iterancestors(*_NOTE_MARKS.values()))
        for position, candidate in enumerate(self.characters):
            for mark in candidate.element if candidate.value == _MARK else ():
                if (_NOTE_MARKS.get(mark.tag), mark.get(qn("w:id"))) == (note.tag, note.get(qn("w:id"))):
                    return Place(position, position, exact=False)
        return None

    def insert(self, position: int, after: bool, element: Element) -> None:
        """Puts an element beside a character. Work from the end backwards: a split moves what follows it."""
        character = self.characters[position]
        if character.offset is None:
            (character.element.addnext if after else character.element.addprevious)(element)
            return
        text, offset = character.element, character.offset + after
        run = text.getparent()
        if offset == 0 and all(earlier.tag == qn("w:rPr") for earlier in text.itersiblings(preceding=True)):
            run.addprevious(element)
            return
        if offset < len(text.text) or text.getnext() is not None:
            _split(run, text, offset)
        run.addnext(element)


def _split(run: Element, text: Element, offset: int) -> None:
    rest = run.makeelement(run.tag, run.attrib)
    rest.extend(copy.deepcopy(properties) for properties in run.findall(qn("w:rPr")))
    text.set(qn("xml:space"), "preserve")
    if tail := text.text[offset:]:
        rest.append(copy.deepcopy(text))
        rest[-1].text, text.text = tail, text.text[:offset]
    rest.extend(list(text.itersiblings()))
    run.addnext(rest)


def _characters(element: Element) -> Iterator[Character]:
    for child in element:
        if child.tag in _FORMULAS:
            yield from _whole(child, qn("m:t"))
        elif child.tag == qn("w:r"):
            yield from _run(child)
        elif child.tag not in _UNSEEN:
            yield from _characters(child)


def _run(run: Element) -> Iterator[Character]:
    vanish = run.find(f"{qn('w:rPr')}/{qn('w:vanish')}")
    if vanish is not None and vanish.get(qn("w:val")) not in ("0", "false", "off"):
        return
    if (box := run.find(f".//{qn('w:txbxContent')}")) is not None:
        yield from (Character(c.value, run, None) for c in _characters(box))
    for child in run:
        if child.tag == qn("w:t"):
            yield from (Character(value, child, offset) for offset, value in enumerate(child.text or ""))
        elif child.tag in _NOTE_MARKS:
            yield Character(_MARK, run, None)


def _whole(element: Element, tag: str) -> Iterator[Character]:
    return (Character(value, element, None) for text in element.iter(tag) for value in text.text or "")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _spelling(text: str) -> str:
    text = _ADDED_BY_READER.sub("", text)
    return _letters(MATHEMATICS.sub(lambda formula: _COMMAND.sub(_greek, formula[0]), text))


def _greek(command: re.Match[str]) -> str:
    name = command[0][1:].removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK SMALL LETTER {name}")
    except KeyError:
        return ""


def _surroundings(quote: Evidence, paper: Paper) -> tuple[str, str]:
    passage = paper.passage(quote.passage)
    in_notes = passage.kind == "footnote"
    story = [p for p in paper.passages if p.document == 0 and (p.kind == "footnote") == in_notes]
    at = next(n for n, p in enumerate(story) if p is passage)
    before = [*(p.text for p in story[max(0, at - 3) : at]), passage.text[: quote.start]]
    after = [passage.text[quote.end :], *(p.text for p in story[at + 1 : at + 4])]
    return _spelling(" ".join(before))[-_CONTEXT:], _spelling(" ".join(after))[:_CONTEXT]
