"""Each formula against an example worked by hand, or printed in its source."""

import math

import numpy as np
import pytest
from pytest import approx

from skeptree.evaluation.builders.sampling import min_max
from skeptree.evaluation.metrics.matching import Alignment, Grade, alignment, coverage, overlap, precision
from skeptree.evaluation.metrics.semantic import best_cosines, itf_idf, sn_scores
from skeptree.evaluation.metrics.statistics import Estimate, correlations, estimate, icc, kappa, paired_p
from skeptree.evaluation.metrics.text import BertScorer, rouge, verbatim_rate
from tests.evaluation.samples import MINILM

X, Y, Z = np.eye(3)
NEAR_X = np.array([0.6, 0.8, 0])  # its cosine with X is 0.6, and with Y 0.8
NONE = np.zeros((0, 0))


def test_one_finding_may_cover_several_comments():
    matches = {(0, 0), (0, 1), (2, 1), (4, 3)}
    assert [coverage(matches, 5, top) for top in (1, 3, 5)] == [0.4, 0.4, 0.6]


def test_precision_is_one_to_one_and_greedy():
    # The first finding takes comment 0, which leaves the second none, though both could have been served.
    assert precision({(0, 0), (0, 1), (1, 0), (3, 1)}, 4) == 0.5
    assert precision({(0, 0), (1, 0), (2, 0)}, 3) == approx(1 / 3)


def test_alignment():
    grades = {
        (0, 0): Grade("high", "more"),
        (0, 1): Grade("medium", "same"),
        (1, 2): Grade("medium", "more"),
        (2, 3): Grade("high", "less"),
        (3, 4): Grade("weak", "more"),
    }
    # Two of four findings, three of five comments: the intersection is 2.5, and the union 6.5.
    assert alignment(grades, 4, 5) == Alignment(0.5, 0.6, 2.5 / 6.5, 0.25, 0.5)


def test_no_output_scores_zero():
    assert (coverage(set(), 3, 10), precision(set(), 0)) == (0, 0)
    assert alignment({}, 0, 3) == Alignment(0, 0, 0, 0, 0)
    assert sn_scores(NONE, [np.array([X])]).f1 == 0
    assert itf_idf([NONE, np.array([X, Y])]) == [0, approx(math.log(2) ** 2)]


def test_overlap():
    assert overlap({1, 2, 3}, {3, 4}) == 0.25


def test_sn_averages_over_reviewers():
    scores = sn_scores(np.array([X, Y]), [np.array([X]), np.array([NEAR_X, Z]), NONE])
    assert scores == approx(((0.5 + 0.7) / 2, (1 + 0.4) / 2))
    assert scores.f1 == approx(2 * 0.6 * 0.7 / 1.3)


def test_itf_idf():
    faint = np.array([0.4, 0, math.sqrt(0.84)])  # too far from X and NEAR_X to count
    first = itf_idf([np.array([X, NEAR_X]), np.array([Y]), np.array([faint])])[0]
    assert first == approx((math.log(2 / 1.6) * math.log(3 / 1) + math.log(2 / 1.6) * math.log(3 / 1.8)) / 2)


def test_verbatim_rate():
    long = "word " * 20
    quotes = ["two  words", "Two words", long + "and an invented end", " "]
    assert verbatim_rate(quotes, f"Just two\nwords. {long}") == approx(2 / 3)
    assert verbatim_rate([], "text") is None


def test_rouge_takes_the_closest_reference():
    scores = rouge("the cat sat on the mat", ["dogs bark", "the cat lay on a mat today"])
    assert scores == approx({"ROUGE-1": 8 / 13, "ROUGE-2": 2 / 11, "ROUGE-L": 8 / 13})


def test_bertscore_matches_each_token_greedily():
    scores = best_cosines(np.array([X, Z]), np.array([NEAR_X]))
    assert (*scores, scores.f1) == approx((0.3, 0.6, 0.4))


def test_bertscore_reads_past_one_window():
    score = BertScorer(MINILM)
    opening = "the method is fine . " * 105
    text = opening + "no baseline was tuned"
    assert score(text, ["unrelated words", text]) == approx(1)
    assert score(opening + "zebras eat grass daily", [text]) < 0.999


def test_real_embeddings_put_a_paraphrase_nearer(encode):
    reviewer = [encode(["The baselines were not tuned."])]
    near, far = (
        sn_scores(encode([text]), reviewer).f1 for text in ("No tuning of baselines.", "Fix the font.")
    )
    assert near > 0.6 > 0.3 > far


def test_interval():
    found = estimate([2, 4, 6])
    margin = 4.3027 * 2 / math.sqrt(3)
    assert (found.mean, found.low, found.high) == approx((4, 4 - margin, 4 + margin), abs=1e-3)
    assert estimate([2, 4, 6], (0, 7)) == Estimate(4, 0, 7)
    assert estimate([5]) == Estimate(5)


@pytest.mark.parametrize(
    ("differences", "p"),
    [([1, 2, 3], 2 / 8), ([1, 2, 3, 4, 5, 6], 2 / 64), ([3, 2, -1], 4 / 8), ([0, 0], 1), ([1], None)],
)
def test_paired_test_is_exact_on_few_papers(differences, p):
    assert paired_p(differences) == approx(p)


def test_icc_on_shrout_and_fleiss_example():
    ratings = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    assert icc(ratings) == approx(0.62, abs=0.005)
    assert icc([[5, 5], [5, 5]]) is None
    assert icc([[1, 2]]) is None


def test_kappa():
    # They agree on 35 of 50, and would on half by chance.
    first, second = "A" * 25 + "B" * 25, "A" * 20 + "B" * 5 + "A" * 10 + "B" * 15
    assert kappa(list(first), list(second)) == approx(0.4)
    assert kappa(["A"], ["A"]) is None


def test_correlations():
    assert correlations([1, 2, 3], [1, 4, 9]) == approx((8 / math.sqrt(2 * 98 / 3), 1))
    assert correlations([1, 1], [1, 2]) == (None, None)


def test_min_max_prefers_new_keywords_and_then_distance():
    angles = np.radians([0, 10, 80, 170])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    seed = next(seed for seed in range(50) if min_max(vectors, [[]] * 4, 1, seed) == [0])
    assert min_max(vectors, [[]] * 4, 3, seed) == [0, 3, 2]
    assert min_max(vectors, [["Vision"], ["a"], ["b"], ["vision "]], 9, seed) == [0, 2, 1, 3]
