"""What the templates ask about one review."""

import sys
from itertools import accumulate, pairwise

from markupsafe import Markup, escape

from skeptree.paper import HiddenText
from skeptree.render.report.concerns import Concerns, Entry, anchor
from skeptree.render.report.maths import prose
from skeptree.render.report.quotes import Quote, Quotes, reference_entries
from skeptree.render.report.sheets import PageAddress, sheets_of
from skeptree.render.report.trees import Node, debate_node, question_node
from skeptree.render.report.typeset import has_latex, text_blocks
from skeptree.result import Evidence, Exchange, Finding, Marks, Review, Turn
from skeptree.result.marks import apply_marks

_IN_THE_TEXT = ("tiny", "white on white", "same colour as its background")


class View:
    def __init__(self, review: Review, marks: Marks, address: PageAddress | None = None) -> None:
        self.review, self.marks = apply_marks(review, marks), marks
        self.concerns = Concerns(self.review)
        self.rechecked = {entry.finding.id: entry for entry in review.rechecked}
        self.loose_exchanges = self._loose_exchanges()
        self.quotes = Quotes(self.review, self.loose_exchanges, self.concerns.findings)
        self.sheets = sheets_of(review.paper, self.quotes, address)
        self.blocks = list(text_blocks(review.paper, self.quotes))
        self.references = reference_entries(review)
        self.question_tree = [question_node(node, self.concerns) for node in review.questions]
        self.debate_trees = [debate_node(node, self.concerns) for node in review.debates]
        self.nodes = {n.anchor: n for root in (*self.question_tree, *self.debate_trees) for n in root.walk()}
        starts = accumulate((len(passage.text) for passage in review.paper.passages), initial=0)
        self._offsets = {p.id: start for p, start in zip(review.paper.passages, starts, strict=False)}
        self._sheets = {quote.id: sheet for sheet in self.sheets[::-1] for quote, _ in sheet.patches}

    def _loose_exchanges(self) -> list[Exchange]:
        """Those about the paper, and those whose finding is not in this review. The rest are in trails."""
        loose = (e for e in self.marks.exchanges if self.concerns.end_of(e.finding) is None)
        return [exchange.in_draft(self.review.paper) for exchange in loose]

    @property
    def open_findings(self) -> list[Entry]:
        """A tick does not hide what a new draft leaves open."""
        shown = ("open", "done") if self.review.kind == "recheck" else ("open",)
        return [entry for entry in self.concerns.findings if self.marks.of(entry.concern).state in shown]

    @property
    def pages_left_out(self) -> str:
        documents = self.review.paper.documents
        pages = sum(document.pages or 0 for document in documents if document.format == "pdf")
        if len(self.sheets) < pages:
            return f"This file shows {len(self.sheets)} of the {pages} pages."
        return "" if len({s.document for s in self.sheets}) == len(documents) else "Some files have no pages."

    @property
    def hidden_text(self) -> list[HiddenText]:
        """Without the authors' comments and discarded drafts: a report gets passed on."""
        pieces = sorted(self.review.paper.hidden_text, key=lambda piece: not piece.addresses_model)
        return [p for p in pieces if p.addresses_model or p.page is not None or p.how in _IN_THE_TEXT]

    def progress(self, finding: Finding) -> str:
        if self.review.kind != "recheck":
            return ""
        status = self.rechecked[finding.id].status if finding.id in self.rechecked else "new"
        return "still open" if status == "open" else status

    def node_of(self, concern: Finding) -> Node | None:
        """The question or the debate that raised it."""
        debates = (node for node in self.nodes.values() if node.concern == concern.id)
        return self.nodes.get(anchor("question", concern.question or "")) or next(debates, None)

    def conversation(self, concern: Finding) -> list[tuple[Turn, Turn]]:
        trails = (member.trail for member in (concern, *concern.merged))
        return [
            (asked, reply) for trail in trails for asked, reply in pairwise(trail) if asked.role == "user"
        ]

    def position(self, finding: Finding) -> int:
        """For sorting into the paper's order; a finding without a quote comes last."""
        quote = self.quotes.locate(finding.evidence[0]) if finding.evidence else None
        return self._offsets[quote.passage.id] + quote.start if quote else sys.maxsize

    def words(self, evidence: Evidence) -> Markup:
        quote = self.quotes.locate(evidence)
        literal = quote and not has_latex(self.review.paper, quote.passage)
        return escape(evidence.quote) if literal else prose(evidence.quote)

    def target(self, quote: Quote) -> str:
        """Where a link to a quote leads when scripts are off."""
        sheet = self._sheets.get(quote.id)
        return f"page-{sheet.document}-{sheet.number}" if sheet else f"text-{quote.passage.id}"
