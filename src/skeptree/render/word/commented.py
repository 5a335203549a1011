"""The author's Word file with a comment at each quote. Its text, changes and own comments are kept."""

import io
from datetime import datetime

import docx
from docx.comments import Comments
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement, parse_xml

from skeptree.paper import Paper
from skeptree.render.comments import Comment, author, comments
from skeptree.render.escape import one_line, printable
from skeptree.render.word.story import Element, Place, Story
from skeptree.result import Evidence, Marks, Review

_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)


def commented_docx(source: bytes, review: Review, marks: Marks) -> bytes:
    document = docx.Document(io.BytesIO(source))
    body = Story(document.element.body)
    related = document.part.rels.values()
    notes = [
        Story(parse_xml(relation.target_part.blob)) for relation in related if relation.reltype in _NOTES
    ]
    places = []
    for comment in comments(review, marks):
        place = (comment.quote and _find(comment.quote, review.paper, body, notes)) or _first_word(body)
        places.append((_write(document.comments, comment, review, with_quote=not place.exact), place))
    _anchor(body, places)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _find(quote: Evidence, paper: Paper, body: Story, notes: list[Story]) -> Place | None:
    found = [(*match, story) for story in (body, *notes) if (match := story.find(quote, paper))]
    if not found:
        return None
    _, place, story = max(found, key=lambda match: match[0])
    # LibreOffice cannot open a file with a comment inside a footnote, so it goes on the note's mark.
    return place if story is body else body.mark_of(story.characters[place.first])


def _first_word(body: Story) -> Place:
    opening = "".join(character.value for character in body.characters[:20])
    return Place(0, max(0, len(opening.split(" ")[0]) - 1), exact=False)


def _write(existing: Comments, comment: Comment, review: Review, *, with_quote: bool) -> int:
    written = existing.add_comment(author=one_line(author(review)), initials="SK")
    written._comment_elm.date = datetime.fromisoformat(review.run.created)
    written.paragraphs[0].add_run(one_line(comment.heading)).bold = True
    for label, text in comment.lines(with_quote=with_quote):
        paragraph = written.add_paragraph()
        if label:
            paragraph.add_run(f"{one_line(label)}: ").bold = True
        paragraph.add_run(printable(text))
    return written.comment_id


def _anchor(story: Story, places: list[tuple[int, Place]]) -> None:
    edges = [(place.first, False, number) for number, place in places]
    edges += [(place.last, True, number) for number, place in places]
    for position, is_end, number in sorted(edges, reverse=True):
        edge = _element("w:commentRangeEnd" if is_end else "w:commentRangeStart", number)
        story.insert(position, is_end, edge)
        if is_end:
            reference = OxmlElement("w:r")
            reference.append(_element("w:commentReference", number))
            edge.addnext(reference)


def _element(tag: str, number: int) -> Element:
    return OxmlElement(tag, {qn("w:id"): str(number)})
