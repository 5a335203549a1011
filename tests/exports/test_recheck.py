import pytest
from typer.testing import CliRunner

import skeptree
from skeptree.cli import build
from skeptree.errors import InputError
from skeptree.methods.checks import lint_paper
from skeptree.paper import join
from tests.exports.samples import TEXTS, finding, full_review, paper_of, review_of, saved

NEW = "A second data set gives the same result."
REVISED = (NEW, TEXTS[0], TEXTS[1].replace("200 trials", "20 trials"), TEXTS[2])  # s1 is new, s5 reworded
STEPS = ("progress", "progress_rulings")


@pytest.fixture
def run(tmp_path):
    return saved(full_review(), tmp_path / "run")


@pytest.fixture
def recheck(run, standin, tmp_path):
    standin.overrides["concerns"] = lambda call: {"concerns": []}

    def recheck(*texts, folder=run, output="new", paper=None):
        paper = paper or paper_of(*texts)
        return skeptree.recheck(folder, paper, output=tmp_path / output, effort="quick", **standin.options)

    return recheck


def judging(standin, steps=STEPS, edits=(), **by_name):
    """Each finding's status and evidence, by its name. The others are open."""

    def judgements(call):
        heard = {id: by_name.get(claim[9:-1], ("open",)) for id, claim in call.labelled("Concern").items()}
        items = heard.items()
        return {"judgements": [{"id": i, "status": s, "evidence": e, "edits": edits} for i, (s, *e) in items]}

    standin.overrides |= dict.fromkeys(steps, judgements)


def statuses(review):
    return {entry.finding.id: entry.status for entry in review.rechecked}


def assert_anchored(review):
    quotes = [quote for entry in review.rechecked for quote in entry.evidence]
    for concern in (*review.findings, *review.dismissed):
        quotes += concern.evidence + [quote for turn in concern.trail for quote in turn.evidence]
        quotes += concern.absence.closest if concern.absence else []
    assert all(review.paper.passage(q.passage).text[q.start : q.end] == q.quote for q in quotes)
    assert all(item.evidence for item in (*review.findings, *review.rechecked))


def test_each_finding_gets_a_status_and_what_is_left_can_be_rechecked_again(recheck, run, standin, tmp_path):
    skeptree.mark(run, "code", "rejected", "It is out.", redraw=False)
    before = (run / "review.json").read_bytes()
    judging(standin, scope=("resolved", "s1"), tuning=("partly resolved", "s5"))
    second = recheck(*REVISED)
    assert statuses(second) == {"scope": "resolved", "tuning": "partly resolved", "code": "open"}
    assert second.rechecked[0].evidence[0].quote == NEW
    assert [f.id for f in second.findings] == ["tuning", "code"]
    assert second.findings[0].evidence[1].quote == "Our method was tuned for 20 trials."
    assert not any("Claim of scope" in s.text or "Claim of code" in s.text for s in second.written.sections)
    assert_anchored(second)
    assert (run / "review.json").read_bytes() == before

    judging(standin, tuning=("resolved", "s1"))
    third = recheck("The baseline is now tuned as well.", *REVISED, folder=tmp_path / "new", output="newer")
    assert statuses(third) == {"tuning": "resolved", "code": "open"}
    assert skeptree.load_marks(tmp_path / "newer").findings["code"].note == "It is out."
    assert_anchored(third)


def test_an_unchanged_draft_needs_no_model_and_resolves_nothing(run, tmp_path):
    review = skeptree.recheck(run, paper_of(" ".join(TEXTS)), output=tmp_path / "new")
    assert set(statuses(review).values()) == {"open"}
    assert [f.id for f in review.findings] == ["scope", "tuning", "code"]
    assert (review.usage.calls, review.status) == (0, "complete")
    assert_anchored(review)
    assert "## Still open" in (tmp_path / "new" / "review.md").read_text("utf-8")


def test_only_a_change_that_the_moderator_confirms_resolves_a_finding(recheck, standin):
    judging(standin, STEPS[:1], scope=("resolved", "s2"), tuning=("resolved", "s5"))
    judging(standin, STEPS[1:])
    assert set(statuses(recheck(*REVISED)).values()) == {"open"}
    assert list(standin.calls_to(STEPS[1])[0].labelled("Concern").values()) == ["Claim of tuning."]


@pytest.mark.parametrize(("gaps", "status"), [([], "resolved"), (["Page 1 could not be read."], "open")])
def test_a_cut_resolves_a_finding_unless_the_text_was_only_unreadable(recheck, standin, gaps, status):
    judging(standin, edits=["e1"], scope=("resolved",))
    paper = paper_of("It is tested on one image data set.", *TEXTS[1:]).model_copy(update={"gaps": gaps})
    review = recheck(paper=paper)
    assert statuses(review)["scope"] == status
    assert not standin.calls_to("concerns")
    assert_anchored(review)


@pytest.mark.parametrize("step", STEPS)
def test_a_failed_judgement_is_a_gap_that_the_same_command_fills(recheck, standin, step):
    judging(standin, scope=("resolved", "s1"))
    working, standin.overrides[step] = standin.overrides[step], lambda call: "not JSON"
    review = recheck(*REVISED)
    assert (review.status, statuses(review)["scope"], len(review.findings)) == ("partial", "open", 3)
    standin.overrides[step] = working
    review = recheck(*REVISED)
    assert (review.status, statuses(review)["scope"]) == ("complete", "resolved")
    assert len(standin.calls_to("survey")) == 1


def conceding(standin):
    def each(name, **fields):
        return lambda call: {name: [{"id": id, **fields} for id in call.labelled("Concern")]}

    standin.overrides["defences"] = each("defences", stance="conceded")
    standin.overrides["rulings"] = each("rulings", verdict="stands")


def test_new_concerns_must_rest_on_what_changed(recheck, standin):
    judging(standin)
    conceding(standin)
    raised = [
        {"claim": "The second set is unnamed.", "evidence": ["s1"]},
        {"claim": "Old text.", "evidence": ["s2"]},
    ]
    standin.overrides["concerns"] = lambda call: {"concerns": raised}
    review = recheck(*REVISED)
    assert [f.claim for f in review.findings if f.source == "revision"] == ["The second set is unnamed."]
    assert [c.reason for c in review.dismissed if c.source == "revision"] == ["withdrawn"]
    assert "new or reworded: s1, s5." in standin.calls_to("concerns")[0].task


def test_a_concern_comes_back_when_its_answer_is_cut(recheck, standin):
    judging(standin)
    conceding(standin)
    review = recheck(*TEXTS[:2], "The code will be released.")
    assert "seeds" in [f.id for f in review.findings]
    assert_anchored(review)


def test_lint_settles_its_own_findings(recheck, standin, tmp_path):
    wrong = ["Speed rose, t(28) = 1.20, p = .001.", "Accuracy fell, t(40) = 0.50, p = .002."]
    paper = paper_of(*wrong)
    facts = lint_paper(paper)
    folder = saved(review_of(paper, facts), tmp_path / "linted")
    review = recheck(
        wrong[0].replace(".001", ".24"), wrong[1], "Cost fell, t(9) = 0.10, p = .003.", folder=folder
    )
    assert statuses(review) == {facts[0].id: "resolved", facts[1].id: "open"}
    assert [f.evidence[0].quote[:4] for f in review.findings] == ["Accu", "Cost"]
    assert not standin.calls_to("progress")


def test_a_supplement_left_off_the_command_is_not_taken_for_a_cut(recheck, standin, tmp_path):
    paper = join(paper_of(), paper_of("The proof is left out.", name="extra.md"))
    folder = saved(review_of(paper, [finding(paper, "proof", "proof")]), tmp_path / "joined")
    review = recheck(" ".join(TEXTS), folder=folder)
    assert (statuses(review), standin.calls) == ({"proof": "open"}, [])
    assert review.findings[0].evidence[0].place == "supplement 1, §1 Method"


def test_the_earlier_folder_is_never_the_output(recheck):
    with pytest.raises(InputError, match="being rechecked"):
        recheck(*REVISED, output="run")


def test_the_command_chains_on_one_file_name(standin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draft = tmp_path / "paper.md"
    draft.write_text(
        "# Pruning\n\n" + "\n\n".join(f"Part {n} is next. {text}" for n in range(9) for text in TEXTS)
    )
    skeptree.review(draft, method="close-reading", **standin.options)
    for earlier, written in (("paper.review", "paper.recheck"), ("paper.recheck", "paper.recheck-2")):
        draft.write_text(f"{draft.read_text()}\n\nThis follows {earlier}.")
        result = CliRunner().invoke(build(), ["recheck", earlier, "paper.md", *standin.flags])
        assert result.exit_code == 0, result.output
        review = skeptree.load(written)
        assert list(statuses(review)) == [f.id for f in skeptree.load(earlier).findings]
        assert all(f"{status:<16} {id}" in result.stdout for id, status in statuses(review).items())
        assert_anchored(review)


def test_a_small_model_resolves_only_what_was_rewritten(run, standin, tmp_path):
    judging(standin, scope=("resolved", "s1"), tuning=("resolved", "s5"))
    standin.overrides["concerns"] = lambda call: {"concerns": []}
    options = {**standin.options, "model": "standin-3b"}
    review = skeptree.recheck(run, paper_of(*REVISED), output=tmp_path / "new", **options)
    assert statuses(review) == {"scope": "partly resolved", "tuning": "resolved", "code": "open"}
    assert not standin.calls_to("progress")
