"""Writes small PDFs, operator by operator, so that a test knows where each word is."""

import ctypes
import io
import random
import zlib
from dataclasses import dataclass, field
from functools import cache

import pypdfium2
import pypdfium2.raw as pdfium

FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic", "H": "Helvetica", "M": "Courier"}
WORDS = (  # noqa: SIM905
    "model sample result method measure effect group trial signal noise value error estimate design "
    "study task score rate level change with from under over the of and a in shows gives keeps lowers"
).split()


@cache
def _advances(font):
    with pypdfium2.PdfDocument.new() as document:
        handle = pdfium.FPDFText_LoadStandardFont(document, FONTS[font].encode())
        advances, advance = {}, ctypes.c_float()
        for code in range(32, 127):
            pdfium.FPDFFont_GetGlyphWidth(handle, code, 1, advance)
            advances[chr(code)] = advance.value
        pdfium.FPDFFont_Close(handle)
    return advances


def width_of(text, size=10, font="R"):
    return size * sum(_advances(font).get(character, 0.5) for character in text)


def sentences(count, seed=0):
    """Sentences that all differ."""
    chance = random.Random(seed)
    return [
        " ".join([*chance.choices(WORDS, k=chance.randint(7, 22)), f"case{seed}x{number}"]).capitalize() + "."
        for number in range(count)
    ]


def wrap(text, width, size=10, font="R", indent=0):
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".strip()
        if width_of(longer, size, font) > width - (indent if len(lines) == 1 else 0):
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


@dataclass
class Sheet:
    """A page. `y` is measured from the top."""

    width: float = 612
    height: float = 792
    entries: str = ""  # more for the page's dictionary
    operators: list[str] = field(default_factory=list)
    image: object = None  # a grey PIL image that fills the page

    def text(self, x, y, text, size=10, font="R", state="", matrix="1 0 0 1"):
        string = text.encode("cp1252").hex()
        place = f"{matrix} {x:.2f} {self.height - y:.2f} Tm"
        self.operators.append(f"q BT /{font} {size} Tf {state} {place} <{string}> Tj ET Q")
        return self

    def centred(self, y, text, size=10, font="R"):
        return self.text((self.width - width_of(text, size, font)) / 2, y, text, size, font)

    def paragraph(self, x, y, text, width=468, size=10, font="R", pitch=None, state=""):
        """Returns the next free baseline."""
        for line in wrap(text, width, size, font):
            self.text(x, y, line, size, font, state)
            y += pitch or 1.2 * size
        return y

    def fill(self, x, y, width, height, colour="0 g"):
        self.operators.append(f"q {colour} {x} {self.height - y - height} {width} {height} re f Q")
        return self


def write(path, sheets, fonts=None):
    """`fonts` adds font dictionaries by resource name."""
    standard = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    named = {name: standard.format(base) for name, base in FONTS.items()} | (fonts or {})
    objects = [b"", b"", b"<</Type/OCG/Name(Off)>>", *(font.encode() for font in named.values())]
    resources = "/Font<<" + "".join(f"/{name} {n} 0 R" for n, name in enumerate(named, 4)) + ">>"
    resources += "/ExtGState<</Clear<</ca 0>>/Pale<</ca 0.3>>/Thick<</ca 0.98>>>>/Properties<</Off 3 0 R>>"
    pages = []
    for sheet in sheets:
        content, image = "\n".join(sheet.operators), ""
        if sheet.image:
            size = f"/Width {sheet.image.width}/Height {sheet.image.height}"
            kind = "/Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 8"
            objects.append(_stream(sheet.image.tobytes(), kind + size))
            content = f"q {sheet.width} 0 0 {sheet.height} 0 0 cm /Scan Do Q\n{content}"
            image = f"/XObject<</Scan {len(objects)} 0 R>>"
        objects.append(_stream(content.encode()))
        box = f"/MediaBox[0 0 {sheet.width} {sheet.height}]{sheet.entries}"
        page = f"<</Type/Page/Parent 2 0 R{box}/Resources<<{resources}{image}>>/Contents {len(objects)} 0 R>>"
        objects.append(page.encode())
        pages.append(f"{len(objects)} 0 R")
    objects[0] = b"<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[3 0 R]/D<</OFF[3 0 R]>>>>>>"
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(pages)}]>>".encode()
    path.write_bytes(_file(objects))
    return path


def _stream(data, entries=""):
    packed = zlib.compress(data, 1)
    return f"<<{entries}/Filter/FlateDecode/Length {len(packed)}>>stream\n".encode() + packed + b"\nendstream"


def _file(objects):
    file, offsets = io.BytesIO(), []
    file.write(b"%PDF-1.6\n")
    for number, body in enumerate(objects, 1):
        offsets.append(file.tell())
        file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
    start, size = file.tell(), len(objects) + 1
    file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
    file.writelines(b"%010d 00000 n \n" % offset for offset in offsets)
    file.write(b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, start))
    return file.getvalue()


def picture_of(path, dpi=150):
    with pypdfium2.PdfDocument(path) as document:
        return document[0].render(scale=dpi / 72).to_pil().convert("L")


def opening_page():
    """A title, a heading and a paragraph that end above y = 300."""
    sheet = Sheet().centred(90, "A Study of Small Things", 17, "B").text(72, 140, "1 Introduction", 12, "B")
    sheet.paragraph(72, 160, " ".join(sentences(8)))
    return sheet


def text_of(paper):
    return " ".join(passage.text for passage in paper.passages)
