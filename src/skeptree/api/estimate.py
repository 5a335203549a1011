"""What a review would take, without a call."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from skeptree.api.session import validate
from skeptree.llm import describe
from skeptree.methods.forecast import forecast
from skeptree.methods.plan import plan_for
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.result import Usage
from skeptree.result.review import hidden_text_notice
from skeptree.settings import Options, Settings

_USUAL_CONTEXT = 128_000  # asking a server for its own would be a call


@dataclass(frozen=True)
class Estimate:
    model: str
    method: str
    effort: str
    usage: Usage  # cost_usd is None if the price is not known
    destinations: list[str]  # the hosts that would receive the paper; empty if it stays on this machine
    notice: str  # not empty if the run would need `yes`


def estimate(
    paper: str | Path | Paper, *supplements: str | Path, points: int | None = None, **options: Unpack[Options]
) -> Estimate:
    """For a review, or with `points` for a check of that many concerns. Reasoning tokens are extra."""
    settings = Settings.load(**options)
    validate(settings)
    paper = paper if isinstance(paper, Paper) else read_paper(paper, supplements)
    models, plan = describe(settings), plan_for(settings, small=settings.embedded)
    usage = forecast(paper, plan, settings.context or _USUAL_CONTEXT, points)
    looks_up = settings.literature and points is None and plan.checks
    return Estimate(
        model=settings.model,
        method=plan.method,
        effort=plan.effort,
        usage=usage.model_copy(update={"cost_usd": models.cost(usage)}),
        destinations=models.destinations + ["scholarly services (references and queries only)"] * looks_up,
        notice=hidden_text_notice(paper),
    )
