"""What the lint checks share: the form of a finding, and the way to quote a place."""

import re
from collections.abc import Iterator

from skeptree.paper import Paper, Passage
from skeptree.paper.sentences import sentence_ranges
from skeptree.result import Category, Evidence, Finding, Severity, Turn, finding_id

_MATHEMATICS = re.compile(r"\$\$.+?\$\$|\$(?=\S)[^$\n]+?(?<=\S)\$(?!\d)|\\\(.+?\\\)|\\\[.+?\\\]", re.DOTALL)


def fact(
    title: str,
    claim: str,
    fix: str,
    evidence: list[Evidence],
    *,
    how: str,
    severity: Severity = "minor",
    category: Category = "clarity",
) -> Finding:
    return Finding(
        id=finding_id("lint", f"{claim}\n{evidence[0].quote}"),
        title=title,
        claim=claim,
        fix=fix,
        category=category,
        severity=severity,
        evidence=list({(e.passage, e.start): e for e in evidence}.values()),
        source="lint",
        trail=[Turn(role="raiser", action="computed", text=f"{how} No model was involved.")],
    )


def quote(paper: Paper, passage: Passage, start: int, end: int) -> Evidence:
    """The whole sentences around a range, since a PDF's boxes are exact only for those."""
    around = [(a, b) for a, b in sentence_ranges(passage.text, passage.kind) if a < end and start < b]
    return Evidence.cut(paper, passage, around[0][0], around[-1][1])


def prose(paper: Paper) -> Iterator[tuple[Passage, str]]:
    """The passages that can be held against the author, with mathematics blanked and offsets kept."""
    for passage in paper.passages:
        if (
            passage.kind in ("abstract", "paragraph", "caption", "footnote", "table")
            and not passage.unreliable
        ):
            yield passage, _MATHEMATICS.sub(lambda match: "$" * len(match[0]), passage.text)


def listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def fully_read(paper: Paper) -> bool:
    """Only then can something be called absent."""
    lost_page = any("[MISSING_PAGE" in passage.text for passage in paper.passages)  # Nougat's mark
    return not (paper.gaps or lost_page or any(document.scanned for document in paper.documents))


def is_converted(paper: Paper) -> bool:
    """The text was recovered from printed pages, so what stood in a picture is lost."""
    return is_recognised(paper) or any(document.format == "pdf" for document in paper.documents)


def is_recognised(paper: Paper) -> bool:
    """Markdown that a model made from page images. It drops captions and entries, and respells names."""
    return any(document.name.lower().endswith(".mmd") for document in paper.documents)
