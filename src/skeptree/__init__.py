"""Skeptree reviews a scientific paper before its reviewers do. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skeptree.api.ask import ask, ask_async
    from skeptree.api.check import check, check_async
    from skeptree.api.estimate import Estimate, estimate
    from skeptree.api.export import export, exported
    from skeptree.api.lint import lint
    from skeptree.api.marks import load, load_marks, mark
    from skeptree.api.read import read, read_async
    from skeptree.api.recheck import recheck, recheck_async
    from skeptree.api.review import review, review_async
    from skeptree.batch import run_batch, run_batch_async
    from skeptree.errors import ConfirmationNeeded, InputError, ModelError, SkeptreeError
    from skeptree.paper import Paper
    from skeptree.result import Dismissed, Evidence, Finding, Review
    from skeptree.runs import Event, NodeChanged, Note, Spent
    from skeptree.settings import Options

# Imported on first use, so that `skeptree --help` loads none of it.
_HOMES = {
    "api.ask": ("ask", "ask_async"),
    "api.check": ("check", "check_async"),
    "api.estimate": ("Estimate", "estimate"),
    "api.export": ("export", "exported"),
    "api.lint": ("lint",),
    "api.marks": ("load", "load_marks", "mark"),
    "api.read": ("read", "read_async"),
    "api.recheck": ("recheck", "recheck_async"),
    "api.review": ("review", "review_async"),
    "batch": ("run_batch", "run_batch_async"),
    "errors": ("ConfirmationNeeded", "InputError", "ModelError", "SkeptreeError"),
    "paper": ("Paper",),
    "result": ("Dismissed", "Evidence", "Finding", "Review"),
    "runs": ("Event", "NodeChanged", "Note", "Spent"),
    "settings": ("Options",),
}

__all__ = [
    "ConfirmationNeeded",
    "Dismissed",
    "Estimate",
    "Event",
    "Evidence",
    "Finding",
    "InputError",
    "ModelError",
    "NodeChanged",
    "Note",
    "Options",
    "Paper",
    "Review",
    "SkeptreeError",
    "Spent",
    "ask",
    "ask_async",
    "check",
    "check_async",
    "estimate",
    "export",
    "exported",
    "lint",
    "load",
    "load_marks",
    "mark",
    "read",
    "read_async",
    "recheck",
    "recheck_async",
    "review",
    "review_async",
    "run_batch",
    "run_batch_async",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"skeptree.{home}"), name)
    raise AttributeError(f"module 'skeptree' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
