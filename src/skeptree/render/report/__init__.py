"""`report.html`: one file that shows the findings beside the paper and works offline."""

from skeptree.render.report.page import render_html

__all__ = ["render_html"]
