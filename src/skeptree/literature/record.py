"""A service's entry for a work, in one shape for all of them."""

import html
import re
import unicodedata
from dataclasses import dataclass

from skeptree.result import Work


@dataclass(frozen=True)
class Record:
    service: str
    work: Work
    retracted: bool = False  # or withdrawn
    preprint: bool = False  # its year need not be the one that is cited
    locator: tuple[str, ...] = ()  # volume and first page, for styles that cite no titles


def clean(text: str | None) -> str:
    """Titles and abstracts arrive with publishers' markup and hard line breaks."""
    return " ".join(html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", text or "")).split())


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(letters))


def search_terms(text: str) -> str:
    """No punctuation or capitals: each service reads some of them as operators."""
    return " ".join(re.findall(r"[^\W_]+", text.lower())[:40])
