import json
from pathlib import Path

import pytest

from skeptree.errors import InputError
from skeptree.evaluation.benchmarks import check, flaws
from skeptree.evaluation.data.load import load_dataset
from skeptree.evaluation.data.model import Gold
from tests.evaluation.samples import GOLD, tocbench_set, write

SHARED = Path(__file__).parents[3] / "shared" / "data"


def test_treereview_layout(data):
    dataset = load_dataset(data)
    seeds = dataset.cases[0]
    assert [gold.text for gold in seeds.gold] == GOLD["seeds"]
    assert seeds.reviewers == [GOLD["seeds"][:1], GOLD["seeds"][1:]]
    assert seeds.ratings == [3, 6]
    assert "It counts seeds." in seeds.reviews[0]
    assert "reject" not in seeds.reviews[0]
    assert seeds.groups == {"venue": "V", "decision": "accept"}
    assert [case.id for case in dataset.only(["human_evaluation"]).cases] == ["moths"]


@pytest.mark.parametrize("by_paper", [False, True])
def test_tocbench_layout(tmp_path, by_paper):
    marker = tocbench_set(tmp_path) / "limitations.json"
    if by_paper:
        write(marker, {"arxiv:2101.00001": json.loads(marker.read_text())})
    (case,) = load_dataset(tmp_path).cases
    assert case.id == "arxiv_2101.00001"
    assert case.gold == [
        Gold("Only one farm was sampled.", "scope", "openreview"),
        Gold("Code is absent.", "reproducibility", "followup_paper"),
    ]
    assert (
        case.markdown.index("## Abstract")
        < case.markdown.index("## Method")
        < case.markdown.index("## Results")
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_by_other_editors(data, encoding):
    text = '{"seeds": {"title": "Naïve counting"},\r\n "moths": {"title": "Moths"}}'
    (data / "metadata.json").write_bytes(text.encode(encoding))
    assert load_dataset(data).cases[0].title == "Naïve counting"


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("metadata.json", "{", "metadata.json: Invalid JSON"),
        ("metadata.json", {"seeds": {}}, "seeds.title: Field required"),
        ("metadata.json", {"../seeds": {"title": "T"}}, "cannot be a paper's id"),
        ("gold_review_comments.json", {}, "no merged list of comments for seeds"),
    ],
)
def test_a_damaged_data_set_is_refused_by_name(data, file, content, message):
    write(data / file, content)
    with pytest.raises(InputError, match=message):
        load_dataset(data)


@pytest.mark.skipif(not SHARED.exists(), reason="needs ../shared/data")
def test_the_published_benchmark_and_its_labels_load():
    dataset = load_dataset(SHARED / "reviewed")
    assert all(case.gold and len(case.ratings) == len(case.reviews) >= 3 for case in dataset.cases)
    assert sum(len(trial.flaws) for trial in flaws.load_trials(dataset, SHARED / "labels/flaws.jsonl")) == 36
    assert (
        sum(len(trial.concerns) for trial in check.load_trials(dataset, SHARED / "labels/concerns.jsonl"))
        == 84
    )
