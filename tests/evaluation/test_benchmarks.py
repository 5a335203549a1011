"""The planted-flaw and `check` benchmarks."""

import json

import pytest

from skeptree.result import Evidence
from tests.evaluation.samples import column, finding, finished, manuscript, table, write_lines


def flaw(name, text, find, replace, kind="number"):
    return {
        "id": name,
        "paper": "seeds",
        "kind": kind,
        "flaw": text,
        "edits": [{"find": find, "replace": replace}],
    }


FLAWS = [
    flaw("f1", "The abstract disagrees.", "of 91% on", "of 97% on a validation set on"),
    flaw("f2", "Settings are chosen on the test set.", "a validation set", "the test set", "method"),
    flaw("f3", "Labels are one person's.", "two people who worked apart", "one person", "method"),
]
CONCERNS = [
    {"id": f"c{n}", "paper": "seeds", "concern": f"Concern number {n}.", "label": label, "evidence": evidence}
    for n, (label, evidence) in enumerate(
        [
            ("stands", None),
            ("stands", None),
            ("answered", "taken at dawn"),
            ("answered", "x"),
            ("stated", "Night"),
        ]
    )
]


@pytest.fixture
def flaws(tmp_path):
    return write_lines(tmp_path / "flaws.jsonl", FLAWS)


@pytest.fixture
def concerns(tmp_path):
    return write_lines(tmp_path / "concerns.jsonl", CONCERNS)


def test_planting_edits_the_clean_text_and_keeps_a_control(command, data, flaws, out):
    assert command("flaws", "write", data, flaws, "-o", out)[0] == 0
    assert (out / "papers/seeds.mmd").read_text() == manuscript("seeds")
    planted = (out / "papers/seeds-planted.mmd").read_text()
    assert "of 97% on a validation set on three" in planted
    assert "chosen on the test set" in planted


@pytest.mark.parametrize(
    ("find", "message"),
    [("91%", "occurs 2 times"), ("zebra", "occurs 0 times"), ("on a validation", "overlap")],
)
def test_an_edit_that_cannot_be_placed_is_refused(command, data, out, tmp_path, find, message):
    flaws = write_lines(tmp_path / "bad.jsonl", [*FLAWS, flaw("f4", "Wrong.", find, "")])
    code, _, error = command("flaws", "write", data, flaws, "-o", out)
    assert code == 2
    assert message in error


def test_flaws_are_scored_against_the_control(command, data, flaws, out, judge):
    finished(out / "runs/m/seeds-planted", ["The abstract is off.", "Settings are leaked."], "skeptree")
    code, printed, _ = command("flaws", "score", data, flaws, "-o", out, *judge)
    assert code == 3
    assert "a control is missing" in printed
    finished(out / "runs/m/seeds", ["Settings are unclear."], "skeptree")
    assert command("flaws", "score", data, flaws, "-o", out, *judge)[0] == 0
    report = out / "report/flaws"
    headings = ("Caught", "Named in the control", "Caught only when planted")
    assert [column(report, "flaws", heading)["m"] for heading in headings] == [66.67, 33.33, 33.33]
    assert [row["Planted"] for row in table(report, "each")] == ["caught", "caught", "never raised"]


def test_a_flaws_run_reviews_both_papers_and_shows_neither_the_flaws(command, data, flaws, out, standin):
    assert command("flaws", "run", data, flaws, "-o", out, "--method", "zero-shot", *standin.flags)[0] == 0
    prompts = [call.prompt for call in standin.calls_to("zero_shot")]
    assert sorted("97%" in prompt for prompt in prompts) == [False, True]
    assert not any("planted" in prompt or "disagrees" in prompt for prompt in prompts)


def test_generated_flaws_are_added_plantable_and_marked(command, data, flaws, out, standin):
    standin.overrides["write_flaws"] = lambda call: (
        None if call.retry else {"flaws": [{"edits": [{"find": "not in the paper"}]}]}
    )
    assert command("flaws", "generate", data, flaws, "--count", 4, *standin.flags)[0] == 0
    records = [json.loads(line) for line in flaws.read_text().splitlines()]
    assert records[:3] == FLAWS
    assert [record["paper"] for record in records[3:]] == ["seeds"] + ["moths"] * 4
    assert {record["labelled_by"] for record in records[3:]} == {"model-labelled (standin)"}
    assert command("flaws", "write", data, flaws, "-o", out)[0] == 0


def test_check_is_run_without_the_labels(command, data, concerns, out, standin):
    assert command("check", "run", data, concerns, "-o", out, *standin.flags)[0] == 0
    given = [json.loads(line) for line in (out / "concerns/seeds.jsonl").read_text().splitlines()]
    assert given == [{"id": one["id"], "concern": one["concern"]} for one in CONCERNS]
    assert set(column(out / "report/check", "outcomes", "No result").values()) == {0}


def test_check_scores(command, data, concerns, out):
    quote = [Evidence(passage="p1", quote="Pictures were taken at dawn on each day.")]
    dismissed = [finding("c1").dismissed("withdrawn", ""), finding("c2").dismissed("answered", "", quote)]
    finished(out / "checks/seeds", ["c0", "c3"], dismissed=dismissed)
    assert command("check", "score", data, concerns, "-o", out)[0] == 0
    assert {row["Measure"]: (row["Count"], row["Of"]) for row in table(out / "report/check", "check")} == {
        "Balanced accuracy": ("", ""),
        "Right label": ("2", "5"),
        "Answered concerns upheld": ("1", "2"),
        "Answered or stated concerns dismissed": ("1", "3"),
        "Standing concerns dismissed": ("1", "2"),
        "Dismissals that quote the labelled passage": ("1", "1"),
    }
    assert column(out / "report/check", "outcomes", "No result")["stated"] == 1
    balanced = table(out / "report/check", "check")[0]["%"]
    assert float(balanced) == pytest.approx(100 * (1 / 3 + 1 / 2) / 2, abs=0.1)
