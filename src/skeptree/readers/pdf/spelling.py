"""Decides how words that a line break or a ligature damaged were written, from the rest of the document."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from skeptree.readers.pdf.fonts import UNKNOWN
from skeptree.readers.pdf.lines import respell
from skeptree.readers.pdf.model import Line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*(?=-$)")
_ADDRESS = re.compile(r"(https?:|www\.|doi[:.]|\b10\.\d{4})\S*$")
_PREFIXES = {"self", "non", "well", "cross", "half", "quasi", "high", "low", "long", "fine"}
_SUFFIXES = {"based", "specific", "level", "like", "free", "related", "dependent", "driven", "aware", "wise"}
_CLOSING = {"inter", "over", "under", "with", "there", "where", "more", "less", "able", "work", "some"}

# English stems by ligature; "_" marks its place. The first that fits wins.
_LIGATURE_STEMS = {
    "ffi": r"(e|di|su|tra|\bo)_c|\ba_(n|l|rm|x)",
    "ffl": r"(shu|ba|sca|ra)_(e|ing)|\bo_(ine|oad)",
    "ff": r"(di|\be|\bo|su|bu|\ba|ine|une|una)_(e[rc]|or|set|us)|(\bo|sta|cuto|tradeo|payo|sti)_s?\b|sca_o",
    "fl": r"_(ow|u[eciosx]|ex|at|ict|oat|oo|ip|ag|y|aw|ight|ash|av|am)|(re|de|in)_ect",
    "fi": r"_(rst|n[adeig]|g|l[elt]|eld|x|t|ve|ft|c|e[dsr]|d|rm|b|sh|r[ei])",
}


class Speller:
    def __init__(self, lines: Iterable[Line]) -> None:
        texts = [line.text.casefold() for line in lines]
        self._words: Counter[str] = Counter()
        for before, text in pairwise(["", *texts]):
            words = _WORD.findall(text)
            self._words.update(words[before.endswith("-") : len(words) - text.endswith("-")])
        self._pairs = {pair for word in self._words if "-" in word for pair in pairwise(word.split("-"))}
        self._parts = {part for pair in self._pairs for part in pair}
        broken = [halves for a, b in pairwise(texts) if (halves := _halves(a, b))]
        closed = sum(left + right in self._words for left, right in broken)
        # Word processors leave words whole, so there a hyphen at the end of a line is the author's.
        self._hyphenates = len(broken) < 8 or closed > 0.15 * len(broken)

    def joint(self, before: str, after: str) -> str | None:
        """What stands between two lines: a space, nothing, or None if the hyphen that ends the first goes too."""
        last, tail = before[-1], before[-80:]
        if _ADDRESS.search(tail) and (last in "/-_=~:" or (last == "." and not after[0].isupper())):
            return ""
        if last == "-" and (halves := _halves(tail, after)):
            if (
                halves[1] in ("and", "or", "und", "to")
                and "".join(halves) not in self._words
                and after[len(halves[1]) :][:1] == " "
            ):
                return " "
            return "" if self._keeps_hyphen(*halves) else None
        attached = last in "-–—/" and before[-2:-1].strip()
        return "" if attached or (_is_unspaced(last) and _is_unspaced(after[0])) else " "

    def _keeps_hyphen(self, left: str, right: str) -> bool:
        a, b = left.casefold(), right.casefold()
        if (a, b) in self._pairs:
            return self._words[f"{a}-{b}"] >= self._words[a + b]
        if a + b in self._words or a + b in self._parts:
            return False
        if right[0].isupper() != left[-1].isupper() or len(a) == 1 or a in _PREFIXES or b in _SUFFIXES:
            return True
        known = (
            a not in _CLOSING
            and b not in _CLOSING
            and all(len(half) >= 4 and (half in self._words or half in self._parts) for half in (a, b))
        )
        return known or not self._hyphenates


def _halves(before: str, after: str) -> tuple[str, str] | None:
    left = _LAST.search(before[-40:]) if before.endswith("-") else None
    right = _WORD.match(after) if left else None
    return (left[0].rsplit("-", 1)[-1], right[0].split("-")[0]) if left and right else None


def _is_unspaced(character: str) -> bool:
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"


def mend_ligatures(line: Line) -> None:
    """Spells out ligatures that their font leaves unnamed, where the letters around allow only one reading."""
    for index, word in enumerate(line.words):
        if UNKNOWN not in word.text or word.font.maths:
            continue
        before = "" if word.spaced or not index else line.words[index - 1].text
        after = "".join(w.text for w in line.words[index + 1 : index + 2] if not w.spaced)
        context = (before + word.text + after).replace(UNKNOWN, "_").lower()
        for ligature, stems in _LIGATURE_STEMS.items():
            if word.text.count(UNKNOWN) == 1 and len(context) > 2 and re.search(stems, context):
                word.text, word.doubtful = word.text.replace(UNKNOWN, ligature), False
                respell(line)
                break
