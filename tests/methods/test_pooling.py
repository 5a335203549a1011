"""Sources that are ready together share the advocate's and the moderator's calls."""

import json
import threading

import pytest

from tests.methods.script import each, long_draft, raise_only


def opening_claims(result):
    return {root.id: result.concern(root.children[0].concern).trail[0].text for root in result.debates}


def with_paper(calls):
    return ["</paper>" in call.prompt for call in calls]


def test_a_standard_review_holds_four_debates_and_splits_its_questions_in_two_calls(review, standin):
    result = review()
    claims = opening_claims(result).values()
    assert len(standin.calls_to("defences")) == len(standin.calls_to("rulings")) == 4
    assert sum(all(claim in call.task for claim in claims) for call in standin.calls_to("defences")) == 1
    assert len(standin.calls_to("subquestions")) == len(standin.calls_to("splits")) == 1
    assert [sum(not child.follow_up for child in node.children) for node in result.questions] == [3] * 4


def test_no_skeptic_sees_anothers_concern(review, standin):
    each(standin, "defences", stance="answered")
    each(standin, "rejoinders", action="maintain")
    claims = opening_claims(review()).values()
    spoken = standin.calls_to("concerns") + standin.calls_to("rejoinders")
    assert max(sum(claim in call.task for claim in claims) for call in spoken) == 1


def test_each_concern_hangs_under_the_skeptic_that_raised_it(review):
    result = review()
    nodes = [
        (root, node) for root in result.debates for top in root.children for node in (top, *top.children)
    ]
    assert len(nodes) > 5
    assert all(result.concern(node.concern).source == f"skeptic:{root.id}" for root, node in nodes)


def test_a_skeptic_that_fails_does_not_stop_the_others_debate(review, standin):
    standin.overrides["concerns"] = lambda call: "no" if "Role: the scope skeptic" in call.task else None
    result = review()
    assert [gap.step for gap in result.gaps] == ["scope skeptic"]
    assert [len(root.children) for root in result.debates] == [0, 1, 1, 1, 1]


def test_a_source_that_comes_late_is_debated_apart_and_no_debate_is_paid_for_twice(review, standin):
    standin.overrides["concerns"] = lambda call: "no" if "Role: the scope skeptic" in call.task else None
    standin.overrides["conflicts"] = lambda call: "no"
    review()
    before = {claim for call in standin.calls_to("defences") for claim in call.labelled("Concern").values()}
    standin.overrides.clear()
    standin.calls.clear()
    result = review()
    after = {claim for call in standin.calls_to("defences") for claim in call.labelled("Concern").values()}
    assert result.status == "complete" and after and not before & after
    standin.calls.clear()
    assert review().findings == result.findings and not standin.calls


def test_the_question_tree_is_debated_while_a_skeptic_is_still_thinking(review, standin):
    ruled, waited = threading.Event(), []

    def skeptic(call):
        if "Role: the scope skeptic" in call.task:
            waited.append(ruled.wait(30))

    def moderator(call):
        if len(standin.calls_to("rulings")) == 2:  # the close reading's, and the tree's
            ruled.set()

    standin.overrides.update(concerns=skeptic, rulings=moderator)
    review(concurrency=16)
    assert waited[0]


@pytest.mark.parametrize(("concerns", "carried"), [(1, False), (10, True)])
def test_the_moderator_gets_excerpts_or_the_cached_paper_whichever_costs_less(
    review, standin, draft, concerns, carried
):
    draft.write_text(long_draft())
    raise_only(standin, *(f"Flaw number {n}." for n in range(concerns)))
    standin.overrides["defences"] = lambda call: {
        "defences": [
            {"id": id, "stance": "conceded", "evidence": call.cite(3)} for id in call.labelled("Concern")
        ]
    }
    review(effort="quick")
    (ruling,) = standin.calls_to("rulings")
    assert (with_paper([ruling]), "<excerpts>" in ruling.task) == ([carried], not carried)


def test_a_paper_in_windows_is_ruled_on_from_excerpts(review, standin, draft):
    draft.write_text(long_draft())
    assert review(effort="quick", context=9000).status == "complete"
    assert set(with_paper(standin.calls_to("rulings"))) == {False}


@pytest.mark.parametrize("options", [{"effort": "deep"}, {"method": "concerns", "effort": "standard"}])
def test_deep_effort_and_the_published_methods_are_not_pooled(review, standin, options):
    claims = opening_claims(review(**options)).values()
    assert max(sum(claim in call.task for claim in claims) for call in standin.calls_to("defences")) == 1
    assert set(with_paper(standin.calls_to("rulings"))) == {False}
    assert not standin.calls_to("splits")


def test_a_run_begun_in_format_1_goes_on_unpooled_and_pays_for_nothing_twice(review, standin, tmp_path):
    journal = tmp_path / "out/journal.jsonl"
    journal.parent.mkdir()
    journal.write_text(json.dumps({"key": "0", "step": "survey", "reply": {}, "usage": {}}) + "\n")
    first = review()
    assert len(standin.calls_to("defences")) > 4 and not standin.calls_to("splits")
    standin.calls.clear()
    assert review().findings == first.findings and not standin.calls
