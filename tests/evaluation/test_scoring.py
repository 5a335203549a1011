"""`skeptree eval score` on runs whose right scores are known."""

import pytest

from skeptree.evaluation.asking import JudgeChoice
from skeptree.result import Turn
from skeptree.settings import Settings
from tests.evaluation.samples import GOLD, MINILM, column, finding, finished, table, tocbench_set

FILLER = [f"Filler {n} is beside the point." for n in range(10)]


@pytest.fixture
def runs(out):
    finished(
        out / "runs/strong/seeds",
        ["Only one site.", "Filler here.", "Code is not shared.", "Code is lost."],
        rating=6,
    )
    finished(out / "runs/strong/moths", ["Traps differ a lot.", "Weather is left out."], rating=4)
    finished(out / "runs/weak/seeds", ["Filler again.", "No baseline at all."])
    finished(out / "runs/weak/moths", [])


@pytest.fixture
def score(command, data, out, judge):
    return lambda *more: command("score", data, "-o", out, *judge, *more)


@pytest.mark.parametrize("protocol", ["grid", "published"])
def test_both_protocols_give_the_worked_scores(runs, score, out, protocol):
    code, printed, _ = score("--protocol", protocol)
    report = out / "report"
    assert code == 0
    assert column(report, "coverage", "Coverage@1") == {"strong": 37.5, "weak": 0}
    assert column(report, "coverage", "Coverage@10") == {"strong": 75, "weak": 12.5}
    assert column(report, "coverage", "Precision") == {"strong": 75, "weak": 25}
    aligned = column(report, "alignment", "Aligned precision")
    assert (aligned["strong"], aligned["treereview (published)"]) == (87.5, 32.1)
    assert column(report, "ratings", "MAE")["strong"] == 1
    assert column(report, "ratings", "MSE")["strong"] == 1.25
    assert "weak" not in column(report, "ratings", "MAE")
    assert column(report, "by-decision", "strong") == {"accept": 50, "reject": 100}
    assert column(report, "overlap", "Union, %") == {"strong": 83.33}
    first = table(report, "differences")[0]
    assert (first["Metric"], float(first["Difference"]), float(first["Ratio"])) == ("Coverage@10", 62.5, 6)
    assert "75.0" in printed


def test_one_blind_call_for_each_run_and_none_when_scored_again(runs, score, standin):
    score()
    assert [call.step for call in standin.calls] == ["grade_grid"] * 3
    assert not any(name in call.prompt for call in standin.calls for name in ("strong", "writer"))
    score()
    assert len(standin.calls) == 3


def test_the_judge_cannot_see_the_ranking_and_a_new_order_is_not_served_old_matches(score, standin, out):
    claims = ["Traps differ a lot.", *FILLER[:5]]
    for order, covered in ((claims, 50), (claims[::-1], 0)):
        finished(out / "runs/m/moths", order)
        score()
        assert column(out / "report", "coverage", "Coverage@1") == {"m": covered}
    assert len(standin.calls) == 1


def test_a_pair_needs_two_of_five_proposals(score, standin, out):
    finished(out / "runs/m/moths", ["Traps differ a lot."])
    standin.overrides["propose_pairs"] = lambda call: None if call is standin.calls[0] else {"pairs": []}
    score("--protocol", "published", "--metrics", "alignment")
    assert [call.step for call in standin.calls] == ["propose_pairs"] * 5
    assert column(out / "report", "alignment", "Aligned recall")["m"] == 0


def test_a_missing_run_scores_zero_and_is_a_gap(runs, score, out):
    (out / "runs/strong/moths/review.json").unlink()
    code, printed, _ = score("--metrics", "coverage,rouge")
    assert code == 3
    assert "strong on moths: there is no review.json" in printed
    assert column(out / "report", "coverage", "Coverage@10")["strong"] == 25
    on_seeds = float(table(out / "report", "papers")[0]["ROUGE-1"])
    assert column(out / "report", "rouge", "ROUGE-1")["strong"] == round(on_seeds / 2, 2)


def test_a_failed_judgement_is_never_a_non_match(runs, score, standin, out):
    standin.overrides["grade_grid"] = lambda call: (
        {"comments": []} if "Traps differ a lot" in call.task else None
    )
    code, printed, _ = score()
    assert code == 3
    assert "strong on moths: the judge failed on coverage" in printed
    assert column(out / "report", "coverage", "Coverage@10") == {"strong": "failed", "weak": 12.5}
    assert not (out / "report/tables/overlap.csv").exists()
    standin.overrides.clear()
    before = len(standin.calls)
    assert score()[0] == 0
    assert len(standin.calls) == before + 1
    assert column(out / "report", "coverage", "Coverage@10")["strong"] == 75


def test_where_each_missed_comment_was_lost(score, out):
    rejected = finding("Code is missing.", trail=[Turn(role="panel", action="rejected")])
    fallen = [
        rejected.dismissed("unfair", "Not required."),
        finding("No baseline here.").dismissed("answered", "Table 2."),
    ]
    lead = finding("Filler leads.", merged=[finding("Only one field.")])
    finished(out / "runs/default/seeds", [lead, *FILLER, "Variance is large."], "skeptree", dismissed=fallen)
    reworded = finding(
        "Filler now.",
        merged=[finding("x")],
        trail=[Turn(role="raiser", action="raised", text="Traps differ too.")],
    )
    finished(out / "runs/default/moths", [reworded], "skeptree")
    score()
    assert {row["Comment"]: (row["Stage"], row["Why"]) for row in table(out / "report", "missed")} == {
        GOLD["seeds"][0]: ("merged by the panel", "into rank 1"),
        GOLD["seeds"][1]: ("dismissed in debate", "answered: Table 2."),
        GOLD["seeds"][2]: ("rejected by the panel", "unfair: Not required."),
        GOLD["seeds"][3]: ("ranked below ten", "rank 12"),
        GOLD["moths"][0]: ("merged by the panel", "reworded as rank 1"),
        GOLD["moths"][1]: ("never raised", ""),
    }
    assert column(out / "report", "panel", "Rejected") == {"default": 1}


def test_categories_sources_skeptics_and_quotes(command, judge, out, tmp_path):
    findings = [
        finding("Only one site.", source="skeptic:scope", quoted=["count at  dawn"]),
        finding("Only one field.", source="skeptic:fairness", quoted=["count at dusk"]),
    ]
    finished(out / "runs/concerns/arxiv_2101.00001", findings)
    assert command("score", tocbench_set(tmp_path / "toc"), "-o", out, *judge)[0] == 0
    report = out / "report"
    assert column(report, "by-category", "concerns") == {"reproducibility": 0, "scope": 100}
    assert column(report, "by-source", "concerns") == {"followup_paper": 0, "openreview": 100}
    assert [(row["Comments covered"], row["By it alone"]) for row in table(report, "contributions")] == [
        ("1", "0")
    ] * 2
    assert column(report, "verbatim", "Verbatim")["concerns"] == 50
    assert column(report, "coverage", "Coverage@10")["concerns (published)"] == 36.1


def test_the_judged_ratings(runs, score, standin, out):
    def by_text(call):
        rated = call.labelled("Finding").items()
        return {
            "ratings": [{"finding": int(n), "validity": 1 if "Filler" in text else 5} for n, text in rated]
        }

    standin.overrides["rate_findings"] = by_text
    standin.overrides["rate_review"] = lambda call: {"overall": 8 if "Traps" in call.task else 4}
    standin.overrides["classify_paper"] = lambda call: {"type": "method", "field": "life sciences"}
    assert score("--metrics", "likert,quality,causes,groups")[0] == 0
    report = out / "report"
    assert column(report, "likert", "Validity") == {"strong": 4.5, "weak": 1.5}
    assert column(report, "quality", "Overall") == {"strong": 6, "treereview (published)": 8.18}
    assert len(standin.calls_to("rate_review")) == 6
    assert column(report, "icc", "ICC(2,k)")["Overall"] == 1
    assert sum(int(count) for count in list(table(report, "causes")[0].values())[1:]) == 1
    assert column(report, "by-field", "Comments") == {"life sciences": 6}


def test_embedding_metrics_need_no_judge(command, data, out):
    finished(out / "runs/copy/moths", GOLD["moths"], rating=5)
    finished(out / "runs/off/moths", ["The font is small."], rating=5)
    assert command("score", data, "-o", out, "--metrics", "sn,itf-idf,bertscore", "--encoder", MINILM)[0] == 0
    recall, bert = column(out / "report", "sn", "SN-R"), column(out / "report", "bertscore", "BERTScore")
    assert recall["copy"] == 100 > 30 > recall["off"]
    assert bert["copy"] > bert["off"]
    assert "copy" in column(out / "report", "itf-idf", "ITF-IDF")


def test_text_stays_text_in_tables_and_plots(score, out):
    hostile = '=cmd|"<script>alert(1)</script>" [x](http://a)'
    finished(
        out / "runs/$\\frac{$<b>/moths",
        ["Filler."],
        "skeptree",
        dismissed=[finding("Traps differ " + hostile).dismissed("unfair", "")],
    )
    finished(out / "runs/=1+1/moths", ["Filler."])
    assert score()[0] == 0
    page, markdown = ((out / "report" / name).read_text() for name in ("results.html", "results.md"))
    assert "<script>" not in page + markdown
    assert "<b>" not in page + markdown + (out / "report/tables/coverage.svg").read_text()
    assert "=cmd\\|" in markdown
    assert "'=1+1" in column(out / "report", "coverage", "Precision")
    assert "data:image/svg+xml" in page


def test_the_methods_key_and_server_are_not_the_judges(standin):

    methods = Settings.load(**standin.options, api_key="for the methods", context=4096)
    named = JudgeChoice("local:other").settings(methods)
    assert (named.base_url, named.api_key, named.context) == (None, None, None)
    assert JudgeChoice().settings(methods).base_url == standin.url


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--papers", "sedes"], "no paper or split named sedes"),
        (["--methods", "storng"], "no runs of storng"),
        (["--metrics", "bleu"], "No metric is named bleu"),
    ],
)
def test_a_mistyped_name_is_refused_before_any_call(runs, score, standin, arguments, message):
    code, _, error = score(*arguments)
    assert (code, standin.calls) == (2, [])
    assert message in error


def test_the_embedded_model_does_not_judge_unasked(runs, command, data, out):
    code, _, error = command("score", data, "-o", out)
    assert code == 2
    assert "--eval-judge" in error


def test_a_priced_judge_needs_a_cap_and_a_cap_needs_a_price(runs, command, score, data, out, standin):
    priced = ["score", data, "-o", out, *standin.flags, "--price", "2,10"]
    assert "Give --budget" in command(*priced)[2]
    assert "price of standin is not known" in score("--budget", "5")[2]
    assert standin.calls == []
    assert command(*priced, "--budget", "5")[0] == 0
