"""One entry of a reference list, and how a record compares with it."""

import re
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz

from skeptree.literature.record import Record, words

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"\]]+")
_ARXIV = re.compile(
    r"(?:arxiv|abs/)\D{0,30}?(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?!\d)|(?:arxiv:\s?|abs/)([a-z-]+/\d{7})\b", re.I
)
_YEAR = re.compile(r"(?<![\d/])(1[6-9]\d\d|20\d\d)(?!\d|\.\d)")
_QUOTED = re.compile(r"[“\"]([^”\"]{15,})[”\"]")
_BREAK = re.compile(r"(?<=[.?!])\s+|\(\d{4}[a-z]?\)[.,:]?")
_NAME_WORDS = {"and", "et", "al", "van", "von", "de", "der", "den", "di", "da", "la", "le", "eds", "others"}
_SAME_TITLE = 93  # of 100; leaves room for a hyphen or a formula that was read differently


@dataclass(frozen=True)
class Entry:
    text: str

    @cached_property
    def doi(self) -> str | None:
        match = _DOI.search(self.text)
        doi = match[0].rstrip(".,;>") if match else ""
        return (doi[:-1] if doi.endswith(")") and "(" not in doi else doi) or None

    @cached_property
    def arxiv_id(self) -> str | None:
        match = _ARXIV.search(self.text)
        return (match[1] or match[2]) if match else None

    @cached_property
    def title(self) -> str | None:
        """A guess: the first stretch that reads as words and not as names."""
        if quoted := _QUOTED.search(self.text):
            return quoted[1]
        for piece in _BREAK.split(re.sub(r"https?://\S+", "", self.text))[1:]:
            found = re.findall(r"[^\W\d_]{2,}", piece)
            has_prose = any(word.islower() and word not in _NAME_WORDS for word in found)
            is_names = re.search(r"\b[A-Z]\.$|, and |\bet al|,.*,", piece.strip())
            if len(found) >= 3 and (has_prose or not is_names):
                return piece.strip(" .")
        return None

    @cached_property
    def _words(self) -> list[str]:
        return words(self.text)

    def has_title(self, record: Record) -> bool:
        title, text = "".join(words(record.work.title)), "".join(self._words)
        return 0 < len(title) <= len(text) and fuzz.partial_ratio(title, text) >= _SAME_TITLE

    def has_whole_title(self, record: Record) -> bool:
        """The record's title is not just a part of a longer one."""
        return fuzz.ratio("".join(words(record.work.title)), "".join(words(self.title or ""))) >= _SAME_TITLE

    def has_author(self, record: Record) -> bool:
        surnames = [name[-1] for author in record.work.authors[:3] if (name := words(author))]
        text = "".join(self._words)  # a PDF can set an accent apart, in the middle of a name
        return any(s in self._words or (len(s) > 4 and fuzz.partial_ratio(s, text) >= 85) for s in surnames)

    def has_year(self, record: Record) -> bool:
        """A work often appears online in one year and in print in the next."""
        years, year = [int(year) for year in _YEAR.findall(self.text)], record.work.year
        return record.preprint or not years or year is None or any(abs(y - year) <= 1 for y in years)

    def has_locator(self, record: Record) -> bool:
        numbers = re.findall(r"\d+", self.text)
        return bool(record.locator) and all(re.sub(r"\D", "", part) in numbers for part in record.locator)
