"""Reads a page image with tesseract, and checks an invisible text layer against what the image shows."""

import io
import os
import re
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from functools import cache

import numpy as np
from lxml import etree
from PIL import Image
from rapidfuzz import fuzz

from skeptree.readers.pdf.canvas import Canvas, Pixels
from skeptree.readers.pdf.marks import find_marks
from skeptree.readers.pdf.model import Font, Page, Word
from skeptree.readers.pdf.visibility import list_hidden

INSTALL = (
    "Install tesseract to read scans: `apt install tesseract-ocr` (Debian, Ubuntu), "
    "`brew install tesseract` (macOS) or `winget install UB-Mannheim.TesseractOCR` (Windows)."
)
_FONT = Font("scan")
_SURE = 60  # tesseract's confidence, of 100
_SECONDS = 300


@dataclass
class Scan:
    page: Page
    pixels: Pixels
    scale: float
    layer: list[Word]  # text that the file holds and does not paint


def has_tesseract() -> bool:
    return shutil.which("tesseract") is not None


def recognise(scan: Scan) -> None:
    """Fills the page with the words of its image. Raises OSError or SubprocessError if tesseract fails."""
    page, pixels = scan.page, scan.pixels
    words = _tesseract(pixels, scan.scale)
    turns = 0
    for attempt in (1, 3, 2):  # a sheet that went into the scanner sideways or upside down
        if len(words) < 20 or _sure(words) > 0.5 * len(words):
            break
        turned = _tesseract(np.rot90(scan.pixels, attempt), scan.scale)
        if _sure(turned) > max(2 * _sure(words), 0.5 * len(turned)):
            words, turns, pixels = turned, attempt, np.rot90(scan.pixels, attempt)
    page.turns += turns
    if turns % 2:
        page.width, page.height = page.height, page.width
    page.hidden += list_hidden(scan.layer, _compare(scan.layer, words), page.number)
    page.words, page.scanned = words, True
    find_scan_marks(page, np.array(Image.fromarray(pixels).reduce(4)), scan.scale / 4)


def inked_words(layer: list[Word], canvas: Canvas) -> list[Word]:
    """The words of a text layer that lie on print, for when there is no tesseract to read that print."""
    taken = np.zeros(canvas.background.shape, bool)
    inked, doubled = [], 0
    for word in layer:
        area = canvas.core(word)
        behind = canvas.background[area]
        if word.size >= 3 and behind.size and np.ptp(behind) > 40:
            doubled += taken[area].mean() > 0.5 and word.text.isalpha()
            taken[area] = True
            inked.append(word)
    return inked if doubled < 3 else []  # of two texts on the same print, only OCR can tell the true one


def find_scan_marks(page: Page, pixels: Pixels, scale: float) -> None:
    drawn = np.where(pixels < 0.75 * np.median(pixels), 0, 255).astype(np.uint8)
    for word in page.words:
        top, left = max(0, int((word.y0 - 2) * scale)), max(0, int((word.x0 - 2) * scale))
        drawn[top : int((word.y1 + 3) * scale), left : int((word.x1 + 3) * scale)] = 255
    page.marks = [mark for mark in find_marks(drawn, scale) if mark.width + mark.height > 15]


def _sure(words: list[Word]) -> int:
    return sum(not word.doubtful for word in words)


@cache
def _languages() -> str:
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    names = [name for name in listed.splitlines()[1:] if name not in ("osd", "snum")]
    return "+".join(names) if 0 < len(names) <= 4 else "eng"  # each language slows it down


def _tesseract(pixels: Pixels, scale: float) -> list[Word]:
    image = io.BytesIO()
    Image.fromarray(pixels).save(image, "PPM")
    options = ["-l", _languages(), "--dpi", str(round(72 * scale)), "-c", "tessedit_create_hocr=1"]
    done = subprocess.run(
        ["tesseract", "stdin", "stdout", *options],
        input=image.getvalue(),
        capture_output=True,
        check=True,
        timeout=_SECONDS,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # pages run side by side instead
    )
    root = etree.fromstring(done.stdout, etree.HTMLParser(encoding="utf-8"))
    paragraphs = [[_line(line, scale) for line in p] for p in root.iterfind(".//p[@class='ocr_par']")]
    return _even_sizes([[word for line in lines for word in line] for lines in paragraphs])


def _numbers(element: etree._Element, name: str) -> list[float]:
    match = re.search(rf"\b{name} ([^;]+)", element.get("title", ""))
    return [float(number) for number in match[1].split()] if match else []


def _line(line: etree._Element, scale: float) -> list[Word]:
    left, top, right, bottom = _numbers(line, "bbox")
    slope, offset = _numbers(line, "baseline") or (0, 0)
    base = (bottom + offset + slope * (right - left) / 2) / scale
    size = 1.08 * (_numbers(line, "x_size") or [bottom - top])[0] / scale
    turned = bool(_numbers(line, "textangle")) or (len(line) > 1 and bottom - top > right - left)
    words = []
    for element in line:
        if text := "".join(element.itertext()).strip():
            x0, y0, x1, y1 = (number / scale for number in _numbers(element, "bbox"))
            unsure = turned or _numbers(element, "x_wconf")[0] < _SURE
            words.append(Word(x0, y0, x1, y1, text, base, size, _FONT, doubtful=unsure, turned=turned))
    return words


def _even_sizes(paragraphs: list[list[Word]]) -> list[Word]:
    """Measured sizes waver, and the layout rules compare them."""
    words = [word for paragraph in paragraphs for word in paragraph]
    usual = statistics.median(word.size for word in words) if words else 0
    for paragraph in filter(None, paragraphs):
        size = statistics.median(word.size for word in paragraph)
        for word in paragraph:
            own = word.size if abs(word.size - size) > 0.3 * size else size
            word.size = max(1.0, round(usual if abs(own - usual) < 0.1 * usual else own))
    return words


def _compare(layer: list[Word], seen: list[Word]) -> dict[Word, str]:
    """The layer's words that the image does not show. A few in a row are only two programs disagreeing."""
    unseen: dict[Word, str] = {}
    stretch: list[Word] = []
    for word in [*layer, None]:
        if word and len(word.text) < 4:  # short words match anywhere
            stretch += [word] * bool(stretch)
        elif word and not _is_shown(word, seen):
            stretch.append(word)
        else:
            if sum(len(w.text) >= 4 and w.text.isalpha() for w in stretch) >= 3:
                unseen |= dict.fromkeys(stretch, "invisible")
            stretch = []
    return unseen


def _is_shown(word: Word, seen: list[Word]) -> bool:
    there = [
        other for other in seen if abs(other.base - word.base) < word.size and word.shared_width(other) > 0
    ]
    return any(fuzz.ratio(word.text, other.text) >= 60 for other in there)
