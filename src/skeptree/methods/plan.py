"""What a method does at a given effort. An ablation is one of these with a part switched off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from skeptree.runs.journal import JOURNAL_FORMAT
from skeptree.settings import EffortName, Settings

T = TypeVar("T")

DEFAULT_METHOD = "skeptree"
_WHILE_ALLOWED = 99  # each round uses up some of a question's allowance, which ends them first


@dataclass(frozen=True)
class Plan:
    method: str
    effort: EffortName

    widths: tuple[int, ...]  # questions at each depth of the tree
    follow_up_rounds: int
    children: int  # of a skeptic's concern that stands
    batch: int  # concerns debated in one call
    pooled: bool = False  # sources that are ready together share calls, and so the cost of each
    brief: bool = False
    small: bool = False  # the raising model needs short steps
    points: int = 10  # the most that one call may raise
    comments: int = 15  # the most that the question tree may raise
    follow_ups: int = 2  # how far a question may grow beyond its width

    survey: bool = True
    close_reading: bool = True
    questions: bool = True
    skeptics: Literal["five", "one", "none"] = "five"
    checks: bool = True
    decompose: bool = True
    retrieve: bool = False  # leaves read their best chunks, not the whole paper
    debate: bool = True
    panel: bool = True
    write: bool = True  # otherwise the written review is assembled from the findings

    def sharing_calls(self, siblings: Sequence[T]) -> list[Sequence[T]]:
        return [siblings] if self.pooled and siblings else [[sibling] for sibling in siblings]


_EFFORTS: dict[EffortName, dict[str, Any]] = {
    "quick": {
        "widths": (4,),
        "follow_up_rounds": 0,
        "children": 0,
        "batch": 15,
        "brief": True,
        "comments": 10,
        "write": False,
    },
    "standard": {"widths": (4, 3), "follow_up_rounds": 1, "children": 2, "batch": 15},
    "deep": {"widths": (5, 4, 3), "follow_up_rounds": _WHILE_ALLOWED, "children": 2, "batch": 1},
}
_ALONE = {"close_reading": False, "questions": False, "skeptics": "none", "checks": False}
_UNDEBATED = {"debate": False, "panel": False}
_TREE = {**_ALONE, **_UNDEBATED, "questions": True, "retrieve": True, "comments": 20}
_FOREST = {**_ALONE, "skeptics": "five", "write": False}

METHODS: dict[str, dict[str, Any]] = {
    DEFAULT_METHOD: {},
    "close-reading": {**_ALONE, **_UNDEBATED, "close_reading": True, "survey": False, "write": False},
    "treereview": _TREE,
    "no-decomposition": {**_TREE, "decompose": False, "widths": (1, 1), "follow_ups": 5},
    "no-follow-ups": {**_TREE, "follow_up_rounds": 0},
    "compact": {**_TREE, "widths": (4, 3, 2)},
    "concerns": _FOREST,
    "no-branching": {**_FOREST, "skeptics": "one", "panel": False},
    "no-expansion": {**_FOREST, "children": 0, "panel": False},
    "no-panel": {**_FOREST, "panel": False},
}


def plan_for(settings: Settings, *, small: bool, journal_format: int = JOURNAL_FORMAT) -> Plan:
    effort = settings.effort or _usual_effort(settings)
    plan = Plan(settings.method, effort, **{**_EFFORTS[effort], **METHODS.get(settings.method, {})})
    if small:  # it loses its way in a long reply, and many short ones decode together anyway
        return replace(plan, small=True, brief=True, batch=1, points=3, comments=3)
    # A journal in format 1 holds the replies to unpooled calls, and those are paid for.
    return replace(plan, pooled=plan.method == DEFAULT_METHOD and plan.batch > 1 and journal_format > 1)


def _usual_effort(settings: Settings) -> EffortName:
    if settings.embedded:
        return "quick"
    return "standard" if settings.method in (DEFAULT_METHOD, "close-reading") else "deep"
