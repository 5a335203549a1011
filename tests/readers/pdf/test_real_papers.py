"""Papers that publishers and authors made, against the model-labelled manifest beside them."""

import json
import re
from pathlib import Path

import pytest

from skeptree.readers.pdf import read_pdf
from skeptree.readers.pdf.headings import section_name
from skeptree.readers.pdf.vocabulary import letters
from tests.readers.pdf.builder import text_of

FOLDER = Path(__file__).parents[4] / "shared/data/papers"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the shared papers are not here")


def entries():
    manifest = json.loads((FOLDER / "manifest.json").read_text()) if FOLDER.is_dir() else []
    return [
        e for e in manifest if e["path"].endswith(".pdf") and "scanned" not in e["traits"] and e["pages"] < 14
    ]


@pytest.mark.parametrize("entry", entries(), ids=lambda entry: Path(entry["path"]).stem)
def test_title_headings_and_sentences(entry):
    paper = read_pdf(FOLDER / entry["path"])
    top = [letters(section_name(section.title)) for section in paper.sections if section.level == 1]
    text = letters(text_of(paper))
    assert letters(paper.title) == letters(entry["title"])
    assert {letters(section_name(heading)) for heading in entry["headings"]} <= set(top)
    assert len(top) <= len(entry["headings"]) + 2
    assert [probe["text"] for probe in entry["probes"] if letters(probe["text"]) not in text] == []
    assert paper.abstract
    assert paper.references
    assert all(figure.box for figure in paper.figures)
    assert not paper.documents[0].scanned
    if "margin line numbers" in entry["traits"]:
        assert not re.search(r"(?<![\d.,])\b0\d\d\b", text_of(paper))
