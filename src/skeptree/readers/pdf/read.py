"""From a file to a `Paper`."""

import hashlib
from pathlib import Path

import pypdfium2

from skeptree.errors import InputError
from skeptree.paper import Block, Box, Document, Paper, Span, assemble
from skeptree.paper.pdfium_lock import PDFIUM


def read_pdf(path: Path) -> Paper:
    blocks = []
    with PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(path)
        except pypdfium2.PdfiumError as error:
            raise InputError(f"{path.name} is damaged or encrypted.") from error
        with pdf:
            for number, page in enumerate(pdf, 1):
                (width, height), text = page.get_size(), page.get_textpage()
                block = Block("paragraph", "")
                for index in range(text.count_rects()):
                    x0, y0, x1, y1 = text.get_rect(index)
                    words = " ".join(text.get_text_bounded(x0, y0, x1, y1).split())
                    box = Box(
                        page=number, x0=x0 / width, y0=1 - y1 / height, x1=x1 / width, y1=1 - y0 / height
                    )
                    block.spans.append(Span(start=len(block.text), end=len(block.text) + len(words), box=box))
                    block.text += words + " "
                    if words.endswith("."):
                        blocks.append(block)
                        block = Block("paragraph", "")
                blocks.append(block)
            pages = len(pdf)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    document = Document(name=path.name, format="pdf", sha256=digest, pages=pages, path=path)
    return assemble(blocks[0].text[:80], blocks, document)
