"""Citations by author and year without an entry, and entries that are never cited."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz

from skeptree.literature.record import words
from skeptree.methods.checks.lint.facts import fact, fully_read, is_recognised, prose, quote
from skeptree.methods.checks.lint.numbered_citations import never_cited, numbered_entries
from skeptree.paper import Paper, Passage
from skeptree.result import Evidence, Finding

_NAME = r"[A-ZÀ-ÞŁŠŽČ][a-zß-ž]+(?:[-’']?[A-ZÀ-Þ][a-zß-ž]+)*"
_YEAR = r"(?P<year>(?:19|20)\d\d)[a-z]?(?=[)\];,])"
_OTHERS = rf"(?: et al\.?|(?:, {_NAME})*,? (?:and|&) {_NAME})"
_CITATIONS = [
    re.compile(rf"(?:[(\[;] ?|\b(?:see|e\.g\.|cf\.|also),? )(?P<name>{_NAME})(?:{_OTHERS},?|,) {_YEAR}"),
    re.compile(rf"(?<![\w’'´¨˜ˇ`-])(?P<name>{_NAME})(?: et al\.?,? [(\[]?| (?:and|&) {_NAME} [(\[]){_YEAR}"),
    re.compile(rf"(?:[.!?] |^|\b(?:by|[Ff]ollowing) )(?P<name>{_NAME}) \({_YEAR}"),
]
_NOT_A_NAME = re.compile(
    r"January|February|March|April|May|June|July|August|September|October|November|December"
    r"|Spring|Summer|Fall|Autumn|Winter"
)
_MOSTLY = 0.75


def findings(paper: Paper) -> Iterator[Finding]:
    if not paper.references or numbered_entries(paper) or not fully_read(paper) or is_recognised(paper):
        return
    places: defaultdict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for passage, text in prose(paper):
        for match in (match for pattern in _CITATIONS for match in pattern.finditer(text)):
            if not _NOT_A_NAME.fullmatch(match["name"]):
                places[match["name"], match["year"]].append(quote(paper, passage, *match.span("name")))
    entries = _entry_texts(paper)
    unmatched = [key for key in places if not any(_is_entry_for(*key, entry) for entry in entries)]
    if len(places) == len(unmatched) or len(unmatched) > max(2, 0.1 * len(places)):
        return  # another style, or part of the list was lost
    for name, year in unmatched:
        yield fact(
            f"No reference for {name} {year}",
            f"The text cites {name} ({year}), but no entry of the reference list has that name and year.",
            "Add the entry, or correct the name or year.",
            places[name, year],
            how=f"Compared the citation with all {len(paper.references)} entries.",
        )
    yield from _uncited(paper)


def _entry_texts(paper: Paper) -> list[str]:
    """Each entry, with what follows it if the reader may have cut it short or the name is a dash."""
    first = paper.passages.index(paper.references[0])
    sections = {entry.section for entry in paper.references}
    texts = [p.text for p in paper.passages[first:] if p.kind == "reference" or p.section in sections]
    merged: list[str] = []
    for text in texts:
        if merged and not (_has_year(merged[-1]) and _opens_entry(text)):
            merged[-1] += " " + text
        else:
            merged.append(text)
    return [_squashed(text) for text in merged]


def _is_entry_for(name: str, year: str, entry: str) -> bool:
    name = _squashed(name)
    return year in entry and (name in entry or (len(name) > 4 and fuzz.partial_ratio(name, entry) >= 80))


def _uncited(paper: Paper) -> Iterator[Finding]:
    body = " ".join(p.text for p in paper.passages if p.kind not in ("reference", "front"))
    found, squashed = set(words(body)), _squashed(body)
    authors = [(entry, name) for entry in paper.references if (name := _first_author(entry))]
    uncited = [
        (entry, name)
        for entry, name in authors
        if not any(w in found or (len(w) > 4 and w in squashed) for w in words(name) if len(w) > 1)
    ]
    if uncited and len(uncited) <= max(1, (1 - _MOSTLY) * len(authors)):
        yield never_cited(paper, [name for _, name in uncited], [entry for entry, _ in uncited])


def _first_author(entry: Passage) -> str | None:
    """Only of a whole entry by a person: a fragment or an organisation is cited under other words."""
    person = rf"(?:[A-Z]\. ?)*{_NAME}(?: (?:[A-Z]\.? )*{_NAME}){{0,2}}"
    match = re.match(
        rf"({person})(?:,| and | & | et al| [A-Z]{{1,3}}[,. ]|\.? [(\[]?(?:19|20)\d\d)", entry.text
    )
    if not match or not _opens_entry(entry.text) or len(entry.text) < 50 or entry.unreliable:
        return None
    return match[1]


def _opens_entry(text: str) -> bool:
    return _has_year(text) and bool(re.match(r"(?!In |Proc|Journal|Assoc|Adv|Conf|Inter)[^\W\d_]", text))


def _has_year(text: str) -> bool:
    return bool(re.search(r"(?:1[6-9]|20)\d\d", text))


def _squashed(text: str) -> str:
    return "".join(words(text))
