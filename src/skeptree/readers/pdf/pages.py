"""Opens a PDF and reads what is visible on each page."""

import logging
import mmap
import os
import re
import subprocess
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from skeptree.errors import InputError
from skeptree.paper.pdfium_lock import PDFIUM
from skeptree.readers.pdf import ocr
from skeptree.readers.pdf.canvas import Canvas
from skeptree.readers.pdf.characters import Run
from skeptree.readers.pdf.contents import Contents
from skeptree.readers.pdf.marks import find_marks
from skeptree.readers.pdf.model import Page, Word
from skeptree.readers.pdf.visibility import hidden_words, list_hidden
from skeptree.readers.pdf.vocabulary import CAPTION_WORD
from skeptree.readers.pdf.words import read_runs

MOST_PAGES = 1000
_SCAN_DPI = 300
_SCAN_SIDE = 4200  # pixels
_STAMP = 250  # characters: a library's stamp on a scan, but not a page of text
_OPEN_PAGES = 2  # PDFium forgets a font, and draws its glyphs anew, once no open page uses it
_LAYER = 20  # words
_WORKERS = min(8, os.cpu_count() or 1)


@dataclass
class Source:
    count: int
    stated_title: str
    bookmarks: list[str]
    pages: list[Page] = field(default_factory=list)
    gaps: dict[int, str] = field(default_factory=dict)  # by page
    unread_scans: int = 0


def read_pages(path: Path) -> Source:
    with PDFIUM:
        pdf = _open(path)
    try:
        with PDFIUM:
            source = Source(len(pdf), _stated_title(pdf), _bookmarks(pdf))
        if source.count > MOST_PAGES:
            raise InputError(f"{path.name} has {source.count:,} pages; the limit is {MOST_PAGES:,}.")
        _read_all(pdf, path, source)
    finally:
        with PDFIUM:
            pdf.close()
    if source.unread_scans > source.count / 2:
        raise InputError(f"{path.name} is a scan, or its text cannot be copied. {ocr.INSTALL}")
    _leave_pictures(source.pages)
    return source


def _leave_pictures(pages: list[Page]) -> None:
    """In a paper of text, an image with no running text is a figure, and what OCR made of it is noise."""
    if sum(page.scanned for page in pages) < len(pages) / 2:
        for page in pages:
            if page.scanned and sum(w.text.isalpha() and not w.doubtful for w in page.words) < 0.6 * len(
                page.words
            ):
                page.words, page.scanned = [], False


def _open(path: Path) -> pypdfium2.PdfDocument:
    try:
        _check_whole(path)
        return pypdfium2.PdfDocument(path)
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from error
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(f"{path.name} is encrypted. Save a copy without a password.") from error
        raise InputError(f"{path.name} is damaged or has no pages. Export the PDF again.") from error


def _check_whole(path: Path) -> None:
    """PDFium opens what it can of half a download, and the rest would be missed in silence."""
    if not path.stat().st_size:
        raise InputError(f"{path.name} is empty.")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data.find(b"%PDF-", 0, 1030) < 0:
            raise InputError(f"{path.name} is not a PDF, whatever its name says.")
        if max(data.rfind(b"startxref"), data.rfind(b"%%EOF")) <= data.rfind(b" obj"):
            raise InputError(f"{path.name} is cut off before its end. Download or export it again.")


def _stated_title(pdf: pypdfium2.PdfDocument) -> str:
    try:
        return str(pdf.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _bookmarks(pdf: pypdfium2.PdfDocument) -> list[str]:
    try:
        return [bookmark.get_title() for bookmark in pdf.get_toc()]
    except UnicodeError:
        return []


def _read_all(pdf: pypdfium2.PdfDocument, path: Path, source: Source) -> None:
    waiting: deque[tuple[int, Future[None]]] = deque()
    opened: deque[pypdfium2.PdfPage] = deque()  # closing the document closes those that are left
    empty = []
    with ThreadPoolExecutor(_WORKERS) as pool:
        for number in range(1, source.count + 1):
            try:
                with PDFIUM:  # page by page, so that other threads get their turn
                    opened.append(pdf[number - 1])
                    page, scan, objects = _read_page(opened[-1], number)
                    if len(opened) > _OPEN_PAGES:
                        opened.popleft().close()
            except pypdfium2.PdfiumError:
                source.gaps[number] = "is damaged and could not be read."
                continue
            source.pages.append(page)
            empty += [number] * (not objects)
            if scan and ocr.has_tesseract():
                waiting.append((number, pool.submit(ocr.recognise, scan)))
            elif scan:
                source.unread_scans += 1
                source.gaps[number] = f"is an image and was not read. {ocr.INSTALL}"
            _collect(waiting, _WORKERS, source)
        _collect(waiting, 0, source)
    source.gaps |= dict.fromkeys(_lost(path, empty), "is damaged and could not be read.")


def _collect(waiting: deque[tuple[int, Future[None]]], leave: int, source: Source) -> None:
    while len(waiting) > leave:
        number, job = waiting.popleft()
        try:
            job.result()
        except (OSError, subprocess.SubprocessError):
            source.gaps[number] = "is an image that tesseract failed to read."


def _read_page(source: pypdfium2.PdfPage, number: int) -> tuple[Page, ocr.Scan | None, int]:
    """The page, its image if that is still to be read, and how many things it draws."""
    contents = Contents(source)
    page, runs = read_runs(source, number)
    if min(page.width, page.height) < 1:
        raise pypdfium2.PdfiumError("The page has no area.")
    canvas = Canvas(source, page, contents)
    hidden = hidden_words(runs, canvas)
    page.words = [word for run in runs for word in run.words if word not in hidden]
    page.marks = find_marks(canvas.background, canvas.scale)
    scan = _scan(canvas, runs, hidden) if _needs_ocr(page, canvas, len(hidden)) else None
    page.hidden = list_hidden(canvas.as_written(runs), hidden, number) if hidden else []
    return page, scan, contents.count


def _scan(canvas: Canvas, runs: list[Run], hidden: dict[Word, str]) -> ocr.Scan | None:
    """Takes out of `hidden` what is, or may yet prove to be, the text layer of a scan."""
    page = canvas.page
    layer = [word for word in canvas.as_written(runs) if word in hidden]
    shown = [run for run in runs if not any(word in hidden for word in run.words)]
    if len(layer) < _LAYER:
        layer = []
    elif not ocr.has_tesseract():
        inked = ocr.inked_words(layer, canvas)
        if len(inked) > len(layer) / 2:
            for word in inked:
                del hidden[word]
            page.words, page.scanned = page.words + inked, True
            ocr.find_scan_marks(page, canvas.background, canvas.scale)
            return None
    else:
        hidden.clear()
    page.words = [word for word in page.words if not word.doubtful]
    scale = min(_SCAN_DPI / 72, _SCAN_SIDE / max(page.width, page.height))
    return ocr.Scan(page, canvas.draw(shown, scale=scale), scale, layer)


def _needs_ocr(page: Page, canvas: Canvas, hidden: int) -> bool:
    """A scan, text turned into outlines or garbled text; not a page that holds one large figure."""
    text = " ".join(word.text for word in page.words if not word.doubtful)
    if len(text) > max(_STAMP, hidden) or re.search(rf"{CAPTION_WORD} ?\w?\d", text):
        return False
    garbled = sum(len(word.text) for word in page.words if word.doubtful) > _STAMP
    pictured = canvas.pictured > (0.7 if text and not hidden else 0.4)
    return garbled or (bool(page.marks) and (pictured or (not text and len(page.marks) > 3)))


def _lost(path: Path, empty: list[int]) -> list[int]:
    """Those of the empty pages that were meant to show something. PDFium draws them blank, with no error."""
    if not empty:
        return []
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    lost = []
    with path.open("rb") as file:
        reader = None
        for number in empty:
            try:
                reader = reader or pypdf.PdfReader(file)
                page = reader.pages[number - 1]
                contents = page.get_contents()
                data = contents.get_data() if contents is not None else None
                blank = "/Contents" not in page or (
                    data is not None and _draws_nothing(data, page["/Contents"])
                )
            except Exception:  # pypdf raises errors of many kinds on a damaged file
                blank = False
            lost += [number] * (not blank)
    return lost


def _draws_nothing(data: bytes, stream: object) -> bool:
    undecoded = not data.strip() and len(getattr(stream, "_data", b"")) > 30
    return not undecoded and data.isascii() and not re.search(rb"\bDo\b|\w{2}[^\n]*T[jJ]", data)
