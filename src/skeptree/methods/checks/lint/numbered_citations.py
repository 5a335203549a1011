"""Citations such as [12] without an entry, and entries that are never cited."""

import re
from collections import defaultdict
from collections.abc import Iterator

from skeptree.methods.checks.lint.facts import (
    fact,
    fully_read,
    is_converted,
    is_recognised,
    listed,
    prose,
    quote,
)
from skeptree.paper import Paper, Passage
from skeptree.result import Evidence, Finding

_ENTRY = re.compile(r"[\[(](\d{1,3})[\])]|(\d{1,3})[.)]?\s")
_LIST = r"\d{1,3}(?:\s*[,;–—−-]+\s*\d{1,3})*"
_CITATION = re.compile(rf"(?<![\w$\]])\[({_LIST})\]|(?<=[a-z]{{4}})\[({_LIST})\]")
_ANY_BRACKET = re.compile(r"\[([^\[\]]{1,200})\]?|\b[Rr]ef(?:erence)?s?\.? ?(\d[\d,– and-]*)")
_RAISED = "[⁰¹²³⁴-⁹]"
_SUPERSCRIPT = re.compile(rf"{_RAISED}+(?:[,˒–⁻-] ?{_RAISED}+)*")
_SUPERSCRIPT_CITATION = re.compile(
    rf"(?:(?<=[a-z]{{3}})|(?<=[a-z]{{2}}[.,)])) ?({_SUPERSCRIPT.pattern})(?![\w⁺⁻-])"
)
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
_INTERVAL = re.compile(
    r"(?:[=∈×:\d%]|\b(?:range[sd]?|interval|between|within|size|shape|scale|set|values?|CI|IQR|SD|dimensions?"
    r"|layers?|vector|array|list|sequence|index|steps?|epochs?)\b[^.\[\]]{0,25})\W*$"
)
_MOSTLY = 0.75  # of the entries must be seen cited, or the citations are in a form that was not read


def findings(paper: Paper) -> Iterator[Finding]:
    entries = numbered_entries(paper)
    if not entries or not fully_read(paper):
        return
    body = " ".join(
        [*(p.text for p in paper.passages if p.kind != "reference"), *(s.title for s in paper.sections)]
    )
    body = re.sub(r"\]\s*([–—−-]+)\s*\[", r"\1", body)
    bracketed = {n for match in _ANY_BRACKET.finditer(body) for n in _numbers(match[1] or match[2])}
    raised = {n for run in _SUPERSCRIPT.findall(body) for n in _numbers(run.translate(_DIGITS))}
    in_brackets = len(bracketed & set(entries)) >= len(entries) / 2
    if not in_brackets and len(raised & set(entries)) < max(5, len(entries) / 2):
        return
    glued = set() if in_brackets else _with_footnote_mark(paper, raised, entries)
    form = _CITATION if in_brackets else _SUPERSCRIPT_CITATION
    yield from _without_entry(paper, entries, form, glued)
    cited = bracketed if in_brackets else bracketed | raised | {number // 10 for number in glued}
    uncited = [n for n in entries if n not in cited and not _cited_in_another_form(n, body)]
    if uncited and not is_recognised(paper) and len(uncited) <= max(1, (1 - _MOSTLY) * len(entries)):
        yield never_cited(paper, [f"[{n}]" for n in uncited], [entries[n] for n in uncited])


def numbered_entries(paper: Paper) -> dict[int, Passage]:
    """Empty unless the list is a single one that counts up from 1."""
    labelled = [(int(m[1] or m[2]), p) for p in paper.references if (m := _ENTRY.match(p.text))]
    numbers = [number for number, _ in labelled]
    orderly = numbers[:1] == [1] and numbers == sorted(set(numbers))
    return dict(labelled) if orderly and len(labelled) >= 0.9 * len(paper.references) else {}


def never_cited(paper: Paper, names: list[str], entries: list[Passage]) -> Finding:
    several = len(names) > 1
    return fact(
        "References never cited" if several else "Reference never cited",
        f"The reference list holds {listed(names)}, which the text never cites.",
        f"Cite {'each' if several else 'it'} where it is used, or remove it from the list.",
        [Evidence.cut(paper, entry) for entry in entries],
        how="Searched the text, tables and captions for each entry. Text inside pictures is not read.",
    )


def _with_footnote_mark(paper: Paper, raised: set[int], entries: dict[int, Passage]) -> set[int]:
    """Reference 16 followed by footnote 1 reads as 161."""
    has_footnotes = any(passage.kind == "footnote" for passage in paper.passages)
    beyond = (n for n in raised if n not in entries and n // 10 in entries)
    return {n for n in beyond if has_footnotes or n // 10 not in raised}


def _without_entry(
    paper: Paper, entries: dict[int, Passage], form: re.Pattern[str], glued: set[int]
) -> Iterator[Finding]:
    places: defaultdict[int, list[Evidence]] = defaultdict(list)
    for passage, text in prose(paper):
        for match in form.finditer(text) if passage.kind != "table" else ():
            numbers = [int(n) for n in re.findall(r"\d+", match[0].translate(_DIGITS))]
            absent = [n for n in numbers if n not in entries and n not in glued]
            if (
                0 in numbers
                or len(absent) > 1
                or _INTERVAL.search(text[max(0, match.start() - 40) : match.start()])
            ):
                continue
            is_pair = len(numbers) == 2 and re.search(
                r"\b(?:in|to|of|from|over|is|on) $", text[: match.start()]
            )
            if (
                absent
                and not (is_pair and absent[0] % 5 == 0)
                and not _may_be_misread(paper, absent[0], entries)
            ):
                places[absent[0]].append(quote(paper, passage, match.start(), match.end()))
    if len(places) > 3:  # the end of the list was lost, or these are not citations
        return
    for number, evidence in places.items():
        yield fact(
            f"Reference [{number}] is missing",
            f"The text cites [{number}], but the reference list has no entry with that number.",
            "Correct the number, or add the entry.",
            evidence,
            how=f"Compared each citation with the {len(entries)} numbered entries.",
        )


def _may_be_misread(paper: Paper, number: int, entries: dict[int, Passage]) -> bool:
    """The reader may have run the entry into its neighbour, taken it for a paragraph or lost it."""
    if is_converted(paper) and number <= max(entries) + is_recognised(paper):
        return True
    after = paper.passages[paper.passages.index(entries[1]) :]
    label = rf"(?:[\[(]{number}[\])]|(?<!\S){number}\.)\s*[^\W\d_a-z]"
    return any((re.search if p.kind == "reference" else re.match)(label, p.text) for p in after)


def _cited_in_another_form(number: int, body: str) -> bool:
    """Such as a superscript, which extracts as digits at the end of a word."""
    return bool(re.search(rf"(?:[a-z]{{3}}[.,]?|\^\{{?){number}(?![\d.]\d|\d)|(?<![\d.]){number}\]", body))


def _numbers(text: str) -> Iterator[int]:
    for first, last in re.findall(r"(?<![\d.])(\d{1,3})(?!\.?\d)(?:\s*[–—−-]+\s*(\d{1,3})\b)?", text):
        yield from range(int(first), max(int(first), int(last or 0)) + 1)
