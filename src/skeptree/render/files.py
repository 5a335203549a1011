"""Each export by name: what its file is called and what it holds."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from skeptree.errors import InputError
from skeptree.paper import Document
from skeptree.result import Marks, Review

Format = Literal["html", "md", "pdf", "docx", "form", "limitations", "limitations-md"]
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ENDINGS = {
    "html": ("review.html", "text/html; charset=utf-8"),
    "md": ("review.md", "text/markdown; charset=utf-8"),
    "pdf": ("review.pdf", "application/pdf"),
    "docx": ("review.docx", _WORD),
    "form": ("form.txt", "text/plain; charset=utf-8"),
    "limitations": ("limitations.tex", "application/x-tex"),
    "limitations-md": ("limitations.md", "text/markdown; charset=utf-8"),
}


@dataclass(frozen=True)
class Export:
    name: str
    content: bytes
    media_type: str


def render_file(review: Review, marks: Marks, to: str) -> Export:
    if to not in _ENDINGS:
        raise InputError(f"Cannot export to {to!r}. Choose one of: {', '.join(get_args(Format))}.")
    ending, media_type = _ENDINGS[to]
    names = [document.name for document in review.paper.documents]
    stem = "".join(c if c.isalnum() or c in "-_ ." else "_" for c in Path([*names, ""][0]).stem)
    content = _content(review, marks, to)
    return Export(
        f"{stem[:50].strip(' .') or 'paper'}.{ending}",
        content.encode() if isinstance(content, str) else content,
        media_type,
    )


def _content(review: Review, marks: Marks, to: str) -> str | bytes:
    from skeptree.render import form, limitations, markdown

    if to == "html":
        from skeptree.render.report import render_html

        return render_html(review, marks)
    if to in ("pdf", "docx"):
        return _pdf(review, marks) if to == "pdf" else _word(review, marks)
    return {
        "md": markdown.render_markdown,
        "form": form.form_text,
        "limitations": limitations.limitations_latex,
        "limitations-md": limitations.limitations_markdown,
    }[to](review, marks)


def _pdf(review: Review, marks: Marks) -> bytes:
    from pypdf.errors import DependencyError, PyPdfError

    from skeptree.render.pdf import annotated_pdf

    source = _source(review, "pdf")
    if source is None:
        raise InputError(
            "The paper was not a PDF, so there are no pages to highlight. "
            "Use --to docx or --to html, or review the compiled PDF."
        )
    try:
        return annotated_pdf(source, review, marks)
    except (PyPdfError, DependencyError) as error:
        raise InputError(f"This PDF cannot take comments ({error}). Use --to html.") from None


def _word(review: Review, marks: Marks) -> bytes:
    from skeptree.render.word import commented_docx, plain_docx

    source = _source(review, "docx")
    return plain_docx(review, marks) if source is None else commented_docx(source, review, marks)


def _source(review: Review, wanted: str) -> bytes | None:
    """The very file that was reviewed, if it has that format: the quotes' places fit no other."""
    main: Document | None = next(iter(review.paper.documents), None)
    if main is None or main.format != wanted:
        return None
    content = main.path.read_bytes() if main.path else b""
    if hashlib.sha256(content).hexdigest() != main.sha256:
        raise InputError(
            f"The run's copy of {main.name}, in its source folder, is missing or has changed. "
            "Delete it if it is there, then run the review again to restore it."
        )
    return content
