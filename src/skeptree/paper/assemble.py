"""Turns what a reader found, in reading order, into a `Paper`."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from skeptree.paper.model import (
    Box,
    Document,
    Figure,
    HiddenText,
    Paper,
    Passage,
    PassageKind,
    Section,
    Span,
)
from skeptree.paper.sentences import sentence_ranges


@dataclass
class Block:
    """A heading or a passage, before it has an id."""

    kind: PassageKind | Literal["heading"]
    text: str
    level: int = 1  # headings
    appendix: bool = False  # headings
    page: int | None = None
    spans: list[Span] = field(default_factory=list)  # in text order, cut at least where sentences begin
    file: str | None = None
    line: int | None = None
    cells: list[list[str]] = field(default_factory=list)
    unreliable: bool = False
    caption_of: Literal["figure", "table"] | None = None  # this and the next three make a Figure
    label: str = ""
    figure_box: Box | None = None
    figure_files: list[str] = field(default_factory=list)


def assemble(
    title: str,
    blocks: Iterable[Block],
    document: Document,
    hidden_text: Sequence[HiddenText] = (),
    gaps: Sequence[str] = (),
) -> Paper:
    sections: list[Section] = []
    passages: list[Passage] = []
    figures: list[Figure] = []
    for block in blocks:
        if not block.text.strip():
            continue
        if block.kind == "heading":
            sections.append(Section(title=block.text, level=block.level, appendix=block.appendix))
            continue
        passage = Passage(
            id=f"p{len(passages) + 1}",
            kind=block.kind,
            text=block.text,
            page=block.spans[0].box.page if block.spans else block.page,
            section=len(sections) - 1 if sections else None,
            spans=_coalesced(block),
            file=block.file,
            line=block.line,
            cells=block.cells,
            unreliable=block.unreliable,
        )
        passages.append(passage)
        if block.caption_of:
            figures.append(
                Figure(
                    kind=block.caption_of,
                    label=block.label,
                    caption=passage.id,
                    box=block.figure_box,
                    files=block.figure_files,
                )
            )
    return Paper(
        title=title,
        sections=sections,
        passages=passages,
        figures=figures,
        hidden_text=list(hidden_text),
        documents=[document],
        gaps=list(gaps),
    )


def join(paper: Paper, supplement: Paper) -> Paper:
    """The paper with a supplement added as one more appendix."""
    name, document = supplement.documents[0].name, len(paper.documents)
    first = len(paper.sections)
    ids = {p.id: f"p{n}" for n, p in enumerate(supplement.passages, len(paper.passages) + 1)}
    sections = [Section(title=s.title, level=s.level + 1, appendix=True) for s in supplement.sections]
    passages = [
        p.model_copy(
            update={
                "id": ids[p.id],
                "kind": "paragraph" if p.kind == "abstract" else p.kind,
                "section": first if p.section is None else first + 1 + p.section,
                "document": document,
            }
        )
        for p in supplement.passages
    ]
    return Paper(
        title=paper.title,
        sections=[*paper.sections, Section(title=f"Supplement: {name}", level=1, appendix=True), *sections],
        passages=paper.passages + passages,
        figures=paper.figures
        + [f.model_copy(update={"caption": ids[f.caption]}) for f in supplement.figures],
        hidden_text=paper.hidden_text
        + [h.model_copy(update={"document": document}) for h in supplement.hidden_text],
        documents=paper.documents + supplement.documents,
        gaps=paper.gaps + [f"{name}: {gap}" for gap in supplement.gaps],
    )


def _coalesced(block: Block) -> list[Span]:
    """One span for each sentence on each printed line: exact for quotes, and small enough to store."""
    starts = [start for start, _ in sentence_ranges(block.text, block.kind)] if block.spans else []
    merged: list[Span] = []
    for span in block.spans:
        last = merged[-1] if merged else None
        if (
            last
            and _continues(last, span)
            and bisect_right(starts, last.start) == bisect_right(starts, span.start)
        ):
            merged[-1] = Span(start=last.start, end=span.end, box=last.box.union(span.box), line=last.line)
        else:
            merged.append(span)
    return merged


def _continues(left: Span, right: Span) -> bool:
    a, b = left.box, right.box
    shared_height = min(a.y1, b.y1) - max(a.y0, b.y0)
    return a.page == b.page and b.x0 >= a.x0 and shared_height > 0.5 * min(a.y1 - a.y0, b.y1 - b.y0)
