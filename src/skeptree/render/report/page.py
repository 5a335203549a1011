"""Fills the report's templates."""

from jinja2 import Environment, PackageLoader

from skeptree.review import Marks, Review

TEMPLATES = Environment(loader=PackageLoader("skeptree.render.report"), autoescape=True)


def render_html(review: Review, marks: Marks) -> str:
    return TEMPLATES.get_template("report.html").render(review=review, marks=marks)
