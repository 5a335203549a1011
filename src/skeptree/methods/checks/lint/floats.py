"""Figures and tables that are referred to but absent, or present but never referred to."""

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
from skeptree.methods.checks.mentions import Label, Mention, label_of, mentions
from skeptree.paper import Figure, Paper, Passage
from skeptree.result import Evidence, Finding

_CITATION = r"(?:\[\d+|[A-Z][\w’'-]+(?: et al|(?: (?:and|&) [A-Z][\w’'-]+)?,? [(\[]?(?:19|20)\d\d))"
_ANOTHERS_AFTER = re.compile(
    rf"\W{{0,2}}(?:of|in|from|by) (?:\W?{_CITATION}|\(\d|[Rr]efs?\b|(?:the|their|that|our) (?:\w+ ){{0,2}}"
    r"(?:paper|article|study|work|report|book|review|letter|protocol))"
    r"|\W(?:figure|table|source|video)\b| therein"
)
_ANOTHERS_BEFORE = re.compile(
    r"(?:\b(?:[Tt]heir|[Hh]is|[Hh]er|[Ii]ts|original)|['’]s|(?:19|20)\d\d[a-z]?[,:]|\[\w+,|\d\],?|al\.,)\s*$"
)
_IN_SENTENCE = re.compile(
    r"(?:\b(?:in|on|see|of|and|to|from|by|with|also|do|does|cf\.|e\.g\.)|[(,;])\s*$", re.I
)
_ELSEWHERE = re.compile(r"append|\bsupp|\bSI\b|\bonline\b|additional file|extended data", re.IGNORECASE)
_LOST_NUMBER = {
    "figure": re.compile(r"\bFig(?:ures?|s?\.) ?(?:\?\?|[,.)]|shows|$)|\b(?:in|see) Figure [a-z]"),
    "table": re.compile(r"\bTab(?:les?|s?\.) ?(?:\?\?|[,.)]|shows|$)|\b(?:in|see) Table [a-z]"),
}


def findings(paper: Paper) -> Iterator[Finding]:
    if fully_read(paper):
        figures = {label: figure for figure in paper.figures if (label := label_of(figure))}
        yield from _absent(paper, figures)
        for kind in ("figure", "table"):
            yield from _never_mentioned(paper, figures, kind)


def _absent(paper: Paper, figures: dict[Label, Figure]) -> Iterator[Finding]:
    present = {*figures, *_possible_captions(paper)}
    places: defaultdict[Label, list[tuple[Passage, Mention]]] = defaultdict(list)
    for passage, text in prose(paper):
        for mention in mentions(text):
            if mention.certain and mention.label not in present and not _is_anothers(text, mention):
                places[mention.label].append((passage, mention))
    for label, found in places.items():
        if is_converted(paper) and not _is_stray(paper, label, {*places}, present):
            continue
        evidence = [quote(paper, passage, mention.start, mention.end) for passage, mention in found]
        if _would_have_been_read(paper, label, present) and not _may_be_elsewhere(paper, evidence):
            name = found[0][1].printed
            yield fact(
                f"{name} is missing",
                f"The text refers to {name}, but no {label.kind} has that number.",
                f"Correct the number, or add the {label.kind} with its caption.",
                evidence,
                how="Compared the numbers in the text with every caption.",
            )


def _is_stray(paper: Paper, label: Label, absent: set[Label], present: set[Label]) -> bool:
    """A hole in the numbering is likely a lost caption, and a run past its end an appendix kept apart."""
    last = max((other.number for other in present if other[:2] == label[:2]), default=0)
    beyond = [other.number for other in absent if other[:2] == label[:2] and other.number > last]
    if is_recognised(paper):
        doubled = label.number % 11 == 0  # it repeats digits
        return bool(last) and beyond == [label.number] and label.number > last + 1 and not doubled
    return label.number in beyond and len(beyond) <= 2 and 1 not in beyond


def _possible_captions(paper: Paper) -> Iterator[Label]:
    """Whatever could be a caption that the reader took for a heading, a cell or running text."""
    for text in (*(p.text for p in paper.passages), *(s.title for s in paper.sections)):
        for mention in mentions(text):
            before, after = text[max(0, mention.start - 12) : mention.start], text[mention.end :]
            if _IN_SENTENCE.search(before) or not mention.certain:
                continue
            opens = not re.search(r"[a-z] $", before)
            # On a printed page, a caption can run on from the labels inside its picture.
            titled = (opens or is_converted(paper)) and re.match(r"\s*[:|]|\s*[.—–-]?\s+[A-Z(]", after)
            if titled or (opens and not re.search(r"\w", after)):
                yield mention.label


def _is_anothers(text: str, mention: Mention) -> bool:
    before = text[max(0, mention.start - 20) : mention.start]
    same_list = (m.end for m in mentions(text[mention.start : mention.end + 100]) if not m.start)
    last = mention.start + max(same_list, default=0)
    is_word = re.match(
        r"(?:tab\b|tables? I\b|figures? I\b|\w+ ?[(\[:-])", text[mention.start : mention.end + 1]
    )
    return bool(is_word or _ANOTHERS_BEFORE.search(before) or _ANOTHERS_AFTER.match(text, last))


def _would_have_been_read(paper: Paper, label: Label, present: set[Label]) -> bool:
    series = [other.number for other in present if other[:2] == label[:2]]
    if any(figure.kind == label.kind and not figure.label for figure in paper.figures):
        return False
    if series or label.series:
        return bool(series)
    # With none of its kind captioned, they are probably in files of their own.
    has_tables = any(passage.kind == "table" for passage in paper.passages)
    return label.kind == "table" and not has_tables and bool(present)


def _may_be_elsewhere(paper: Paper, evidence: list[Evidence]) -> bool:
    """Appendices are often submitted apart, with the numbering running on."""
    if any(
        section.appendix and re.match(r"(?i)appendi|supp|[A-Z][ .]", section.title)
        for section in paper.sections
    ):
        return any(_ELSEWHERE.search(e.quote) and "append" not in e.quote.lower() for e in evidence)
    return any(_ELSEWHERE.search(e.quote) for e in evidence)


def _never_mentioned(paper: Paper, figures: dict[Label, Figure], kind: str) -> Iterator[Finding]:
    own = {figure.caption: label for figure in paper.figures if (label := label_of(figure))}
    running = " ".join(p.text for p in paper.passages if p.id not in own and p.kind != "footnote")
    mentioned = {m.label for m in mentions(" ".join([running, *(s.title for s in paper.sections)]))}
    for passage in paper.passages:
        mentioned |= {m.label for m in mentions(passage.text)} - {own.get(passage.id)}
    if not mentioned or any(_LOST_NUMBER[kind].search(p.text) for p in paper.passages if p.id not in own):
        return
    # "Supplementary Figure 2" may be printed as "Figure 2" in its own file, or "Figure A2" cited as "2".
    loose = {(label.kind, label.number) for label in mentioned if label not in figures}
    unmentioned = [
        figure
        for label, figure in sorted(figures.items())
        if label.kind == kind and label not in mentioned and (kind, label.number) not in loose
    ]
    unmentioned = [f for f in unmentioned if not _stands_in_appendix(paper, paper.passage(f.caption))]
    # Nougat loses whole paragraphs, and prints "Figure 3(a)" for panel (a) of Figure 4.
    garbled = is_recognised(paper) and (len(unmentioned) > 1 or re.search(r"Fig\S* \d+\([a-z]\)", running))
    if unmentioned and not garbled:
        names, several = listed([f.label.rstrip(".: ") for f in unmentioned]), len(unmentioned) > 1
        yield fact(
            f"{kind.title()}s never referred to" if several else f"{names} is never referred to",
            f"The text never refers to {names} by number.",
            f"Refer to {'each' if several else 'it'} where its result is discussed, or remove it.",
            [quote(paper, paper.passage(figure.caption), 0, 1) for figure in unmentioned],
            how="Searched the whole text for each caption's number, in lists and ranges too.",
        )


def _stands_in_appendix(paper: Paper, caption: Passage) -> bool:
    """An appendix is often a gallery, which the text refers to as a whole."""
    return caption.section is not None and paper.sections[caption.section].appendix
