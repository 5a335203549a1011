import csv
import zipfile

import pytest
from openpyxl import load_workbook

from tests.evaluation.samples import GOLD, column, finished, table


@pytest.fixture
def sheets(command, data, out):
    for paper in GOLD:
        finished(out / "runs/alpha" / paper, [f"Good point on {paper}.", "=1+1 Good sum."], rating=5)
        finished(out / "runs/omega" / paper, [f"Poor point on {paper}."], rating=5)

    def write(kind, *more):
        assert command("sheets", "write", data, "-o", out, "--kind", kind, *more)[0] == 0
        return sorted((out / "sheets" / kind).glob("*.xlsx"))

    return write


def fill(path, answer):
    book = load_workbook(path)
    for row in book.active.iter_rows(min_row=2):
        given = answer([cell.value for cell in row])
        for cell, value in zip(row[-len(given) :], given, strict=True):
            cell.value = value
    book.save(path)


def prefer_good(row):
    return ["A" if "Good" in row[2] else "b "]


def test_sheets_are_blind_and_hold_no_formula(sheets):
    first, _ = sheets("findings")
    with zipfile.ZipFile(first) as archive:
        inside = b"".join(archive.read(name) for name in archive.namelist() if "theme" not in name)
    assert b"=1+1 Good sum." in inside
    assert not any(word in inside for word in (b"alpha", b"omega", b"<f>"))


def test_papers_are_dealt_round_the_raters(sheets):
    papers = [
        {row[1] for row in list(load_workbook(path).active.values)[1:]}
        for path in sheets("reviews", "--raters", 3)
    ]
    assert [len(own) for own in papers] == [2, 1, 1]


def test_filled_sheets_are_never_overwritten(sheets, command, data, out):
    sheets("comments")
    code, _, error = command("sheets", "write", data, "-o", out)
    assert code == 2
    assert "already holds sheets" in error


def test_win_rates_and_agreement_from_a_workbook_and_a_european_csv(sheets, command, out):
    first, second = sheets("comments")
    fill(first, prefer_good)
    header, *rows = load_workbook(second).active.values
    with second.with_suffix(".csv").open("w", encoding="utf-16", newline="") as file:
        answered = [[*row[:-1], "Tie" if "moths" in row[1] else prefer_good(row)[0]] for row in rows]
        csv.writer(file, delimiter=";").writerows([["My ratings"], header, *answered, []])
    assert command("sheets", "read", "-o", out)[0] == 0
    report = out / "report/raters-comments"
    assert column(report, "wins", "Win rate, %") == {"alpha": 75, "omega": 0}
    assert column(report, "wins", "Ties")["alpha"] == 1
    assert column(report, "agreement", "Agreement") == {"Better": 0.5}


def test_ratings_kappa_and_correlation_with_the_judge(sheets, command, data, out, standin, judge):
    standin.overrides["rate_findings"] = lambda call: {
        "ratings": [
            {"finding": int(n), "validity": 4 if "Good" in text else 3}
            for n, text in call.labelled("Finding").items()
        ]
    }
    for path in sheets("findings"):
        fill(path, lambda row: [5 if "Good" in row[2] else 2, 3, None])
    command("score", data, "-o", out, "--metrics", "likert", *judge)
    code, printed, _ = command("sheets", "read", "-o", out, "--kind", "findings")
    report = out / "report/raters-findings"
    assert code == 0
    assert "left blank: 12" in printed
    assert column(report, "ratings", "Validity") == {"alpha": 5, "omega": 2}
    assert column(report, "agreement", "Cohen's κ")["Validity"] == 1
    assert (table(report, "judge")[0]["Items"], column(report, "judge", "Spearman")["Validity"]) == ("6", 1)


def test_an_unreadable_answer_is_named_with_its_row(sheets, command, out):
    fill(sheets("comments")[0], lambda row: ["both"])
    code, _, error = command("sheets", "read", "-o", out)
    assert code == 2
    assert "rater-1.xlsx, row 2: Better is 'both'" in error


def test_a_long_review_runs_on_over_several_rows(command, data, out):
    long = " ".join(f"word{n}" for n in range(900))
    for method in ("alpha", "omega"):
        finished(out / "runs" / method / "seeds", [long], rating=5)
    command("sheets", "write", data, "-o", out, "--kind", "reviews")
    rows = list(load_workbook(out / "sheets/reviews/rater-1.xlsx").active.values)[1:]
    assert [bool(row[0]) for row in rows] == [True] + [False] * (len(rows) - 1)
    assert max(len(row[2]) for row in rows) <= 1200
    assert " ".join(row[2] for row in rows).split() == ["Weaknesses", *long.split()]
