"""Word files: the author's own with comments, or a plain report."""

from skeptree.render.word.commented import commented_docx
from skeptree.render.word.plain import plain_docx

__all__ = ["commented_docx", "plain_docx"]
