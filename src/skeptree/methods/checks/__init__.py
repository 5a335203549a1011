"""What the question tree and the skeptics cannot see. Each check is one module."""

from collections.abc import Awaitable, Callable

from skeptree.llm import Reply
from skeptree.methods.checks import contradictions, figures, literature
from skeptree.methods.checks.lint import lint_paper, lint_skipped
from skeptree.methods.job import Job
from skeptree.result import Finding

# Their concerns are debated. Lint's findings are facts, and are not.
CHECKS: dict[str, Callable[[Job], Awaitable[list[Finding]]]] = {
    check.SOURCE: check.raise_concerns for check in (contradictions, figures, literature)
}
# The replies of their own that are sent with the whole paper, and so join the shared schema.
REPLIES: tuple[type[Reply], ...] = (contradictions.Conflicts,)

__all__ = ["CHECKS", "REPLIES", "lint_paper", "lint_skipped"]
