"""The checks that need no model. Their findings skip the debate, so each abstains where the reading is doubtful."""

from skeptree.methods.checks.lint import p_values
from skeptree.paper import Paper
from skeptree.review import Finding


def lint_paper(paper: Paper) -> list[Finding]:
    """Major findings first, then in reading order."""
    checks = (p_values,)
    findings = {finding.id: finding for check in checks for finding in check.findings(paper)}
    position = {passage.id: n for n, passage in enumerate(paper.passages)}

    def order(finding: Finding) -> tuple[bool, int, int]:
        first = finding.evidence[0]
        return finding.severity != "major", position[first.passage], first.start

    return sorted(findings.values(), key=order)
