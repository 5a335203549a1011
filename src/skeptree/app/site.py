"""What every route needs."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from skeptree.app.choices import Defaults, model_name
from skeptree.app.guard import MOST_UPLOADED, TOO_LARGE
from skeptree.app.runner import Runner
from skeptree.app.store import Run, Store
from skeptree.render.escape import printable
from skeptree.render.report.page import environment

_TEMPLATES = environment("skeptree.app")
_TEMPLATES.filters["model_name"] = model_name
_TEMPLATES.tests["skeptic"] = lambda label: label.endswith(" skeptic")
_TEMPLATES.globals.update(
    allowed="img-src 'self' data:; connect-src 'self'; form-action 'self'",
    MOST_UPLOADED=MOST_UPLOADED,
    TOO_LARGE=TOO_LARGE,
)


@dataclass(frozen=True)
class Site:
    base: str  # "/<token>"
    store: Store
    defaults: Defaults
    runner: Runner

    def address(self, run: Run) -> str:
        return f"{self.base}/runs/{run.id}"

    def page(self, template: str, run: Run | None = None, **facts: object) -> HTMLResponse:
        here = self.address(run) if run else ""
        html = _TEMPLATES.get_template(template).render(base=self.base, run=run, here=here, **facts)
        return HTMLResponse(printable(html))


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


def _run(site: TheSite, run_id: str) -> Run:
    return site.store.get(run_id)


TheRun = Annotated[Run, Depends(_run)]
