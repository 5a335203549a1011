"""A finished review: the report, its pages, the user's marks and questions, and the exports."""

from contextlib import suppress
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, BackgroundTasks, Form
from fastapi.responses import Response

import skeptree
from skeptree.api.marks import refresh
from skeptree.app.site import TheRun, TheSite
from skeptree.errors import InputError
from skeptree.render.files import Format
from skeptree.render.report.pictures import page_sizes, page_webp
from skeptree.render.report.view import View

routes = APIRouter(prefix="/runs/{run_id}")

Text = Annotated[str, Form()]


@routes.get("/report")
def report(site: TheSite, run: TheRun) -> Response:
    folder = site.store.folder(run.id)
    view = View(
        skeptree.load(folder),
        skeptree.load_marks(folder),
        address=lambda document, page: f"{site.address(run)}/pages/{document}/{page}",
    )
    return site.page("report.html", run, view=view, review=view.review, folder=folder)


@routes.get("/pages/{document}/{page}")
def picture(site: TheSite, run: TheRun, document: int, page: int) -> Response:
    documents = dict(enumerate(skeptree.load(site.store.folder(run.id)).paper.documents))
    path = documents[document].path if document in documents else None
    if path is None or not 1 <= page <= len(page_sizes(path)):
        return Response(status_code=404)
    return Response(page_webp(path, page), media_type="image/webp")


@routes.post("/mark")
def mark(
    site: TheSite,
    run: TheRun,
    later: BackgroundTasks,
    finding: Text,
    state: Annotated[Literal["open", "done", "rejected"], Form()],
    note: Text = "",
    noted: Annotated[bool, Form()] = False,  # tells an emptied note from a form that has none
) -> Response:
    folder = site.store.folder(run.id)
    skeptree.mark(folder, finding, state, _typed(note) if noted else None, redraw=False)

    def redraw() -> None:
        with suppress(FileNotFoundError, InputError):  # deleted meanwhile
            refresh(folder)

    later.add_task(redraw)
    return report(site, run)


@routes.post("/ask")
def ask(site: TheSite, run: TheRun, question: Text, finding: Text = "") -> Response:
    site.runner.ask(run, _typed(question), finding or None)
    return report(site, run)


@routes.get("/exports/{to}")
def download(site: TheSite, run: TheRun, to: Format) -> Response:
    export = skeptree.exported(site.store.folder(run.id), to)
    disposition = f"attachment; filename*=UTF-8''{quote(export.name, safe='')}"
    return Response(
        export.content, headers={"content-disposition": disposition}, media_type=export.media_type
    )


def _typed(text: str) -> str:
    """Browsers send every line break as CRLF."""
    return text.replace("\r\n", "\n").strip()
