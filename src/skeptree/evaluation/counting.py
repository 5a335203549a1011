"""Fills in the metrics that need no judge."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from skeptree.evaluation.catalogue import Plan
from skeptree.evaluation.data.model import Case
from skeptree.evaluation.metrics.semantic import SMALL_ENCODER, SN_ENCODER, Encoder, itf_idf, sn_scores
from skeptree.evaluation.metrics.text import BERTSCORE_ENCODER, BertScorer, rouge, verbatim_rate
from skeptree.evaluation.results import Results, Scored
from skeptree.result import Review

_TOP_RATING = 10


def count_run(row: Scored, review: Review, case: Case) -> None:
    """What can be read off `review.json`."""
    quotes = [q for one in review.findings for q in one.quoted or [place.quote for place in one.evidence]]
    verbatim = verbatim_rate(quotes, " ".join(passage.text for passage in review.paper.passages))
    rating = _rating(review)
    error = abs(rating - fmean(case.ratings)) if rating is not None and case.ratings else None
    values = {
        "Verbatim": None if verbatim is None else 100 * verbatim,
        "MAE": error,
        "MSE": None if error is None else error**2,
        "Findings": len(review.findings),
        "Calls": review.usage.calls,
        "Input tokens": review.usage.input_tokens,
        "Cached tokens": review.usage.cached_tokens,
        "Output tokens": review.usage.output_tokens,
        "USD": review.usage.cost_usd,
        "Seconds": review.run.seconds,
    }
    row.values |= {column: value for column, value in values.items() if value is not None}
    concerns = (one for end in (*review.findings, *review.dismissed) for one in (end, *end.merged))
    row.panel = dict(Counter(turn.action for one in concerns for turn in one.trail if turn.role == "panel"))


def compare_texts(results: Results, cases: Sequence[Case], plan: Plan) -> None:
    """The metrics on words and embeddings. Loads only the encoders that the plan needs."""
    encoder, bertscorer = cache(Encoder), cache(BertScorer)
    for case in cases:
        rows = [row for row in results.rows if row.paper == case.id]
        if "sn" in plan.metrics:
            _sn(rows, case, encoder(plan.encoder or SN_ENCODER))
        for row in rows:
            if "rouge" in plan.metrics and row.written and case.reviews:
                row.values |= {name: 100 * f for name, f in rouge(row.written, case.reviews).items()}
            if "bertscore" in plan.metrics and row.written and case.reviews:
                scorer = bertscorer(plan.encoder or BERTSCORE_ENCODER)
                row.values["BERTScore"] = 100 * scorer(row.written, case.reviews)
    if "itf-idf" in plan.metrics:
        encode = encoder(plan.encoder or SMALL_ENCODER)
        for rows in map(results.of, results.methods):
            for row, score in zip(rows, itf_idf([encode(row.findings) for row in rows]), strict=True):
                row.values["ITF-IDF"] = score


def _sn(rows: Sequence[Scored], case: Case, encode: Encoder) -> None:
    lists = case.reviewers if any(case.reviewers) else [[gold.text for gold in case.gold]]
    reviewers = [encode(comments) for comments in lists]
    for row in rows:
        scores = sn_scores(encode(row.findings), reviewers)
        row.values |= {"SN-P": 100 * scores.precision, "SN-R": 100 * scores.recall, "SN-F1": 100 * scores.f1}


def _rating(review: Review) -> float | None:
    """The overall score out of ten. A shorter scale is stretched to run from 1 to 10."""
    overall = (
        next((score for score in review.written.scores if score.overall), None) if review.written else None
    )
    if overall is None:
        return None
    if overall.highest == _TOP_RATING:
        return overall.value
    return 1 + (_TOP_RATING - 1) * (overall.value - overall.lowest) / (overall.highest - overall.lowest)
