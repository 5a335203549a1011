"""The author's Word file with a comment at each quote. Its text, changes and own comments are kept."""

import io
from collections import defaultdict
from datetime import datetime

import docx
from docx.comments import Comments
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement, parse_xml

from skeptree.paper import Paper
from skeptree.render.comments import Comment, author, comments
from skeptree.render.escape import one_line, printable
from skeptree.render.word.story import Element, Place, Story
from skeptree.review import Marks, Review

_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)


def commented_docx(source: bytes, review: Review, marks: Marks) -> bytes:
    document = docx.Document(io.BytesIO(source))
    parts = [rel.target_part for rel in document.part.rels.values() if rel.reltype in _NOTES]
    notes = {part: parse_xml(part.blob) for part in parts}
    stories = [Story(root) for root in (document.element.body, *notes.values())]
    anchors: dict[Story, list[tuple[int, Place]]] = defaultdict(list)
    for comment in comments(review, marks):
        story, place = _find(comment, stories, review.paper)
        anchors[story].append((_write(document.comments, comment, review, with_quote=not place.exact), place))
    for story, places in anchors.items():
        _anchor(story, places)
    for part, root in notes.items():
        part._blob = serialize_part_xml(root)  # python-docx keeps notes as bytes
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _find(comment: Comment, stories: list[Story], paper: Paper) -> tuple[Story, Place]:
    """A comment with no place of its own goes on the document's first word."""
    quote = comment.quote
    found = [(*match, story) for story in stories if quote and (match := story.find(quote, paper))]
    if found:
        _, place, story = max(found, key=lambda match: match[0])
        return story, place
    body = stories[0]
    opening = "".join(character.value for character in body.characters[:20])
    return body, Place(0, max(0, len(opening.split(" ")[0]) - 1), exact=False)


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
