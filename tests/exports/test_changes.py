import pytest

from skeptree.methods.recheck import compare
from tests.exports.samples import paper_of

BEFORE = (
    "The fine-tuned model is “efficient”. It gains -2.5 points [3].",
    "We set $a-b$ to 1 2. Nothing else was tried.",
)


def texts(sentences):
    return [sentence.text for sentence in sentences]


@pytest.mark.parametrize(
    "reflowed",
    [
        (" ".join(BEFORE),),
        BEFORE[::-1],
        ('The finetuned  model is "efﬁ- cient". It gains −2.5 points [3].', BEFORE[1]),
        (
            "The fine-tuned model is “efficient”. It gains",
            "-2.5 points [3]. We set $a-b$ to 1 2. Nothing else was tried.",
        ),
    ],
)
def test_reflow_is_no_change(reflowed):
    assert not compare(paper_of(*BEFORE), paper_of(*reflowed))


@pytest.mark.parametrize(
    ("old", "new"),
    [("-2.5", "2.5"), ("2.5", "25"), ("a-b", "ab"), ("1 2", "12"), ("Nothing else was", "Was")],
)
def test_the_smallest_edit_is_a_change_of_one_sentence(old, new):
    changes = compare(paper_of(*BEFORE), paper_of(*(text.replace(old, new) for text in BEFORE)))
    assert [old in text for text in texts(changes.removed)] == [True]
    assert [new in text for text in texts(changes.fresh)] == [True]


def test_a_cut_a_new_title_and_a_renumbering_are_changes_with_nothing_fresh():
    for later in (
        paper_of(BEFORE[0]),
        paper_of(*BEFORE, title="Pruning One Network"),
        paper_of(BEFORE[0].replace("[3]", "[4]"), BEFORE[1]),
    ):
        changes = compare(paper_of(*BEFORE), later)
        assert changes
        assert not changes.fresh
