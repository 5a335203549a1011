"""Typesets a paper of known text in a chosen layout."""

from dataclasses import dataclass

from tests.readers.pdf.builder import Sheet, sentences, width_of, wrap

TITLE = "Measuring Small Effects with Large Samples"
HEADINGS = ["Introduction", "Method", "Results", "Discussion"]
TOP, BOTTOM, LEFT, RIGHT = 80, 715, 72, 540


@dataclass(frozen=True)
class Layout:
    columns: int = 2
    size: float = 10
    spacing: float = 1.2
    justified: bool = True
    numbers: str = ""  # "acl", "iclr", "neurips", "word" or "fifth"
    floats: bool = False  # a figure above and a footnote below the first column of each later page
    across: bool = False  # draw row by row across the columns
    paragraphs: int = 4  # in each section
    seed: int = 0


class Manuscript:
    def __init__(self, layout):
        self.layout = layout
        self.sheets, self.paragraphs = [], []
        self.printed = []  # page, x, y, text and margin number of each line of the body
        self._width = (RIGHT - LEFT - 20 * (layout.columns - 1)) / layout.columns
        self._pitch, self._count = layout.size * layout.spacing, 0
        self._new_page()
        self.sheets[0].centred(100, TITLE, 16, "B").centred(130, "Anonymous", 12)
        self._y = self._top = 170
        for number, heading in enumerate(HEADINGS, 1):
            self._section(number, heading)
        for sheet in self.sheets if layout.across else ():
            sheet.operators.sort(
                key=lambda operator: (
                    -float(operator.split(" Tm")[0].split()[-1]) if " Tm" in operator else -1000
                )
            )

    def _section(self, number, heading):
        layout = self.layout
        self._y += self._pitch * (self._y > self._top)
        self._make_room(4)
        self._line(f"{number} {heading}", size=layout.size + 2, font="B")
        for index in range(layout.paragraphs):
            seed = layout.seed * 10_000 + len(self.paragraphs)
            self.paragraphs.append(" ".join(sentences(3 + seed % 5, seed)))
            indent = 15 * bool(index)
            lines = wrap(self.paragraphs[-1], self._width, layout.size, indent=indent)
            for row, line in enumerate(lines):
                self._line(line, indent * (not row), stretch=layout.justified and row < len(lines) - 1)

    def _new_page(self):
        sheet, page = Sheet(), len(self.sheets) + 1
        self.sheets.append(sheet)
        sheet.text(LEFT, 40, "Under review as a conference paper", 9).centred(755, str(page))
        self._column, self._y, self._top, self._bottom = 0, TOP, TOP, BOTTOM
        if self.layout.numbers == "iclr":  # a ruler that takes no notice of the text
            for row in range(54):
                sheet.text(38, TOP + 11.9 * row, f"{54 * (page - 1) + row:03}", 8, "H", "0.7 g")
        if self.layout.floats and page > 1:
            sheet.fill(LEFT + 20, TOP - 8, self._width - 40, 90, "0.2 0.3 0.6 rg")
            sheet.text(LEFT + 50, TOP + 40, "Accuracy", 8, "H", "1 g")
            sheet.text(LEFT, TOP + 100, f"Figure {page - 1}: Accuracy by sample size.", self.layout.size - 1)
            sheet.fill(LEFT, BOTTOM - 11, 60, 0.5).text(LEFT, BOTTOM - 3, str(page - 1), 6)
            sheet.text(
                LEFT + 3.5, BOTTOM, f"A remark on {sentences(1, page)[0][:30].lower()}.", self.layout.size - 2
            )
            self._y, self._bottom = TOP + 135, BOTTOM - 22

    def _make_room(self, lines):
        if self._y + (lines - 1) * self._pitch > self._bottom:
            self._column, self._y, self._bottom = self._column + 1, self._top, BOTTOM
            if self._column == self.layout.columns:
                self._new_page()

    def _line(self, text, indent=0, size=None, font="R", stretch=False):
        self._make_room(1)
        size, x = size or self.layout.size, LEFT + self._column * (self._width + 20) + indent
        spare = (self._width - indent - width_of(text, size, font)) / max(1, text.count(" "))
        self._count += 1
        self._number()
        self.sheets[-1].text(
            x, self._y, text, size, font, f"{min(spare, 0.8 * size):.3f} Tw" if stretch else ""
        )
        self.printed.append((len(self.sheets), x, self._y, text, self._count))
        self._y += self._pitch

    def _number(self):
        style, sheet, label = self.layout.numbers, self.sheets[-1], str(self._count)
        left = LEFT + self._column * (self._width + 20)
        if style == "acl":
            sheet.text(570 if self._column else 15, self._y, f"{self._count:03}", 8, "H", "0.6 g")
        elif style == "neurips" or (style == "fifth" and self._count % 5 == 0):
            sheet.text(left - (5 if self._column else 10) - width_of(label, 5), self._y, label, 5)
        elif style == "word":
            sheet.text(left - 18 - width_of(label, self.layout.size), self._y, label, self.layout.size)
