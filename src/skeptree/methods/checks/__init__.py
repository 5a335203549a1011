"""What the question tree and the skeptics cannot see. Each check is one module."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from skeptree.llm.request import Reply
from skeptree.methods.checks.lint import lint_paper
from skeptree.review import Finding

if TYPE_CHECKING:
    from skeptree.methods.job import Job

CHECKS: dict[str, Callable[[Job], Awaitable[list[Finding]]]] = {}
REPLIES: tuple[type[Reply], ...] = ()

__all__ = ["CHECKS", "REPLIES", "lint_paper"]
