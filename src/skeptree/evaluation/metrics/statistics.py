"""Intervals, paired tests and agreement. A figure that the sample cannot give is None."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

_RESAMPLES = 9999  # up to 13 papers, every assignment of signs is tried and the test is exact


@dataclass(frozen=True)
class Estimate:
    """A mean over papers, with its 95% interval."""

    mean: float
    low: float | None = None
    high: float | None = None


def estimate(values: Sequence[float], bounds: tuple[float, float] = (-math.inf, math.inf)) -> Estimate:
    """Student's interval, kept within the metric's bounds: a bootstrap is far too narrow on few papers."""
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean)
    margin = float(stats.t.ppf(0.975, len(values) - 1) * np.std(values, ddof=1) / math.sqrt(len(values)))
    return Estimate(mean, max(bounds[0], mean - margin), min(bounds[1], mean + margin))


def paired_p(differences: Sequence[float]) -> float | None:
    """Two-sided, by flipping the sign of each paper's difference."""
    if len(differences) < 2:
        return None
    test = stats.permutation_test(
        (np.asarray(differences),), np.mean, permutation_type="samples", n_resamples=_RESAMPLES, rng=0
    )
    return float(test.pvalue)


def icc(ratings: Sequence[Sequence[float]]) -> float | None:
    """ICC(2,k): absolute agreement of the raters' mean. A row to an item, a column to a rater."""
    table = np.asarray(ratings, dtype=float)
    if table.ndim != 2 or min(table.shape) < 2:
        return None
    items, raters = table.shape
    rows, columns = table.mean(axis=1, keepdims=True), table.mean(axis=0, keepdims=True)
    between_items = raters * rows.var(ddof=1)
    between_raters = items * columns.var(ddof=1)
    residual = ((table - rows - columns + table.mean()) ** 2).sum() / ((items - 1) * (raters - 1))
    total = between_items + (between_raters - residual) / items
    return float((between_items - residual) / total) if total > 1e-12 else None


def kappa(first: Sequence[str], second: Sequence[str]) -> float | None:
    from sklearn.metrics import cohen_kappa_score

    return float(cohen_kappa_score(first, second)) if len({*first, *second}) > 1 else None


def correlations(first: Sequence[float], second: Sequence[float]) -> tuple[float | None, float | None]:
    """Pearson's and Spearman's."""
    if len(set(first)) < 2 or len(set(second)) < 2:
        return None, None
    return float(stats.pearsonr(first, second).statistic), float(stats.spearmanr(first, second).statistic)
