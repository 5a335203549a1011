"""The paper as typeset text with its quotes marked: for sources without pages, phones and screen readers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup, escape

from skeptree.paper import Paper, Passage, Section
from skeptree.render.report.concerns import Entry
from skeptree.render.report.maths import formulas, typeset
from skeptree.render.report.quotes import Quote, Quotes


@dataclass(frozen=True)
class TextBlock:
    headings: list[Section]  # those that stand just above it
    passage: Passage
    rows: list[list[Markup]]  # one cell, unless it is a table
    findings: list[Entry]


def has_latex(paper: Paper, passage: Passage) -> bool:
    """In text taken from a PDF, and in code, a dollar sign is a dollar sign."""
    from_pdf = passage.document < len(paper.documents) and paper.documents[passage.document].format == "pdf"
    return not from_pdf and passage.kind != "code"


def text_blocks(paper: Paper, quotes: Quotes) -> Iterator[TextBlock]:
    shown = 0
    for passage in paper.passages:
        reached = max(shown, 0 if passage.section is None else passage.section + 1)
        quoted = quotes.within(passage)
        marker = _Marker(passage, quoted, has_latex(paper, passage))
        findings = {entry.anchor: entry for quote in quoted for entry in quote.findings}
        yield TextBlock(paper.sections[shown:reached], passage, marker.rows(), list(findings.values()))
        shown = reached


class _Marker:
    def __init__(self, passage: Passage, quotes: list[Quote], latex: bool) -> None:
        self._passage, self._quotes = passage, quotes
        self._formulas = {match.start(): match for match in formulas(passage.text)} if latex else {}

    def rows(self) -> list[list[Markup]]:
        text = self._passage.text
        if self._passage.kind != "table":
            return [[self._marked(0, len(text))]]
        rows = self._split("\n", 0, len(text))
        return [[self._marked(*cell) for cell in self._split(" | ", *row)] for row in rows]

    def _split(self, separator: str, start: int, end: int) -> list[tuple[int, int]]:
        found = re.compile(re.escape(separator)).finditer(self._passage.text, start, end)
        cuts = [cut for cut in found if not self._in_formula(cut.start())]
        return list(zip([start, *(c.end() for c in cuts)], [*(c.start() for c in cuts), end], strict=True))

    def _in_formula(self, position: int) -> bool:
        return any(start < position < formula.end() for start, formula in self._formulas.items())

    def _marked(self, start: int, end: int) -> Markup:
        """Cuts at the edges of quotes, which may overlap, and never inside a formula."""
        edges = {edge for quote in self._quotes for edge in (quote.start, quote.end)}
        edges = {edge for edge in edges if not self._in_formula(edge)}
        edges |= {edge for formula in self._formulas.values() for edge in formula.span()}
        cuts = [start, *sorted(edge for edge in edges if start < edge < end), end]
        return Markup().join(self._piece(*piece) for piece in pairwise(cuts))

    def _piece(self, start: int, end: int) -> Markup:
        if start < end and (formula := self._formulas.get(start)):
            html = typeset(formula, block=self._passage.kind == "equation")
        else:
            html = escape(self._passage.text[start:end])
        covering = [quote for quote in self._quotes if quote.start < end and start < quote.end]
        if not covering:
            return html
        findings = [entry for quote in covering for entry in quote.findings]
        return Markup('<{0} class="lit {1}" data-quotes="{2}" data-findings="{3}">{4}</{0}>').format(
            "mark" if findings else "span",
            tone(findings),
            " ".join(quote.id for quote in covering),
            " ".join(dict.fromkeys(entry.anchor for entry in findings)),
            html,
        )


def tone(findings: list[Entry]) -> str:
    """The colour of a highlight: that of the gravest finding which rests on it."""
    return min((entry.state for entry in findings), default="latent")
