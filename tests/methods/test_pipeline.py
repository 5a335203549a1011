import json

import pytest

import skeptree
from skeptree.llm import estimate_tokens
from skeptree.methods.plan import METHODS
from skeptree.methods.questions.tree import flattened
from tests.methods.script import long_draft, raise_only
from tests.standin.scripts.review import review as usual


def every_concern(result):
    return [concern for end in (*result.findings, *result.dismissed) for concern in (end, *end.merged)]


def test_a_pdf_gets_a_complete_review_pinned_to_its_pages(review, examples, tmp_path):
    result = review(examples / "paper.pdf")
    stored = json.loads((tmp_path / "out/review.json").read_text(encoding="utf-8"))
    passages = {passage["id"]: passage["text"] for passage in stored["paper"]["passages"]}

    assert (stored["format"], stored["status"], stored["gaps"]) == (1, "complete", [])
    assert stored["findings"] and stored["dismissed"]
    for finding in stored["findings"]:
        assert finding["evidence"]
        assert all(
            q["quote"] in passages[q["passage"]] and q["page"] and q["boxes"] for q in finding["evidence"]
        )
    assert {concern.source.split(":")[0] for concern in every_concern(result)} >= {
        "close-reading",
        "questions",
        "skeptic",
    }
    assert any(score.overall for score in result.written.scores)
    assert "standin" in (tmp_path / "out/review.md").read_text(encoding="utf-8")
    assert (tmp_path / "out/report.html").stat().st_size > 10_000


def test_every_concern_ends_exactly_once(review):
    result = review()
    ids = [concern.id for concern in every_concern(result) if concern.source != "lint"]
    assert len(ids) == len(set(ids)) == result.counts.debated


def test_calls_that_carry_the_paper_share_one_prefix_and_one_schema(review, standin):
    review()
    carrying = [call for call in standin.calls if "</paper>" in call.prompt]
    assert len(carrying) > 15
    assert len({call.prompt.partition("</paper>")[0] for call in carrying}) == 1
    assert len({json.dumps(call.body["response_format"]) for call in carrying}) == 1


@pytest.mark.parametrize("method", METHODS)
def test_every_method_and_ablation_runs(review, method):
    result = review(method=method, effort="standard")
    assert result.status == "complete"
    assert every_concern(result)
    assert bool(result.questions) == METHODS[method].get("questions", True)
    assert len(result.debates) == {"five": 5, "one": 1, "none": 0}[METHODS[method].get("skeptics", "five")]


def test_close_reading_is_one_call_with_ten_points(review, standin):
    assert len(review(method="close-reading").findings) == 10
    assert len(standin.calls) == 1


def test_quick_has_four_questions_no_expansion_and_no_writing_call(review, standin):
    result = review(effort="quick")
    assert [len(node.children) for node in result.questions] == [0] * 4
    assert all(not concern.children for skeptic in result.debates for concern in skeptic.children)
    assert not standin.calls_to("review")
    assert result.findings[0].claim in " ".join(section.text for section in result.written.sections)


def test_standard_answers_siblings_together_and_follows_up_once(review, standin):
    standin.overrides["synthesis"] = lambda call: {"follow_ups": [call.text(9, "?") for _ in range(7)]}
    result = review()
    assert [[child.follow_up for child in node.children] for node in result.questions] == [
        [False] * 3 + [True] * 2
    ] * 4
    assert len(standin.calls_to("answers")) == 8
    assert result.counts.questions == 24


def test_the_published_tree_keeps_to_its_caps_and_leaves_read_three_chunks(review, standin, draft):
    draft.write_text(long_draft())
    standin.overrides["subquestions"] = lambda call: {"questions": [call.text(9, "?")]}
    standin.overrides["synthesis"] = lambda call: {"follow_ups": [call.text(9, "?") for _ in range(2)]}
    result = review(method="treereview")
    sizes = {(node.id.count("."), len(node.children)) for node in flattened(result.questions)}
    assert result.run.effort == "deep"
    assert sizes == {(0, 6), (1, 5), (2, 0)}
    assert all(
        c.prompt.count("<excerpt>") == 3 and "<paper>" not in c.prompt for c in standin.calls_to("answers")
    )
    assert all("smallest gradients" not in call.prompt for call in standin.calls_to("subquestions"))


def test_deep_debates_one_concern_at_a_time_and_keeps_expanded_parents(review, standin):
    result = review(method="concerns")
    assert {len(call.labelled("Concern")) for call in standin.calls_to("defences")} == {1}
    expanded = [node for skeptic in result.debates for node in skeptic.children if node.children]
    assert expanded
    assert all(len(node.children) == 2 and result.concern(node.concern) for node in expanded)


def test_a_sound_paper_gets_no_findings_and_the_top_score(review, standin):
    raise_only(standin)
    result = review(effort="quick")
    overall = next(score for score in result.written.scores if score.overall)
    assert not [finding for finding in result.findings if finding.source != "lint"]
    assert [skeptic.abstained for skeptic in result.debates] == ["The lens does not apply."] * 5
    assert overall.value == overall.highest


def test_many_major_findings_reach_the_bottom_of_the_scale(review, standin):
    raise_only(standin, *(f"Flaw number {n}." for n in range(10)))
    overall = next(score for score in review(effort="quick", venue="neurips").written.scores if score.overall)
    assert overall.value == overall.lowest


def test_the_written_review_holds_no_criticism_but_the_survivors(review, standin):
    raise_only(standin, "Tuning used the test set.")
    weaknesses = [{"findings": ["f1"], "text": "Upheld point."}, {"findings": [], "text": "Invented point."}]
    standin.overrides["review"] = lambda call: {**usual(call), "weaknesses": weaknesses}
    text = " ".join(section.text for section in review().written.sections)
    assert "Upheld point." in text
    assert "Invented point." not in text


def test_notes_and_language_reach_every_role(review, standin):
    review(notes="Section 2 is a placeholder.", language="German")
    assert all("is a placeholder" in call.prompt and "German" in call.prompt for call in standin.calls)


def test_the_judging_roles_can_use_another_model(review, standin):
    result = review(judge_model="stern")
    judged = {call.step for call in standin.calls if call.body["model"] == "stern"}
    assert judged == {"defences", "rulings", "panel", "review"}
    assert "stern" in result.disclaimer


def test_the_field_is_chosen_from_the_paper_unless_the_user_says(review):
    chosen, given = review(effort="quick").run, review(effort="quick", field="psychology").run
    assert (chosen.field, chosen.field_chosen_by) == ("machine-learning", "model")
    assert (given.field, given.field_chosen_by) == ("psychology", "user")


@pytest.mark.parametrize(
    "step",
    [
        "survey",
        "subquestions",
        "splits",
        "answers",
        "synthesis",
        "concerns",
        "defences",
        "rejoinders",
        "rulings",
        "panel",
        "review",
    ],
)
def test_a_failed_step_is_a_gap_that_the_same_command_fills(review, standin, step):
    standin.overrides[step] = lambda call: "not JSON"
    partial = review()
    ids = [concern.id for concern in every_concern(partial) if concern.source != "lint"]
    assert partial.status == "partial"
    assert len(ids) == len(set(ids)) == partial.counts.debated
    assert not partial.written.scores

    del standin.overrides[step]
    assert review().status == "complete"


def test_a_cap_leaves_a_partial_review_and_a_higher_one_goes_on(review, standin):
    partial = review(max_tokens=60_000)
    made = len(standin.calls)
    assert partial.status == "partial"
    assert 0 < partial.usage.input_tokens + partial.usage.output_tokens <= 60_000
    assert review(max_tokens=5_000_000).status == "complete"
    assert not {call.prompt for call in standin.calls[:made]} & {call.prompt for call in standin.calls[made:]}


def test_the_estimate_makes_no_call_and_is_near_the_run(review, standin, draft):
    draft.write_text(long_draft())
    expected = skeptree.estimate(draft, price="2,10", **standin.options).usage
    assert not standin.calls
    actual = review(price="2,10").usage
    assert expected.calls == pytest.approx(actual.calls, rel=0.3)
    assert expected.input_tokens == pytest.approx(actual.input_tokens, rel=0.5)
    assert expected.cost_usd > 0


@pytest.mark.parametrize(
    ("step", "blank"),
    [
        ("subquestions", lambda call: {"questions": [" "]}),
        ("answers", lambda call: {"answers": [{"id": id, "answer": ""} for id in call.labelled("Question")]}),
        ("panel", lambda call: {"decisions": []}),
    ],
)
def test_a_blank_reply_is_a_gap(review, standin, step, blank):
    standin.overrides[step] = blank
    assert review(effort="quick").status == "partial"


def test_no_request_exceeds_a_short_context(review, standin, draft):
    listing = "\n\n```\n" + "prune(hedge) " * 4000 + "\n```\n\n## Limitations"
    draft.write_text(long_draft(8).replace("\n\n## Limitations", listing))
    assert review(context=8192).status == "complete"
    assert max(estimate_tokens(call.prompt) + call.body["max_tokens"] for call in standin.calls) <= 8192
