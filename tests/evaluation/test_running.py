"""`skeptree eval run`, with the stand-in as the model and a second one as the judge."""

import pytest

from skeptree.evaluation.report.published import METHODS
from skeptree.methods.pipeline import method_names
from tests.evaluation.samples import column, tocbench_set
from tests.standin import StandIn


@pytest.fixture
def run(command, data, out, standin):
    return lambda *more: command("run", data, "-o", out, *standin.flags, *more)


def test_every_method_runs(run, out):
    code, _, _ = run("--methods", ",".join(method_names()), "--papers", "moths", "--effort", "quick")
    assert code == 0
    calls = column(out / "report", "cost", "Calls")
    assert list(calls) == method_names()
    assert all(calls.values())
    assert {method for methods in METHODS.values() for method in methods} <= set(calls)


def test_the_judge_is_apart_and_a_second_run_is_free(run, standin, out):
    other = StandIn().start()
    try:
        flags = [
            "--methods",
            "close-reading,zero-shot",
            "--eval-judge",
            "standin",
            "--eval-judge-url",
            other.url,
        ]
        assert run(*flags)[0] == run(*flags)[0] == 0
    finally:
        other.stop()
    assert sorted(call.step for call in standin.calls) == ["concerns"] * 2 + ["zero_shot"] * 2
    assert [call.step for call in other.calls] == ["grade_grid"] * 4
    assert column(out / "report", "verbatim", "Verbatim")["close-reading"] == 100
    assert column(out / "report", "verbatim", "Verbatim")["zero-shot"] <= 50


def test_reproduce_takes_the_papers_own_methods_and_protocol(command, standin, out, tmp_path, monkeypatch):
    monkeypatch.setitem(METHODS, "concerns", ["zero-shot"])
    assert command("run", tocbench_set(tmp_path / "toc"), "-o", out, "--reproduce", *standin.flags)[0] == 0
    assert len(standin.calls_to("match_pair")) == 8 * 2
    assert {"zero-shot", "zero-shot (published)"} <= column(out / "report", "likert", "Novelty").keys()


def test_one_cap_holds_over_all_methods_and_all_runs(run, standin, out):
    cap = [
        "--methods",
        "zero-shot,single-skeptic,dge,sea-e,sort",
        "--max-tokens",
        "12000",
        "--concurrency",
        "1",
    ]
    for _ in range(2):
        code, _, error = run(*cap)
        assert code == 1
        assert "nothing was scored" in error
    assert 0 < sum(len(call.prompt) // 4 for call in standin.calls) < 12_000
    assert not (out / "report").exists()
    assert run(*cap[:2])[0] == 0
    assert len(standin.calls_to("zero_shot")) == 2


@pytest.mark.parametrize("flags", [["--methods", "zero-shot,zero"], ["--eval-judge", "nowhere"]])
def test_what_would_fail_later_is_refused_first(run, standin, flags):
    assert run(*flags)[0] == 2
    assert standin.calls == []
