"""Scores worked out from the findings, where no model is asked to give them."""

from collections.abc import Sequence

from skeptree.packs.model import Scale, VenuePack
from skeptree.result import Finding, Score

_WEIGHT = {"major": 1.0, "minor": 0.15}
_UNVERIFIED_SHARE = 0.4
_HALVING_BURDEN = 3.0  # three major findings put a paper in the middle of a scale


def scores_from_findings(venue: VenuePack, findings: Sequence[Finding]) -> list[Score]:
    """Findings say nothing of originality or presentation, so those scales are left out."""
    burden = sum(_WEIGHT[f.severity] * (1 if f.form == "claim" else _UNVERIFIED_SHARE) for f in findings)
    merit = 0.5 ** (burden / _HALVING_BURDEN)
    heights = {"overall": merit, "soundness": merit, "confidence": 0.4}
    return [
        score_at(scale, scale.points[round(heights[scale.role] * (len(scale.points) - 1))].value)
        for scale in venue.scales
        if scale.role in heights
    ]


def score_at(scale: Scale, value: float) -> Score:
    return Score(
        name=scale.name,
        value=value,
        lowest=scale.points[0].value,
        highest=scale.points[-1].value,
        meaning=next(point.meaning for point in scale.points if point.value == value),
        overall=scale.role == "overall",
    )
