import json

import pytest

from skeptree import InputError
from tests.methods.script import each

RECEIVED = """\
## Summary
The paper prunes networks with shears and reports a gain.

**Weaknesses:**
1. The number of seeds is never given, so the gain
   could be luck. Please add it.
2. Only English data is used in the experiments.

Questions: Why was the threshold tuned on the test set?

Rating: 5
"""


def claims(result):
    return sorted(concern.claim for concern in (*result.findings, *result.dismissed))


def test_each_concern_keeps_its_id_and_words_and_has_one_outcome(check, standin, tmp_path):
    given = {f"r{n}": f"Concern number {n} is about something." for n in range(40)}
    path = tmp_path / "concerns.jsonl"
    lines = [json.dumps({"id": id, "concern": text, "label": "SECRET"}) for id, text in given.items()]
    path.write_bytes("\r\n".join([*lines, "", ""]).encode("utf-16"))
    result = check(path)
    ended = [*result.findings, *result.dismissed]
    assert result.findings and result.dismissed
    assert len(ended) == 40
    assert {concern.id: concern.claim for concern in ended} == given
    assert all(concern.evidence and not concern.merged for concern in ended)
    assert not any("SECRET" in call.prompt for call in standin.calls)


def test_an_unfair_concern_is_flagged_and_kept(check, standin):
    each(standin, "given_rulings", items="rulings", verdict="unfair", reasoning="It would fit any paper.")
    (finding,) = check(["Run more experiments."]).findings
    assert finding.unfair == "It would fit any paper."


def test_a_sentence_that_the_model_forgets_becomes_a_point(check, standin, tmp_path):
    (path := tmp_path / "review.md").write_text(RECEIVED)
    points = [{"sentences": [4, 5, 99], "restated": ""}, {"sentences": [7], "restated": ""}]
    standin.overrides["points"] = lambda call: {"points": points, "other": [1, 2, 3, 8]}
    result = check(path)
    assert claims(result) == [
        "Only English data is used in the experiments.",
        "Questions: Why was the threshold tuned on the test set?",
        "The number of seeds is never given, so the gain could be luck. Please add it.",
    ]
    assert "reports a gain" in result.skipped[0].reason


def test_if_splitting_fails_the_layout_gives_the_points(check, standin, tmp_path):
    (path := tmp_path / "review.txt").write_text(RECEIVED)
    standin.overrides["points"] = lambda call: ""
    result = check(path)
    assert result.status == "partial"
    assert len(claims(result)) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.jsonl",
            '{"id": 1, "concern": "x"}\n{"id": "1", "concern": "y"}',
            "line 2: the id '1' is used twice",
        ),
        ("a.jsonl", '{"id": 1, "text": "x"}', "line 1"),
        ("a.md", "\n - \n", "holds no concerns"),
        ("a.pdf", "%PDF", "is not text"),
    ],
)
def test_unusable_concerns_are_refused_before_any_call(check, standin, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        check(tmp_path / name)
    assert not standin.calls


@pytest.mark.parametrize(
    "text",
    [
        "Summary:\nIt prunes.\n\nMajor concerns:\n1. The baseline is untuned.\n",
        "**Strengths**\n- It is clear.\n\n**Cons:**\n- The baseline is untuned.\n",
        "Summary: It prunes networks.\n\nThe baseline is untuned.\n",
        "Rating: 5\nSoundness: see Table 2, where the baseline is untuned.\n",
        "## Strengths\nIt is clear.\n\n## Problems\n#1 The baseline is untuned.\n",
    ],
)
def test_the_layout_never_sets_a_criticism_aside(check, standin, tmp_path, text):
    (path := tmp_path / "review.txt").write_text(text)
    standin.overrides["points"] = lambda call: ""
    (claim,) = claims(check(path))
    assert "baseline is untuned" in claim


def test_a_number_is_an_id_and_half_an_emoji_is_no_crash(check):
    assert check({1: "No seeds \ud83d are given."}).concern("1")
