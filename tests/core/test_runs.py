import asyncio
import json

import pytest

import skeptree
from skeptree.result import Usage
from skeptree.runs import Journal, RunFolder
from tests.methods.script import DRAFT


@pytest.fixture
def review(standin, tmp_path):
    def run(text=DRAFT, **options):
        (tmp_path / "draft.md").write_text(text)
        options = {**standin.options, "effort": "quick", **options}
        return skeptree.review(tmp_path / "draft.md", output=tmp_path / "out", **options)

    return run


def test_a_torn_last_line_costs_one_entry_and_spoils_no_other(tmp_path):
    path = tmp_path / "journal.jsonl"
    Journal(path).put("a", "step", {"x": 1}, Usage(calls=1))
    path.write_text(path.read_text() + '{"key": "b", "rep')
    Journal(path).put("c", "step", {"x": 3}, Usage(calls=1))
    assert [entry and entry.reply for entry in map(Journal(path).get, "abc")] == [{"x": 1}, None, {"x": 3}]


def test_running_again_makes_no_call_and_sets_nothing_aside(review, standin, tmp_path):
    first, made = review(), len(standin.calls)
    again = review()
    assert len(standin.calls) == made
    assert (again.findings, again.usage) == (first.findings, first.usage)
    assert not (tmp_path / "out/earlier").exists()


@pytest.mark.parametrize(
    "change", [{"text": DRAFT.replace("91.2", "93.4")}, {"model": "other"}, {"notes": "Be kind."}]
)
def test_a_change_asks_afresh_and_keeps_the_earlier_review(review, standin, tmp_path, change):
    first, made = review(), len(standin.calls)
    review(**change)
    kept = skeptree.load(tmp_path / "out/earlier/1")
    assert len(standin.calls) > 1.5 * made
    assert kept.findings == first.findings
    assert kept.paper.documents[0].path.read_text() == DRAFT


def test_a_file_of_the_users_in_the_folder_is_kept(review, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/review.md").write_text("mine")
    review()
    assert (tmp_path / "out/earlier/1/review.md").read_text() == "mine"


def test_notes_written_into_the_review_survive_a_rerun(review, tmp_path):
    review()
    with (tmp_path / "out/review.md").open("a") as file:
        file.write("Ask my co-author.")
    review()
    assert (tmp_path / "out/earlier/1/review.md").read_text().endswith("Ask my co-author.")


def test_a_second_run_on_one_folder_is_refused(review, standin, tmp_path):
    with RunFolder(tmp_path / "out").locked(), pytest.raises(skeptree.InputError, match="Another run"):
        review()
    assert not standin.calls


def test_the_stored_review_names_no_path_or_key(review, tmp_path):
    review(api_key="hush-hush")
    stored = "".join(path.read_text() for path in (tmp_path / "out").glob("*.json*"))
    assert str(tmp_path) not in stored
    assert "hush-hush" not in stored


@pytest.mark.parametrize(("content", "message"), [(json.dumps({"format": 2}), "newer"), ("[", "damaged")])
def test_an_unreadable_review_says_why(tmp_path, content, message):
    (tmp_path / "review.json").write_text(content)
    with pytest.raises(skeptree.InputError, match=message):
        skeptree.load(tmp_path)


def test_the_sync_form_works_inside_a_running_loop(review):
    async def notebook_cell():
        return review(method="close-reading")

    assert asyncio.run(notebook_cell()).findings


def test_every_public_name_resolves():
    assert all(getattr(skeptree, name) is not None for name in skeptree.__all__)
    assert callable(skeptree.review)
