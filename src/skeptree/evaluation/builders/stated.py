"""The limitations that a paper's authors state themselves, as ToC-Bench finds them."""

import re
from collections.abc import Sequence
from typing import Any

from skeptree.evaluation.builders.submission import points_of
from skeptree.evaluation.data.tocbench import Section
from skeptree.paper.sentences import sentence_ranges

_STRONG = re.compile("limitation|caveat|ethic", re.IGNORECASE)
_WEAK = re.compile("discussion|broader impact|future work", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s", re.MULTILINE)


def stated_limitations(sections: Sequence[Section]) -> dict[str, Any]:
    """The content of `stated_limitations.json`."""
    strong = [section for section in sections if _STRONG.search(section.title)]
    chosen = strong or [section for section in sections if _WEAK.search(section.title)]
    limitations = []
    for section in chosen:
        text, bullets = section.text, bool(_BULLET.search(section.text))
        pieces = [text] if bullets else [text[start:end] for start, end in sentence_ranges(text, "paragraph")]
        limitations += [
            {"text": point, "section_title": section.title, "bullet": bullets}
            for piece in pieces
            for point in points_of(piece)
        ]
    return {
        "has_strong_section": bool(strong),
        "section_titles_found": [section.title for section in chosen],
        "limitations": limitations,
        "raw_section_text": "\n\n".join(section.text for section in chosen),
    }
