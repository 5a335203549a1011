"""Writes a spreadsheet for each rater, and apart from them the key to which method wrote what."""

import io
import random
import secrets
import textwrap
from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from skeptree.errors import InputError
from skeptree.evaluation.asking import numbered
from skeptree.evaluation.catalogue import TOP
from skeptree.evaluation.data.files import write_file
from skeptree.evaluation.data.model import Case
from skeptree.evaluation.extra import require
from skeptree.evaluation.judge.reading import LIKERT
from skeptree.evaluation.results import Scored
from skeptree.evaluation.workspace import Workspace
from skeptree.render.escape import printable

Kind = Literal["reviews", "comments", "findings"]
KEY_FILE = "key.json"
ITEM, BETTER = "Item", "Better"
CHOICES = ("A", "B", "tie")
_CELL_CHARS = 1200  # a row has a greatest height, and hides the text that does not fit


class Item(BaseModel):
    paper: str
    methods: list[str]  # of A and B, or of the one finding
    texts: list[str]


class Key(BaseModel):
    kind: Kind
    items: dict[str, Item]


def write_sheets(
    cases: Sequence[Case],
    workspace: Workspace,
    methods: Sequence[str],
    kind: Kind,
    raters: int,
    per_paper: int,
) -> list[Path]:
    """Papers are dealt round the raters, so that each paper goes to `per_paper` of them at most."""
    require("openpyxl")
    folder = workspace.sheets(kind)
    if (folder / KEY_FILE).exists() or any(folder.glob("rater-*")):
        raise InputError(f"{folder} already holds sheets, which new ones would spoil. Move it away first.")
    chance = random.SystemRandom()  # a seed in the source would be a key for anyone to read
    key = Key(kind=kind, items={})
    sheets: list[list[list[str]]] = [[] for _ in range(raters)]
    for position, case in enumerate(cases):
        rows = [Scored.of(method, case.id, workspace.review(method, case.id), TOP) for method in methods]
        items = {"i" + secrets.token_hex(4): item for item in _items(rows, kind, chance)}
        key.items |= items
        for seat in range(min(per_paper, raters)):
            sheets[(position * per_paper + seat) % raters] += [
                [name, f"{case.title} ({case.id})", *items[name].texts]
                for name in chance.sample(list(items), len(items))
            ]
    if not key.items:
        raise InputError(f"The runs hold no {kind} to rate. A comparison needs two methods with some.")
    books = {f"rater-{number}.xlsx": _workbook(rows, kind) for number, rows in enumerate(sheets, 1) if rows}
    write_file(folder / KEY_FILE, key.model_dump_json(indent=1))
    return [write_file(folder / name, book) for name, book in books.items()]


def comment_list(row: Scored) -> str:
    return numbered("Comment", row.findings[:TOP])


def _items(rows: Sequence[Scored], kind: Kind, chance: random.Random) -> Iterator[Item]:
    if kind == "findings":
        yield from (Item(paper=r.paper, methods=[r.method], texts=[one]) for r in rows for one in r.findings)
        return
    texts = {row.method: row.written if kind == "reviews" else comment_list(row) for row in rows}
    for pair in combinations([method for method, text in texts.items() if text], 2):
        sides = chance.sample(pair, 2)
        yield Item(paper=rows[0].paper, methods=sides, texts=[texts[method] for method in sides])


def _workbook(rows: Sequence[Sequence[str]], kind: Kind) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    shown, asked = (["Finding"], list(LIKERT)) if kind == "findings" else (["A", "B"], [BETTER])
    rows = [line for row in rows for line in _continued(row)]
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Ratings", "A2"
    for row in [[ITEM, "Paper", *shown, *asked], *rows]:
        sheet.append([printable(text) for text in row])
    for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value):
        cell.data_type = "s"  # never a formula
        cell.alignment, cell.font = Alignment(wrap_text=True, vertical="top"), Font(bold=cell.row == 1)
    for letter, width in zip("ABCDEF", [11, 26, *[90] * len(shown), *[11] * len(asked)], strict=False):
        sheet.column_dimensions[letter].width = width
    allowed = "1,2,3,4,5" if kind == "findings" else ",".join(CHOICES)
    choices = DataValidation(type="list", formula1=f'"{allowed}"', showErrorMessage=True)
    choices.add(f"{'D' if kind == 'findings' else 'E'}2:{'F' if kind == 'findings' else 'E'}{len(rows) + 1}")
    sheet.add_data_validation(choices)
    guide = book.create_sheet("How to rate")
    for line in _guide(kind):
        guide.append([line])
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _continued(row: Sequence[str]) -> Iterator[list[str]]:
    """Long texts run on in further rows, which name no item."""
    name, paper, *texts = row
    for number, pieces in enumerate(zip_longest(*map(_pieces, texts), fillvalue="")):
        yield ["", "", *pieces] if number else [name, paper, *pieces]


def _pieces(text: str) -> list[str]:
    pieces = [""]
    for line in text.split("\n"):
        for part in textwrap.wrap(line, _CELL_CHARS) or [""]:
            if len(pieces[-1]) + len(part) > _CELL_CHARS:
                pieces.append("")
            pieces[-1] += part + "\n"
    return [piece.strip() for piece in pieces if piece.strip()]


def _guide(kind: Kind) -> list[str]:
    opening = [
        "A long text runs on in the rows below. Answer in the row that names the item.",
        "Read the paper first. Leave the Item column as it is, and leave blank what you cannot rate.",
    ]
    if kind == "findings":
        return [*opening, *(f"{scale}: {anchors}." for scale, anchors in LIKERT.items())]
    return [
        *opening,
        "Under Better, say which would help the authors more: A, B or tie. Length earns nothing.",
    ]
