"""A run from upload to deletion. A form's answer names the page to go to next."""

from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile
from fastapi.responses import RedirectResponse, Response

import skeptree
from skeptree.app.choices import Choices, fingerprint
from skeptree.app.site import Site, TheRun, TheSite
from skeptree.app.store import Run
from skeptree.errors import InputError
from skeptree.packs import shipped_fields, shipped_venues

routes = APIRouter()

Supplements = Annotated[list[UploadFile] | None, File()]
Next = dict[str, str]


@routes.get("/")
def home(site: TheSite) -> Response:
    return site.page("home.html", runs=site.store.runs(), root=site.store.root)


@routes.post("/runs")
def upload(site: TheSite, paper: UploadFile, supplements: Supplements = None) -> Next:
    return _added(site, [paper, *(supplements or [])], None)


@routes.post("/runs/{run_id}/revision")
def upload_revision(site: TheSite, run: TheRun, paper: UploadFile, supplements: Supplements = None) -> Next:
    if not site.store.reviewed(run):
        raise InputError("This run has no findings to check yet.")
    return _added(site, [paper, *(supplements or [])], run)


def _added(site: Site, files: list[UploadFile], revises: Run | None) -> Next:
    run = site.store.add([(file.filename or "", file.file) for file in files], revises)
    return {"go": site.address(run)}


@routes.get("/runs/{run_id}")
def show(site: TheSite, run: TheRun) -> Response:
    if run.state in ("new", "finished"):
        return RedirectResponse(f"{site.address(run)}/{'setup' if run.state == 'new' else 'report'}", 303)
    progress, reviewed = site.runner.progress(run), site.store.reviewed(run)
    return site.page("progress.html", run, progress=progress, reviewed=reviewed)


@routes.get("/runs/{run_id}/growth")
def growth(site: TheSite, run: TheRun) -> Response:
    """No content once the run has ended."""
    if run.state != "running":
        return Response(status_code=204)
    return site.page("growth.html", run, progress=site.runner.progress(run))


@routes.get("/runs/{run_id}/setup")
def setup(site: TheSite, run: TheRun) -> Response:
    return site.page(
        "setup.html",
        run,
        settings=run.settings or site.defaults.settings,
        paper=site.store.paper(run),
        fields=[pack.name for pack in shipped_fields()],
        venues=[pack.name for pack in shipped_venues()],
    )


@routes.post("/runs/{run_id}/estimate")
def estimate(site: TheSite, run: TheRun, choices: Annotated[Choices, Form()]) -> Response:
    settings = site.defaults.chosen(choices, run.settings)
    expected = skeptree.estimate(site.store.paper(run), **site.defaults.options(settings))
    return site.page("estimate.html", run, estimate=expected, settings=settings, seal=fingerprint(settings))


@routes.post("/runs/{run_id}/start")
def start(site: TheSite, run: TheRun, choices: Annotated[Choices, Form()]) -> Next:
    settings = site.defaults.chosen(choices, run.settings)
    if choices.estimated != fingerprint(settings):
        raise InputError("The settings have changed. Look at the new estimate, then start.")
    expected = skeptree.estimate(site.store.paper(run), **site.defaults.options(settings))
    if expected.notice and not choices.yes:
        raise InputError("Nothing was sent. Read the notice, and tick the box under it to go on.")
    # A revision brings along the earlier supplements, whose notice was agreed to then.
    settings["yes"] = choices.yes or run.settings.get("yes", False)
    site.runner.start(run.model_copy(update={"settings": settings, "destinations": expected.destinations}))
    return {"go": site.address(run)}


@routes.post("/runs/{run_id}/resume")
def resume(site: TheSite, run: TheRun) -> Next:
    if run.state != "new":
        site.runner.start(run)
    return {"go": site.address(run)}


@routes.post("/runs/{run_id}/stop")
def stop(site: TheSite, run: TheRun) -> Next:
    site.runner.stop(run)
    return {"go": site.address(run)}


@routes.post("/runs/{run_id}/delete")
def delete(site: TheSite, run: TheRun) -> Next:
    site.runner.stop(run)
    if site.runner.busy(run):
        raise InputError("This run is still stopping. Try again in a moment.")
    site.store.delete(run)
    return {"go": f"{site.base}/"}
