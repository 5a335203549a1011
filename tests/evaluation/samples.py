"""Small data sets and finished runs. The stand-in's judge matches texts that start with the same two words."""

import csv
import json

from skeptree.paper import Paper, Passage
from skeptree.result import Finding, FormSection, Provenance, Review, Score, Usage, WrittenReview

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
GOLD = {
    "seeds": [
        "Only one farm was sampled.",
        "No baseline is tuned.",
        "Code is absent.",
        "Variance is unreported.",
    ],
    "moths": ["Traps differ between sites.", "Weather is ignored."],
}


def manuscript(name):
    return f"""# Counting {name}

## Abstract

We count {name} with a camera and a small network, and reach an accuracy of 91% on three farms.

## Method

Pictures were taken at dawn on each of forty days, and labelled by two people who worked apart.

The network was trained for ten epochs, and its settings were chosen on a validation set.

## Results

The accuracy is 91%, against 85% for counting by a threshold on brightness.

## Limitations

Night pictures were not tested, and may well be harder. We counted one species alone, in a single summer.
"""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def write_lines(path, records):
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def treereview_set(folder):
    comments = {}
    for name, gold in GOLD.items():
        write(folder / "papers_mmd" / f"{name}.mmd", manuscript(name))
        reviews = [
            {"Summary": f"It counts {name}.", "Weaknesses": " ".join(gold[:1]), "Rating": "3: reject"},
            {"Summary": "A counter.", "Weaknesses": " ".join(gold[1:]), "Rating": "6: weak accept"},
        ]
        write(folder / "gold_reviews" / f"{name}.json", {"Decision": "Reject", "reviews": reviews})
        comments[name] = gold
        comments[f"{name}_0"] = {"major": gold[:1], "minor": ["A typo."]}
        comments[f"{name}_1"] = {"major": gold[1:], "minor": []}
    write(folder / "gold_review_comments.json", comments)
    write(
        folder / "metadata.json",
        {name: {"title": f"Counting {name}", "abstract": "We count."} for name in GOLD},
    )
    split = {
        "full": {"V": {"accept": ["seeds"], "reject": ["moths"]}},
        "human_evaluation": {"V": {"reject": ["moths"]}},
    }
    write(folder / "split.json", split)
    return folder


def tocbench_set(folder):
    def record(description, category, kind, status="candidate"):
        about = {"description": description, "category": category, "source": {"kind": kind}, "status": status}
        return {"paper_id": "arxiv:2101.00001", **about}

    records = [
        record("Only one farm was sampled.", "scope", "openreview"),
        record("Code is absent.", "reproducibility", "followup_paper", "accepted"),
        record("It is too short.", "scope", "openreview", "rejected"),
    ]
    write(folder / "limitations.json", records)
    sections = [
        {"title": "Results", "text": "The accuracy is 91% on the pictures of forty days. " * 5, "order": 2},
        {
            "title": "Method",
            "text": "Pictures were taken at dawn and labelled by two people. " * 5,
            "order": 1,
        },
    ]
    paper = {"id": "arxiv:2101.00001", "title": "Counting", "abstract": "We count.", "sections": sections}
    write(folder / "papers" / "arxiv_2101.00001" / "paper.json", paper)
    return folder


def finding(claim, **fields):
    return Finding(**{"id": claim, "claim": claim, **fields})


def finished(folder, findings, method="other", rating=None, **fields):
    scores = [Score(name="Rating", value=rating, lowest=1, highest=10, overall=True)] if rating else []
    findings = [finding(one) if isinstance(one, str) else one for one in findings]
    prose = FormSection(title="Weaknesses", text=" ".join(one.claim for one in findings))
    review = Review(
        run=Provenance(
            version="0", created="2026-01-01T00:00:00", model="writer", method=method, effort="standard"
        ),
        paper=Paper(
            title="T", sections=[], passages=[Passage(id="p1", kind="paragraph", text="We count at dawn.")]
        ),
        findings=findings,
        written=WrittenReview(venue="V", sections=[prose], scores=scores) if rating else None,
        usage=Usage(calls=2, input_tokens=100),
        **fields,
    )
    write(folder / "review.json", review.model_dump_json())


def table(report_folder, name):
    with (report_folder / "tables" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(report_folder, name, heading):
    """By the first cell of each row; numbers as numbers."""

    def value(text):
        try:
            return round(float(text), 2)
        except ValueError:
            return text

    return {next(iter(row.values())): value(row[heading]) for row in table(report_folder, name)}
