import pytest

from skeptree.api.marks import load_marks, mark
from skeptree.errors import InputError
from skeptree.result import Exchange, Marks, Review
from skeptree.result.marks import apply_marks
from tests.exports.samples import TEXTS, finding, full_review, paper_of, quote, review_of, saved


def objection(review, about, outcome, words="five seeds"):
    evidence = [quote(review.paper, words)]
    return Exchange(finding=about, question="No.", answer="Agreed.", evidence=evidence, outcome=outcome)


def ids(concerns):
    return [concern.id for concern in concerns]


def test_an_objection_that_holds_dismisses_the_finding_and_shows_in_its_trail():
    review = full_review()
    after = apply_marks(review, Marks(exchanges=[objection(review, "scope", "dismissed")]))
    assert (ids(after.findings), ids(after.dismissed)) == (["tuning", "code"], ["seeds", "scope"])
    assert [(turn.role, turn.action) for turn in after.dismissed[1].trail[1:]] == [
        ("user", "objected"),
        ("moderator", "dismissed"),
    ]
    assert after.dismissed[1].evidence[0].quote == "Every result is the mean of five seeds."
    assert review == full_review()


def test_a_downgraded_finding_ranks_below_the_major_ones():
    review = full_review()
    after = apply_marks(review, Marks(exchanges=[objection(review, "scope", "downgraded")]))
    assert [(f.id, f.severity) for f in after.findings[:2]] == [("tuning", "major"), ("scope", "minor")]


def test_a_reinstated_concern_gets_its_own_quotes_back():
    review = full_review()
    after = apply_marks(review, Marks(exchanges=[objection(review, "seeds", "reinstated", "released")]))
    assert not after.dismissed
    assert [e.quote[:10] for e in after.concern("seeds").evidence] == ["Our method", "The code w"]


def test_applying_again_changes_nothing_even_when_an_exchange_is_repeated():
    review = full_review()
    outcomes = ("dismissed", "reinstated", "dismissed")
    marks = Marks(exchanges=[objection(review, "scope", outcome) for outcome in outcomes])
    once = Review.model_validate_json(apply_marks(review, marks).model_dump_json())
    assert len(once.concern("scope").trail) == 7
    assert apply_marks(once, marks).model_dump() == once.model_dump()


def test_an_objection_follows_a_concern_that_a_rerun_merged():
    paper = paper_of()
    review = review_of(paper, [finding(paper, "whole", merged=[finding(paper, "part")])])
    after = apply_marks(review, Marks(exchanges=[objection(review, "part", "dismissed")]))
    assert (ids(after.findings), after.findings[0].merged, ids(after.dismissed)) == (["whole"], [], ["part"])


def test_in_another_draft_an_objection_holds_only_while_its_quotes_do():
    marks = Marks(exchanges=[objection(full_review(), "scope", "dismissed")])
    moved, cut = paper_of("A new opening paragraph.", *TEXTS), paper_of(*TEXTS[:2])
    assert (
        apply_marks(review_of(moved, [finding(moved, "scope")]), marks).dismissed[0].evidence[0].passage
        == "p4"
    )
    [stands] = apply_marks(review_of(cut, [finding(cut, "scope")]), marks).findings
    assert stands.trail[-1].evidence == []


def test_marking_keeps_the_note_and_redraws_the_outputs(tmp_path):
    folder = saved(full_review(), tmp_path / "run")
    mark(folder, "tuning", "rejected", "Both were tuned.")
    mark(folder, "2", "done")
    assert load_marks(folder).findings["tuning"].model_dump() == {"state": "done", "note": "Both were tuned."}
    assert "Both were tuned." in (folder / "review.md").read_text().partition("## Marked as done")[2]
    assert "Both were tuned." in (folder / "report.html").read_text()
    with pytest.raises(InputError, match="no finding 'other'"):
        mark(folder, "other", "done")
