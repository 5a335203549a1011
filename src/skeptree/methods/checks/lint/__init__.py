"""The checks that need no model. Their findings skip the debate, so each abstains when in doubt."""

from skeptree.methods.checks.lint import floats, leftovers, named_citations, numbered_citations, p_values
from skeptree.methods.checks.lint.facts import fully_read, is_recognised
from skeptree.paper import Paper
from skeptree.result import Finding


def lint_paper(paper: Paper) -> list[Finding]:
    """Major findings first, then in reading order."""
    checks = (p_values, floats, numbered_citations, named_citations, leftovers)
    findings = {finding.id: finding for check in checks for finding in check.findings(paper)}
    position = {passage.id: n for n, passage in enumerate(paper.passages)}

    def order(finding: Finding) -> tuple[bool, int, int]:
        first = finding.evidence[0]
        return finding.severity != "major", position[first.passage], first.start

    return sorted(findings.values(), key=order)


def lint_skipped(paper: Paper) -> list[str]:
    """What lint left out for this paper, and why."""
    if any(document.scanned for document in paper.documents):
        return [
            "Scanned pages, and figure, table and citation numbers, were not checked: OCR misreads digits."
        ]
    if not fully_read(paper):
        return ["Figure, table and citation numbers were not checked, since part of the paper was not read."]
    if is_recognised(paper):
        return [
            "Most citation checks were left out, since conversion to .mmd drops entries and respells names."
        ]
    return [] if paper.references else ["Citations were not checked, since no reference list was found."]
