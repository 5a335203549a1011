"""Where the interpreter's output collects."""

from dataclasses import dataclass, field
from typing import Literal

from skeptree.paper import Block, PassageKind
from skeptree.readers.tables import Cell


@dataclass
class Sink:
    """A run of paragraphs, one line (a heading or caption), a formula, or a table."""

    mode: Literal["paragraphs", "line", "math", "table"] = "paragraphs"
    kind: PassageKind = "paragraph"
    blocks: list[Block] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    lead: str = ""  # such as "Theorem 1. ", waiting for the text that it opens
    place: tuple[str, int] | None = None  # of the first word in `parts`
    unreliable: bool = False
    _asides: list[Block] = field(default_factory=list)

    rows: list[list[Cell]] = field(default_factory=lambda: [[]])
    span: tuple[int, int] = (1, 1)  # columns and rows of the open cell
    shaded_row: bool = False

    def write(self, text: str, file: str, line: int) -> None:
        if self.place is None and text.strip():
            self.place = file, line
        self.parts.append(text)

    def take_text(self) -> str:
        text = " ".join("".join(self.parts).split())
        if text or self.mode != "paragraphs":
            text, self.lead = (self.lead + text).strip(), ""
        self.parts = []
        return text

    def end_paragraph(self) -> None:
        if self.mode != "paragraphs":
            self.parts.append(" ")
            return
        if text := self.take_text():
            file, line = self.place or (None, None)
            self.blocks.append(Block(self.kind, text, file=file, line=line, unreliable=self.unreliable))
        self.blocks += self._asides
        self._asides, self.place, self.unreliable = [], None, False

    def add(self, block: Block) -> None:
        self.end_paragraph()
        if self.lead and self.mode == "paragraphs":
            self.blocks.append(Block(self.kind, self.lead.strip(), file=block.file, line=block.line))
            self.lead = ""
        self.blocks.append(block)

    def add_aside(self, blocks: list[Block]) -> None:
        """Floats and footnotes wait for the end of the paragraph that they interrupt."""
        (self._asides if self.place and self.mode == "paragraphs" else self.blocks).extend(blocks)

    def end_cell(self) -> None:
        self.rows[-1].append(Cell(self.take_text(), *self.span))
        self.span = 1, 1
