"""Cross-references that did not resolve, and notes that the authors left for themselves."""

import re
from collections.abc import Iterator

from skeptree.methods.checks.lint.facts import fact, listed, prose, quote
from skeptree.paper import Paper
from skeptree.result import Evidence, Finding

_UNRESOLVED = re.compile(
    r"(?<![^\s(\[~§.])\?\?(?![?\w])|(?<=[a-z] )\[\?(?:, ?\?)*\]"
    r"|Error! (?:Reference source not found|Bookmark not defined)"
)
_UNRESOLVED_IN_SOURCE = re.compile(rf"{_UNRESOLVED.pattern}|\?\?|(?<=[(\[ ])\?(?=[)\],;])")
_NOTE = re.compile(
    r"\b(?:TODO|FIXME)\b(?![- ](?:comments?|lists?|items?|notes?|markers?|apps?)\b)"
    r"|\b(?:To-?[Dd]o|todo|TBD|XXX):"
    r"|\[(?:TBD|XXX|REFS?|CITE|(?i:todo|citation needed|(?:add|insert) (?:a )?(?:ref|cit)\w*))\]|\(TBD\)"
)
_QUOTED = re.compile(r"[“\"`][^“”\"`]{0,80}[”\"`]|‘[^‘’]{0,80}’")


def findings(paper: Paper) -> Iterator[Finding]:
    undefined = [key for document in paper.documents for key in document.undefined]
    if places := _places(paper, _UNRESOLVED_IN_SOURCE if undefined else _UNRESOLVED):
        keys = f" The source uses {listed(undefined)} without a definition." if undefined else ""
        yield fact(
            "Unresolved cross-reference",
            f"A cross-reference or citation did not resolve{_how_often(places)}.{keys}",
            "Define the label or add the bibliography entry, then compile again or update the fields.",
            places,
            how="Searched the text for the marks that LaTeX and Word print in place of a broken reference.",
        )
    if places := _places(paper, _NOTE):
        yield fact(
            "Leftover note",
            f"A note to the authors is still in the text{_how_often(places)}.",
            "Do what the note says, and delete it.",
            places,
            how="Searched the visible text for TODO, FIXME and similar marks.",
        )


def _places(paper: Paper, pattern: re.Pattern[str]) -> list[Evidence]:
    places = []
    for passage, text in prose(paper):
        unquoted = _QUOTED.sub(lambda match: " " * len(match[0]), text)
        for match in pattern.finditer(unquoted):
            is_whole_cell = passage.kind == "table" and re.search(r"(?:^|\n|\| )$", text[: match.start()])
            if not (is_whole_cell and match[0] == "??"):  # a table's sign for "unknown"
                places.append(quote(paper, passage, match.start(), match.end()))
    return places


def _how_often(places: list[Evidence]) -> str:
    count = len({(place.passage, place.start) for place in places})
    return f" in {count} places" if count > 1 else ""
