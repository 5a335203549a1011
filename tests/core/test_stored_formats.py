"""`format1/` is a run folder as release 0.1.0 wrote it, on the stand-in. Never regenerate it."""

import json
from pathlib import Path

import skeptree
from skeptree.runs import Journal

FOLDER = Path(__file__).parent / "format1"


def stored(name):
    return (FOLDER / name).read_text(encoding="utf-8")


def holds(now, then):
    """Fields may have been added since, but nothing stored is lost or changed."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_the_review_opens_whole():
    assert holds(skeptree.load(FOLDER).model_dump(mode="json"), json.loads(stored("review.json")))


def test_the_marks_open_whole():
    assert holds(skeptree.load_marks(FOLDER).model_dump(mode="json"), json.loads(stored("marks.json")))


def test_the_journal_opens_whole():
    journal = Journal(FOLDER / "journal.jsonl")
    records = [json.loads(line) for line in stored("journal.jsonl").splitlines()]
    assert [journal.get(record["key"]).reply for record in records] == [record["reply"] for record in records]
    assert journal.format == 1


def test_it_can_be_shown_without_its_source():
    assert b"Retuned." in skeptree.exported(FOLDER, "html").content
