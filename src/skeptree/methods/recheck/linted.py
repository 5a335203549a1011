"""What lint found is settled by running lint again."""

from skeptree.methods.checks import lint_paper
from skeptree.methods.checks.lint.facts import fully_read
from skeptree.paper import Paper
from skeptree.result import Finding


class Relint:
    def __init__(self, earlier: Paper, paper: Paper) -> None:
        self._before = {finding.claim for finding in lint_paper(earlier)}
        self._now = lint_paper(paper)
        self._taken: set[str] = set()
        # Lint abstains where it is unsure, and its silence is then no evidence.
        self._comparable = fully_read(paper) and _formats(earlier) == _formats(paper)

    def settles(self, finding: Finding) -> bool:
        return finding.source == "lint" and self._comparable and finding.claim in self._before

    def successor(self, finding: Finding) -> Finding | None:
        """The same fault in the new draft, in whatever words. `finding` is already carried into it."""
        free = [other for other in self._now if other.id not in self._taken]
        passages = {quote.passage for quote in finding.evidence}
        same = [other for other in free if other.claim == finding.claim]
        altered = [
            other
            for other in free
            if other.claim not in self._before
            and other.title == finding.title
            and any(quote.passage in passages for quote in other.evidence)
        ]
        found = next(iter(sorted(same, key=lambda other: other.id != finding.id) + altered), None)
        self._taken |= {found.id} if found else set()
        return found

    def new(self) -> list[Finding]:
        return [f for f in self._now if f.id not in self._taken and f.claim not in self._before]


def _formats(paper: Paper) -> list[str]:
    return [document.format for document in paper.documents]
