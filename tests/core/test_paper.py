import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skeptree.paper.sentences import sentence_ranges


@pytest.mark.parametrize(
    "sentences",
    [
        ["We follow Smith et al. (2020) and J. Doe, e.g. Fig. 3.", "It reaches 91.2% accuracy."],
        ["Proof. The bound $a. B$ holds for all inputs.", "Does it hold?"],
        ["This has been shown.¹,³–⁵", "Others disagree with it.^{1,2}", "We test both."],
        ["It cost $5 for a single run.", "Another cost $10 in all."],
        ["我们提出了一种新的剪枝方法。", "实验表明它是有效的方法。"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_ranges(text)] == sentences


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aB .?$\n”。", max_size=80), st.sampled_from(["paragraph", "table", "equation"]))
def test_sentences_hold_all_the_text_once(text, kind):
    pieces = [text[start:end] for start, end in sentence_ranges(text, kind)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() for piece in pieces)
