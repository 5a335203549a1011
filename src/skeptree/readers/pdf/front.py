"""Finds the title, the abstract and the rest of a paper's front matter."""

import re

from skeptree.readers.pdf import vocabulary as words
from skeptree.readers.pdf.headings import is_standard, section_name
from skeptree.readers.pdf.lines import make_line
from skeptree.readers.pdf.model import Body, same_size
from skeptree.readers.pdf.paragraphs import Part

_RUN_IN = re.compile(rf"({words.ABSTRACT.pattern})\s*(?P<stop>[.:—–：-]*)\s*", re.I)
_NO_TITLE = re.compile(
    r"(?i)(original |research |review )+(article|paper)s?$|(journal|proceedings|transactions) o[fn] |arxiv:"
    r"|running head|under review|published as|preprint\b.{0,25}$|.*(\S@\S|https?:)"
)
_FRONT_PAGES = 3


def mark_title(parts: list[Part], body: Body, stated: str) -> None:
    text = [part for part in parts if part.kind == "paragraph"]
    opening = [part for part in text[:60] if part.page is text[0].page]
    candidates = [p for p in opening if len(p.lines) <= 6 and len(words.letters(p.text)) >= 4]
    candidates = [p for p in candidates if not _NO_TITLE.match(p.text) and not _is_section(p)]
    if not candidates:
        return

    def prominence(part: Part) -> float:
        first, spelled = part.lines[0], words.letters(part.text)
        confirmed = len(spelled) > 15 and words.letters(stated).startswith(spelled)
        brief = len(part.text) < 22 and len(part.text.split()) < 3 and part.text.isascii()
        low = first.base > 0.6 * part.page.height or re.match(r"\d\.? ", part.text)
        return part.size * (1 + 0.1 * first.font.bold) * (1 + confirmed) * (0.65 if brief or low else 1)

    title = max(candidates, key=prominence)
    if prominence(title) < 1.05 * body.size:
        title = candidates[0]
        if len(title.lines) > 2 or title.text.endswith("."):
            return
    title.kind = "title"
    index = parts.index(title)
    while index and _same_title(parts[index - 1], title):
        index -= 1
        title.lines[:0] = parts.pop(index).lines
    while index + 1 < len(parts) and _same_title(title, parts[index + 1]):
        title.lines += parts.pop(index + 1).lines


def _is_section(part: Part) -> bool:
    name = section_name(part.text)
    return is_standard(name) or words.ABSTRACT.fullmatch(name) is not None


def _same_title(upper: Part, lower: Part) -> bool:
    a, b = upper.lines[-1], lower.lines[0]
    alike = same_size(a, b) and a.font == b.font and a.page is b.page and len(upper.lines + lower.lines) <= 6
    plain = {upper.kind, lower.kind} == {"title", "paragraph"} and not (
        _is_section(upper) or _is_section(lower)
    )
    return alike and plain and 0 < b.base - a.base < (2.5 if a.font.bold else 1.7) * a.size


def mark_front(parts: list[Part], body: Body) -> None:
    """Runs after headings are marked, and takes back those that are authors' names or parts of the abstract."""
    early = [p for p in parts if p.page.number < parts[0].page.number + _FRONT_PAGES and p.kind != "float"]
    opens = next((i for i, part in enumerate(early) if _opens_body(part)), None)
    start = _labelled_abstract(early[:opens])
    if start is None:
        start = _unlabelled_abstract(early[:opens], body, sure=opens is not None)
    if start is None:
        _as_front(_byline(early, body))
        return
    _as_front(early[:start])
    end = start + _take_abstract(early[start:])
    _take_keywords(early[end:])
    title = next((words.letters(part.text) for part in early if part.kind == "title"), None)
    for part in parts[:80]:  # APA style prints the title again above the text
        if part.kind == "heading" and words.letters(part.text) == title:
            part.kind = "front"


def _labelled_abstract(parts: list[Part]) -> int | None:
    return next(
        (index + (part.kind == "label") for index, part in enumerate(parts) if _take_label(part)), None
    )


def _unlabelled_abstract(parts: list[Part], body: Body, sure: bool) -> int | None:
    """The first page's first long paragraph, if an introduction follows or its type sets it apart."""
    for index, part in enumerate(parts):
        if part.page is parts[0].page and _is_prose(part, body):
            headed = index > 0 and parts[index - 1].kind == "heading"
            return index if sure or (not headed and _is_set_apart(part, body)) else None
    return None


def _byline(parts: list[Part], body: Body) -> list[Part]:
    """All that comes before the text of a paper with no abstract."""
    title = next((index for index, part in enumerate(parts) if part.kind == "title"), None)
    if title is None:
        return []
    for index, part in enumerate(parts[title + 1 :], title + 1):
        if part.page is not parts[title].page or (
            part.kind == "heading" and (_opens_body(part) or _is_section(part))
        ):
            return parts[:index]
        if part.kind == "paragraph" and (
            _is_prose(part, body) or (body.fits(part.lines[0]) and part.text.endswith("."))
        ):
            return parts[: index - (parts[index - 1].kind == "heading")]
    return parts[:title]


def _opens_body(part: Part) -> bool:
    name = section_name(part.text)
    return part.kind == "heading" and bool(
        words.INTRODUCTION.match(name) or re.match(r"(1\.?|I\.) ", part.text)
    )


def _is_prose(part: Part, body: Body) -> bool:
    tokens = part.text.split()
    lower = sum(token[0].islower() for token in tokens) > 0.6 * len(tokens)
    wide = part.lines[0].width > 0.3 * part.page.width
    return part.kind == "paragraph" and len(tokens) >= 35 and lower and wide and part.size > 0.75 * body.size


def _is_set_apart(part: Part, body: Body) -> bool:
    line = part.lines[len(part.lines) // 2]
    return not body.fits(line) or line.font != body.font or line.x0 > line.lane.x0 + line.size


def _as_front(parts: list[Part]) -> None:
    title = next((index for index, part in enumerate(parts) if part.kind == "title"), 0)
    for index, part in enumerate(parts):
        if part.kind not in ("title", "label") and (part.kind != "footnote" or index < title):
            part.kind = "front"


def _take_label(part: Part) -> bool:
    """Whether the part is the word "Abstract" or begins with it. The word itself is taken out."""
    if part.kind not in ("paragraph", "heading"):
        return False
    if words.ABSTRACT.fullmatch(words.letters(part.text)) or words.ABSTRACT.fullmatch(part.text):
        part.kind = "label"
        return True
    first = part.lines[0]
    match = _RUN_IN.match(first.text)
    styled = first.words[0].font != part.lines[-1].font or first.text[:6].isupper()
    if not match or not (match["stop"] or styled) or first.text[0].islower() or len(part.text) < 80:
        return False
    rest, wanted = list(first.words), len(match[0].replace(" ", ""))
    while rest and wanted >= len(rest[0].text):
        wanted -= len(rest.pop(0).text)
    if rest:
        rest[0].text = rest[0].text[wanted:]
    part.lines[:1] = [make_line(rest, first.page, first.order, first.lane)] if rest else []
    return True


def _take_abstract(parts: list[Part]) -> int:
    """Marks the abstract at the start of `parts`, and returns how many parts it covers."""
    structured = bool(parts) and parts[0].kind == "heading" and not _opens_body(parts[0])
    last: Part | None = None
    for index, part in enumerate(parts):
        if part.kind == "footnote":
            continue
        if part.kind == "heading":
            if not structured or part.size > parts[0].size + 0.3 or (index and _opens_body(part)):
                return index
        elif words.KEYWORDS.match(part.text):
            return index
        elif last and part.size < last.size - 0.5 and (structured or not words.ends_sentence(last.text)):
            part.kind = "front"
            continue
        elif last and not structured and not _continues(last, part):
            return index
        else:
            last = part
        part.kind = "abstract"
    return len(parts)


def _continues(last: Part, part: Part) -> bool:
    a, b = last.lines[-1], part.lines[0]
    if abs(last.size - part.size) > 0.3 or _RUN_IN.match(part.text):
        return False
    if not words.ends_sentence(a.text):
        return True
    same_measure = abs(max(x.x1 for x in last.lines) - max(x.x1 for x in part.lines)) < 2 * a.size
    return (
        a.lane is b.lane
        and b.base - a.base < 3 * a.size
        and (same_measure or len(last.lines) == 1 or (len(part.lines) == 1 and words.ends_sentence(b.text)))
    )


def _take_keywords(parts: list[Part]) -> None:
    for index, part in enumerate(parts[:8]):
        if words.KEYWORDS.match(part.text) and part.kind in ("heading", "paragraph"):
            _as_front(parts[index : index + 1 + (part.kind == "heading")])
