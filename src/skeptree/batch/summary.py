"""A batch's index page and CSV summary."""

import csv
import io
import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, Template

from skeptree.batch.folder import INDEX, SUMMARY
from skeptree.batch.outcome import Batch, Outcome
from skeptree.runs import write_atomically
from skeptree.settings import Settings

# A spreadsheet set to semicolons starts a new cell at each one, quoted or not.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])""")
_NUMBER_OR_DATE = re.compile(r"\d[\d\s.,/:%-]*(?:[eE][+-]?\d+)?")


def write_summaries(batch: Batch, settings: Settings, ratings: bool) -> None:
    models = " and ".join(filter(None, (settings.model, settings.judge_model)))
    write_atomically(batch.output / SUMMARY, _table(batch, models, ratings).encode("utf-8-sig"))
    style = (files("skeptree.render.report") / "static" / "type.css").read_text("utf-8")
    page = _template().render(batch=batch, models=models, ratings=ratings, style=style, summary=SUMMARY)
    write_atomically(batch.output / INDEX, page)


def as_text(cell: str) -> str:
    """With an apostrophe wherever a spreadsheet would run the cell, or turn an id into a number."""
    return f"'{cell}" if _NUMBER_OR_DATE.fullmatch(cell) else _FORMULA.sub("'", cell)


def _table(batch: Batch, models: str, ratings: bool) -> str:
    rows = [_row(outcome, models, ratings) for outcome in batch.outcomes]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0])
    writer.writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows
    )
    return text.getvalue()


def _row(outcome: Outcome, models: str, ratings: bool) -> dict[str, object]:
    cost, reviewed = outcome.usage.cost_usd, outcome.status in ("complete", "partial")
    return {
        "name": outcome.name,
        "paper": outcome.source,
        "title": outcome.title,
        "status": outcome.status,
        "findings": outcome.findings,
        "dismissed": outcome.dismissed,
        **({"rating": outcome.rating} if ratings else {}),
        **outcome.usage.model_dump(),
        "cost_usd": None if cost is None else round(cost, 4),
        "problem": " ".join(filter(None, (outcome.problem, outcome.notice))),
        "report": f"{outcome.name}/report.html" if reviewed else "",
        "written_by": f"{models}, a language model; no basis for a decision" if reviewed else "",
    }


@cache
def _template() -> Template:
    source = (files("skeptree.batch") / "index.html").read_text("utf-8")
    return Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
