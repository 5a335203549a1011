"""What differs between two drafts. Line breaks, hyphenation, pages and paragraph cuts are no difference."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from skeptree.paper import Paper, Sentence
from skeptree.result import Evidence

_TYPOGRAPHY = str.maketrans("‘’“”−–—‐‑", "''\"\"-----", "\u00ad")
# A hyphen inside a word may come from a line break. One beside a digit or a variable may be a minus sign.
_LAYOUT = re.compile(r"(?<=[^\W\d_]{2})- ?(?=[^\W\d_]{2})|(?<!\d) | (?!\d)")
_NUMBERING = re.compile(r"\[[\d,-]+\]|(?:Table|Fig(?:ure|\.)|Sec(?:tion|\.)|Eq(?:uation|\.))\(?\d+(?:\.\d+)*")


@dataclass(frozen=True)
class Changes:
    added: list[Sentence]  # of the new draft: new or reworded
    removed: list[Sentence]  # of the earlier draft: gone or reworded
    headings_added: list[str]  # the title counts as one
    headings_removed: list[str]

    def __bool__(self) -> bool:
        return any((self.added, self.removed, self.headings_added, self.headings_removed))

    def lost(self, quotes: Sequence[Evidence]) -> list[Sentence]:
        """The sentences behind quotes from the earlier draft that were cut or reworded."""
        return [
            sentence
            for sentence in self.removed
            if any(
                q.passage == sentence.passage.id and q.start < sentence.end and sentence.start < q.end
                for q in quotes
            )
        ]

    @property
    def fresh(self) -> list[Sentence]:
        """Where a new concern could lie: not in references, nor where a citation was only renumbered."""
        before = {_NUMBERING.sub("#", wording(sentence.text)) for sentence in self.removed}
        return [
            sentence
            for sentence in self.added
            if sentence.passage.kind not in ("front", "reference")
            and _NUMBERING.sub("#", wording(sentence.text)) not in before
        ]


def wording(text: str) -> str:
    """The text with all that typesetting can alter taken out."""
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).split())
    return _LAYOUT.sub(
        "", plain.strip(" |")
    )  # a table's rows gain empty cells from what is printed beside it


def compare(earlier: Paper, later: Paper) -> Changes:
    old, new = list(earlier.sentences.values()), list(later.sentences.values())
    matcher = SequenceMatcher(None, _wordings(old), _wordings(new), autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    removed = [sentence for _, start, end, _, _ in edits for sentence in old[start:end]]
    added = [sentence for _, _, _, start, end in edits for sentence in new[start:end]]
    removed, added = _not_moved(removed, added), _not_moved(added, removed)
    removed, added = _not_recut(removed, added)
    return Changes(added, removed, _headings(later, but=earlier), _headings(earlier, but=later))


def _wordings(sentences: list[Sentence]) -> list[str]:
    return [wording(sentence.text) for sentence in sentences]


def _not_moved(these: list[Sentence], others: list[Sentence]) -> list[Sentence]:
    """Captions, tables and footnotes float when a page fills differently."""
    spare = Counter(_wordings(others))
    kept = []
    for sentence, words in zip(these, _wordings(these), strict=True):
        spare[words] -= 1
        if spare[words] < 0:
            kept.append(sentence)
    return kept


def _not_recut(removed: list[Sentence], added: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Drops sentences that are the same text cut at other places, as by a page break."""
    old, new = _wordings(removed), _wordings(added)
    old_in_new, new_in_old = _covered_by(old, new), _covered_by(new, old)
    size = None
    while size != (size := len(old_in_new) + len(new_in_old)):  # a piece of a changed sentence is changed
        old_in_new = {n: cover for n, cover in old_in_new.items() if all(m in new_in_old for m in cover)}
        new_in_old = {n: cover for n, cover in new_in_old.items() if all(m in old_in_new for m in cover)}
    return (
        [sentence for n, sentence in enumerate(removed) if n not in old_in_new],
        [sentence for n, sentence in enumerate(added) if n not in new_in_old],
    )


def _covered_by(these: list[str], others: list[str]) -> dict[int, range]:
    """For each text that occurs in the others run together: which of them it touches."""
    whole, ends = "".join(others), list(accumulate(map(len, others)))
    starts = ((n, whole.find(text)) for n, text in enumerate(these))
    return {
        n: range(bisect_right(ends, start), bisect_left(ends, start + len(these[n])) + 1)
        for n, start in starts
        if start >= 0
    }


def _headings(paper: Paper, *, but: Paper) -> list[str]:
    def named(paper: Paper) -> dict[str, str]:
        files = {f"Supplement: {document.name}" for document in paper.documents}
        titles = [paper.title, *(s.title for s in paper.sections if s.title not in files)]
        return {wording(title).casefold(): title for title in titles}

    others = named(but)
    return [title for words, title in named(paper).items() if words not in others]
