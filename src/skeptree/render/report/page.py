"""Fills the report's templates. The app lays its own over them."""

import base64
import hashlib
import re
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from skeptree.render import outline, wording
from skeptree.render.escape import printable
from skeptree.render.report.concerns import anchor, source_name
from skeptree.render.report.maths import prose
from skeptree.render.report.trees import draw, rows
from skeptree.render.report.typeset import tone
from skeptree.render.report.view import View
from skeptree.result import Marks, Review


def environment(*packages: str) -> Environment:
    """Templates and assets are sought in `packages` first, then among the report's own."""
    packages = (*packages, "skeptree.render.report")

    def assets(*names: str) -> Markup:
        found = (files(package) / "static" / name for name in names for package in packages)
        return Markup("\n".join(file.read_text("utf-8") for file in found if file.is_file()))

    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        assets=assets, anchor=anchor, draw=draw, rows=rows, tone=tone, wording=wording, outline=outline
    )
    templates.filters.update(
        prose=prose,
        source_name=source_name,
        counted=wording.count,
        paragraphs=_paragraphs,
        percent=lambda share: f"{share * 100:.2f}%",
        sha256=_sha256,
    )
    templates.tests["listed"] = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)]) ").match
    return templates


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]


def _sha256(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


_TEMPLATES = environment()


def render_html(review: Review, marks: Marks) -> str:
    view = View(review, marks)
    return printable(_TEMPLATES.get_template("report.html").render(view=view, review=view.review))
