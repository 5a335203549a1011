"""Reads filled sheets back into win rates, mean ratings, agreement and correlation with the judge."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from skeptree.errors import InputError
from skeptree.evaluation.catalogue import TOP
from skeptree.evaluation.data.files import read_json
from skeptree.evaluation.extra import require
from skeptree.evaluation.judge.reading import LIKERT
from skeptree.evaluation.metrics.matching import share
from skeptree.evaluation.metrics.statistics import correlations, estimate, kappa
from skeptree.evaluation.report.table import Cell, Report, Table
from skeptree.evaluation.report.writing import write_report
from skeptree.evaluation.results import Results
from skeptree.evaluation.sheets.writing import BETTER, CHOICES, ITEM, KEY_FILE, Item, Key, Kind, comment_list
from skeptree.evaluation.workspace import Workspace
from skeptree.readers.text import read_text

_LEANING = {"A": 1, "tie": 0, "B": -1}
_Answers = Mapping[str, Mapping[str, list[str]]]  # by question, then item: each rater's answer


class _Row(NamedTuple):
    place: str
    cells: dict[str, str]


def read_sheets(workspace: Workspace, kind: Kind, sheets: Sequence[Path] = ()) -> Report:
    """A file is one rater."""
    require("openpyxl", "sklearn", "matplotlib")
    folder = workspace.sheets(kind)
    key = read_json(folder / KEY_FILE, Key)
    files = list(sheets) or sorted(path for end in ("xlsx", "csv") for path in folder.glob(f"rater-*.{end}"))
    questions = list(LIKERT) if key.kind == "findings" else [BETTER]
    answers: dict[str, dict[str, list[str]]] = {question: {} for question in questions}
    raters, blank = set(), 0
    for file in files:
        given = list(_answers(file, key, questions))
        if not any(answer for _, _, answer in given):
            continue  # not yet filled in, or the original of a copy saved as CSV
        if (rater := file.resolve().with_suffix("")) in raters:
            raise InputError(f"Two filled sheets are named {file.stem}. Keep one for each rater.")
        raters.add(rater)
        blank += sum(not answer for _, _, answer in given)
        for item, question, answer in given:
            if answer:
                answers[question].setdefault(item, []).append(answer)
    if not raters:
        raise InputError(f"No sheet of {folder} has been filled in.")
    judged = read_json(workspace.scores, Results) if workspace.scores.exists() else Results(rows=[])
    first = _mean_ratings(key, answers) if key.kind == "findings" else _win_rates(key, answers)
    tables = [first, _agreement(answers), _against_judge(key, answers, judged)]
    facts = [f"Rated: {key.kind}. Raters: {len(raters)}. Cells that they left blank: {blank}."]
    report = Report("Human ratings", facts, [table for table in tables if table.rows])
    write_report(report, workspace.report / f"raters-{kind}")
    return report


def _answers(file: Path, key: Key, questions: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    options = list("12345") if key.kind == "findings" else CHOICES
    allowed = {"": "", **{option.casefold(): option for option in options}}
    seen = set()
    for place, cells in _rows(file, questions):
        item = cells[ITEM.casefold()].casefold()
        if not item:
            raise InputError(f"{place} has an answer but no item. Move it up to the row that names one.")
        if item not in key.items or item in seen:
            raise InputError(
                f"{place}: the item {item!r} is {'repeated' if item in seen else 'not in the key'}."
            )
        seen.add(item)
        for question in questions:
            written = cells[question.casefold()]
            answer = written.casefold().removesuffix(".0").removesuffix(",0")
            if answer not in allowed:
                raise InputError(f"{place}: {question} is {written!r}. Use {', '.join(options)}.")
            yield item, question, allowed[answer]


def _rows(file: Path, questions: Sequence[str]) -> Iterator[_Row]:
    wanted = [name.casefold() for name in (ITEM, *questions)]
    for grid in _grids(file):
        for start, header in enumerate([cell.casefold() for cell in row] for row in grid):
            if set(wanted) <= set(header):
                for number, row in enumerate(grid[start + 1 :], start + 2):
                    cells = dict(zip(header, row, strict=False))
                    if any(chosen := [cells.get(name, "") for name in wanted]):
                        yield _Row(f"{file}, row {number}", dict(zip(wanted, chosen, strict=True)))
                return
    raise InputError(f"{file} has no row of headings with {', '.join([ITEM, *questions])}.")


def _grids(file: Path) -> Iterator[list[list[str]]]:
    """The tables that a file may hold: each worksheet, or its text under each usual separator."""
    if file.suffix.lower() != ".xlsx":
        text = read_text(file)
        for separator in ",;\t":
            yield [
                [cell.strip() for cell in row] for row in csv.reader(io.StringIO(text), delimiter=separator)
            ]
        return
    from openpyxl import load_workbook

    try:
        book = load_workbook(file, data_only=True)
    except (OSError, KeyError, zipfile.BadZipFile):
        raise InputError(f"{file} cannot be read as an Excel workbook.") from None
    for sheet in book:
        yield [["" if cell is None else str(cell).strip() for cell in row] for row in sheet.values]


def _win_rates(key: Key, answers: _Answers) -> Table:
    tallies: dict[tuple[str, ...], Counter[str | None]] = {}
    for name, choices in answers[BETTER].items():
        tally = tallies.setdefault(tuple(sorted(key.items[name].methods)), Counter())
        tally.update(_winner(key.items[name], choice) for choice in choices)
    rows: list[list[Cell]] = [
        [one, other, tally[one], tally[None], tally[other], 100 * share(tally[one], tally.total())]
        for pair, tally in sorted(tallies.items())
        for one, other in (pair, pair[::-1])
    ]
    return Table("wins", "Wins", ["Method", "Against", "Wins", "Ties", "Losses", "Win rate, %"], rows)


def _winner(item: Item, choice: str) -> str | None:
    return None if choice == "tie" else item.methods[CHOICES.index(choice)]


def _mean_ratings(key: Key, answers: _Answers) -> Table:
    rows: list[list[Cell]] = []
    for method in sorted({item.methods[0] for item in key.items.values()}):
        rows.append([method])
        for rated in answers.values():
            papers: dict[str, list[float]] = {}
            for name, given in rated.items():
                if key.items[name].methods == [method]:
                    papers.setdefault(key.items[name].paper, []).append(fmean(map(int, given)))
            rows[-1].append(estimate([fmean(one) for one in papers.values()], (1, 5)) if papers else None)
    note = "Means over papers, with 95% intervals."
    return Table("ratings", "Findings as rated, 1 to 5", ["Method", *answers], rows, note, plotted=True)


def _agreement(answers: _Answers) -> Table:
    rows: list[list[Cell]] = []
    for question, rated in answers.items():
        pairs = [pair for given in rated.values() for pair in combinations(given, 2)]
        if pairs:
            first, second = zip(*pairs, strict=True)
            rows.append(
                [question, len(pairs), share(sum(a == b for a, b in pairs), len(pairs)), kappa(first, second)]
            )
    return Table(
        "agreement", "Agreement between raters", ["Question", "Pairs", "Agreement", "Cohen's κ"], rows
    )


def _against_judge(key: Key, answers: _Answers, judged: Results) -> Table:
    rows: list[list[Cell]] = []
    for question, rated in answers.items():
        pairs = [
            (fmean(_LEANING[one] if question == BETTER else int(one) for one in given), score)
            for name, given in rated.items()
            if (score := _judges_score(key, key.items[name], question, judged)) is not None
        ]
        if pairs:
            rows.append([question, len(pairs), *correlations(*zip(*pairs, strict=True))])
    return Table(
        "judge",
        "Correlation of the judge with the raters",
        ["Question", "Items", "Pearson", "Spearman"],
        rows,
    )


def _judges_score(key: Key, item: Item, question: str, judged: Results) -> float | None:
    """For a pair, how far the judge puts A above B. Texts are compared, since runs may have been redone."""
    scores = []
    for method, text in zip(item.methods, item.texts, strict=True):
        for row in (row for row in judged.of(method) if row.paper == item.paper):
            if key.kind == "findings" and row.likert and text in row.findings:
                return row.likert[row.findings.index(text)][question]
            if key.kind == "reviews" and row.quality and text == row.written:
                scores.append(row.values["Overall"])
            if key.kind == "comments" and row.likert and text == comment_list(row):
                scores.append(fmean(score for one in row.likert[:TOP] for score in one.values()))
    return scores[0] - scores[1] if len(scores) == 2 else None
