"""A quote, cut from the paper by the product and pinned to its place."""

from typing import Self

from pydantic import BaseModel

from skeptree.paper import Box, Paper, Passage, Sentence


class Evidence(BaseModel):
    passage: str
    quote: str  # passage.text[start:end]
    page: int | None = None
    start: int = 0
    end: int = 0
    section: str = ""
    document: int = 0
    boxes: list[Box] = []
    lines: tuple[int, int] | None = None  # the numbers in the margin
    file: str | None = None
    line: int | None = None

    @classmethod
    def cut(cls, paper: Paper, passage: Passage, start: int = 0, end: int | None = None) -> Self:
        end = len(passage.text) if end is None else end
        spans = passage.spans_of(start, end)
        numbers = [span.line for span in spans if span.line is not None]
        return cls(
            passage=passage.id,
            quote=passage.text[start:end],
            page=spans[0].box.page if spans else passage.page,
            start=start,
            end=end,
            section=paper.section_title(passage),
            document=passage.document,
            boxes=[span.box for span in spans],
            lines=(min(numbers), max(numbers)) if numbers else None,
            file=passage.file,
            line=passage.line,
        )

    @classmethod
    def of(cls, paper: Paper, sentence: Sentence) -> Self:
        return cls.cut(paper, sentence.passage, sentence.start, sentence.end)

    @property
    def place(self) -> str:
        """Such as "p. 3, lines 212-214, §4.1 Set-up"."""
        parts = [f"supplement {self.document}"] if self.document else []
        if self.page is not None:
            parts.append(f"p. {self.page}")
        if self.lines:
            first, last = self.lines
            parts.append(f"line {first}" if first == last else f"lines {first}-{last}")
        elif self.file and self.line:
            parts.append(f"{self.file}:{self.line}")
        if self.section:
            parts.append("§" * self.section[0].isdigit() + self.section)
        return ", ".join(parts) or "opening"
