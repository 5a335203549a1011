import json

import pytest
from typer.testing import CliRunner

import skeptree
from skeptree.cli import build
from skeptree.errors import InputError, SkeptreeError
from skeptree.runs import Note
from tests.exports.samples import TEXTS, full_review, paper_of, review_of, saved

SEEDS = "s5"  # "Every result is the mean of five seeds."
STEPS = ("answer_to_author", "ruling_for_author")


@pytest.fixture
def run(tmp_path):
    return saved(full_review(), tmp_path / "run")


def replies(standin, reader, moderator=None, evidence=(SEEDS,)):
    for step, verdict in zip(STEPS, (reader, moderator or reader), strict=True):
        reply = {"verdict": verdict, "evidence": list(evidence), "answer": "See the seeds [s5].\x1b[2J"}
        standin.overrides[step] = lambda call, reply=reply: reply


def test_a_question_gets_quotes_from_the_paper_in_one_call(run, standin):
    replies(standin, "unchanged")
    exchange = skeptree.ask(run, "How many seeds?", **standin.options)
    assert exchange.answer.startswith("See the seeds.")
    assert [quote.quote for quote in exchange.evidence] == ["Every result is the mean of five seeds."]
    assert "How many seeds?" in (run / "review.md").read_text("utf-8").partition("## Your questions")[2]
    assert skeptree.ask(run, "How many seeds?", **standin.options) == exchange
    assert len(standin.calls) == 1
    skeptree.ask(run, "Is that enough?", **standin.options)
    assert "How many seeds?" in standin.calls[1].task


@pytest.mark.parametrize(
    ("finding", "verdict", "outcome", "standing"),
    [
        ("scope", "answered", "dismissed", {"tuning": "major", "code": "minor"}),
        ("1", "minor", "downgraded", {"tuning": "major", "scope": "minor", "code": "minor"}),
        (
            "seeds",
            "reinstated",
            "reinstated",
            {"scope": "major", "tuning": "major", "seeds": "minor", "code": "minor"},
        ),
    ],
)
def test_an_objection_that_holds_shows_in_every_output(run, standin, finding, verdict, outcome, standing):
    replies(standin, verdict)
    assert skeptree.ask(run, "That is mistaken.", finding=finding, **standin.options).outcome == outcome
    stored = json.loads((run / "review.json").read_text("utf-8"))
    assert [(f["id"], f["severity"]) for f in stored["findings"]] == list(standing.items())
    for name in ("review.json", "review.md", "report.html"):
        assert "That is mistaken." in (run / name).read_text("utf-8")
    assert "Answers to your questions are by standin" in (run / "review.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("moderator", "evidence"), [("unchanged", [SEEDS]), ("answered", []), ("answered", ["s999"])]
)
def test_an_objection_needs_quotes_and_the_moderator(run, standin, moderator, evidence):
    replies(standin, "answered", moderator, evidence)
    assert skeptree.ask(run, "Trust me.", finding="scope", **standin.options).outcome == "unchanged"
    assert skeptree.load(run).findings[0].trail[-1].action == "unchanged"


def test_an_objection_survives_a_rerun(tmp_path, standin):
    source = tmp_path / "paper.md"
    source.write_text(
        "# Pruning\n\n" + "\n\n".join(f"Part {n} is next. {text}" for n in range(9) for text in TEXTS)
    )
    options = {"output": tmp_path / "run", "method": "close-reading", **standin.options}
    first = skeptree.review(source, **options).findings[0]
    replies(standin, "stated")
    skeptree.ask(tmp_path / "run", "We say so.", finding=first.id, **standin.options)
    again = skeptree.review(source, **options)
    assert (again.dismissed[-1].id, again.dismissed[-1].reason) == (first.id, "stated")
    assert [turn.role for turn in again.dismissed[-1].trail].count("user") == 1


def test_a_long_paper_is_read_in_every_part(tmp_path, standin):
    paper = paper_of(*(f"Paragraph {n} says one more thing about pruning networks." for n in range(400)))
    skeptree.ask(saved(review_of(paper), tmp_path / "run"), "Any seeds?", context=4096, **standin.options)
    read = {id for call in standin.calls_to(STEPS[0]) for id in call.sentences}
    assert read == set(paper.sentences)
    assert len(standin.calls_to(STEPS[1])) == 1


def test_the_folder_chooses_no_model_and_no_file(tmp_path, standin, monkeypatch):
    review = full_review()
    review.run.model, review.run.field_chosen_by, review.run.field = "openai:theirs", "user", "theirs.toml"
    review.run.settings = {"venue": "theirs.toml", "literature": True, "language": "French"}
    monkeypatch.setenv("SKEPTREE_MODEL", "standin")
    monkeypatch.setenv("SKEPTREE_BASE_URL", standin.url)
    events = []
    skeptree.ask(saved(review, tmp_path / "run"), "Why?", on_event=events.append)
    assert isinstance(events[0], Note)
    assert "written by openai:theirs. This run uses standin" in events[0].text
    assert standin.calls[0].body["model"] == "standin"
    assert "French" in standin.calls[0].prompt


def test_bad_input_makes_no_call_and_a_failure_changes_nothing(run, standin):
    for question, finding in ((" ", None), ("x" * 9000, None), ("Why?", "nobody")):
        with pytest.raises(InputError):
            skeptree.ask(run, question, finding=finding, **standin.options)
    assert not standin.calls
    standin.overrides["*"] = lambda call: "not JSON"
    with pytest.raises(SkeptreeError, match="No answer came"):
        skeptree.ask(run, "Wrong.", finding="scope", **standin.options)
    assert not skeptree.load_marks(run).exchanges


def test_the_command_prints_the_answer_its_quotes_and_the_outcome(run, standin):
    replies(standin, "answered")
    result = CliRunner().invoke(build(), ["ask", str(run), "--finding", "scope", "Wrong.", *standin.flags])
    assert "“Every result is the mean of five seeds.” (§1 Method)" in result.stdout
    assert "the finding is dismissed" in result.stdout
    assert "\x1b" not in result.stdout
