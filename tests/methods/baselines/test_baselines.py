import re

import pytest

from skeptree.api.review import review
from skeptree.methods.baselines import BASELINES
from skeptree.methods.baselines.diagpaper import CRITERIA
from skeptree.methods.baselines.marg import MESSAGES

LAST_WORDS = "The closing sentence of the appendix names a zebra."


def write_paper(folder, sections):
    body = "\n\n".join(
        f"## Section {n}\n\n"
        + " ".join(f"Trial {n}.{k} raised the accuracy of the sorter." for k in range(30))
        for n in range(sections)
    )
    (folder / "paper.md").write_text(f"# Sorting seeds\n\n{body}\n\n## Appendix\n\n{LAST_WORDS}\n")
    return folder / "paper.md"


@pytest.fixture
def run(standin, tmp_path):
    def run(method, sections=3, **options):
        paper = write_paper(tmp_path, sections)
        return review(paper, output=tmp_path / method, method=method, **standin.options, **options)

    return run


@pytest.mark.parametrize("method", BASELINES)
def test_each_reads_the_whole_paper_unaided_and_resumes_for_free(run, standin, method):
    result = run(method)
    assert result.status == "complete"
    assert result.findings
    assert {finding.source for finding in result.findings} == {method}
    assert any(LAST_WORDS in call.prompt for call in standin.calls)
    assert not any(re.search(r"\[s\d+\]", call.prompt) for call in standin.calls)
    calls = len(standin.calls)
    assert run(method).findings == result.findings
    assert len(standin.calls) == calls


@pytest.mark.parametrize(("method", "calls"), [("zero-shot", 1), ("dge", 1), ("sort", 2), ("reviewer2", 2)])
def test_number_of_calls(run, method, calls):
    assert run(method).usage.calls == calls


@pytest.mark.parametrize("method", ["single-skeptic", "dge"])
def test_a_paper_longer_than_the_context_is_not_cut(run, standin, method):
    assert run(method, sections=30, context=12_000).status == "complete"
    assert len(standin.calls) > 1
    shown = "".join(call.prompt for call in standin.calls)
    assert LAST_WORDS in shown
    assert all(f"Trial {n}.29 " in shown for n in range(30))


def test_an_invented_quote_is_recorded_and_never_becomes_evidence(run, standin):
    nearly = LAST_WORDS.replace("zebra", "zebu")
    quotes = [LAST_WORDS.replace(" ", "\n", 1), nearly, ""]
    standin.overrides["zero_shot"] = lambda call: {
        "limitations": [{"description": "The same point.", "quote": quote} for quote in quotes]
    }
    real, invented, bare = run("zero-shot").findings
    assert [place.quote for place in real.evidence] == [LAST_WORDS]
    assert (invented.quoted, invented.evidence) == ([nearly], [])
    assert bare.quoted == []
    assert len({real.id, invented.id, bare.id}) == 3


@pytest.mark.parametrize(
    ("validity", "support", "ends"),
    [
        ("full", "moderate", "major"),
        ("partial", "substantial", "minor"),
        ("full", "weak", "dismissed"),
        ("invalid", "substantial", "dismissed"),
    ],
)
def test_diagpaper_follows_the_authors_grade(run, standin, validity, support, ends):
    standin.overrides["diagnosis"] = lambda call: {"weaknesses": [{}] * ("Writing:" in call.task)}
    standin.overrides["author_grade"] = lambda call: {"validity": validity, "support": support}
    result = run("diagpaper")
    assert [finding.severity for finding in result.findings] + ["dismissed"] * len(result.dismissed) == [ends]
    assert len(standin.calls_to("diagnosis")) == 20
    assert [len(criteria) for _, criteria in CRITERIA.values()] == [2, 2, 2, 4, 4, 5, 1]


def test_a_failed_criterion_is_a_gap_and_the_others_stand(run, standin):
    standin.overrides["diagnosis"] = lambda call: "no JSON" if "Writing:" in call.task else None
    result = run("diagpaper")
    assert len(result.gaps) == 1
    assert result.findings


def test_dge_gives_an_overall_rating_on_its_scale(run, standin):
    standin.overrides["full_review"] = lambda call: {"rating": 7 if call.retry else 70}
    assert [(s.value, s.highest) for s in run("dge").written.scores if s.overall] == [(7, 10)]


def test_margs_leader_never_sees_the_paper_and_each_worker_only_its_chunk(run, standin):
    run("marg-base", sections=14)
    assert not any("<paper>" in call.prompt for call in standin.calls_to("leader"))
    workers = [call for call in standin.calls_to("member") if "You are worker" in call.task]
    assert any(LAST_WORDS in call.prompt for call in workers)
    assert not any(LAST_WORDS in call.prompt and "Trial 0.0 " in call.prompt for call in workers)
    assert not any("Worker 2:" in call.task for call in workers if "You are worker 1" in call.task)


def test_margs_leader_is_made_to_finish(run, standin):
    standin.overrides["leader"] = lambda call: {"action": "finish" if "no time" in call.task else "send"}
    assert run("marg-base").status == "complete"
    assert len(standin.calls_to("leader")) == 3 * (MESSAGES + 1)


def test_marg_records_what_refinement_drops(run, standin):
    drafts = len(run("marg-base").findings)
    standin.overrides["leader"] = lambda call: (
        {"action": "finish", "comments": []}
        if "\nComment: " in call.task and "Leader: " in call.task
        else None
    )
    result = run("marg")
    assert result.findings == []
    assert [one.reason for one in result.dismissed] == ["withdrawn"] * drafts
