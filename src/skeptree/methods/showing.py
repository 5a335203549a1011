"""The paper as a model sees it: whole, in windows, in outline or in excerpts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from skeptree.llm import estimate_tokens
from skeptree.paper import Paper, Passage, Sentence

_LOOKS_LIKE_OURS = re.compile(r"\[(s\d+)\]|<(/?paper)\b")
_LABELLED_KINDS = ("table", "caption", "footnote", "equation", "code")
_ROOM_FOR_TASK = 24_000  # tokens kept free for the task and the reply, where the context allows
_OPENING_CHARS = 2000
_LONGEST_NEIGHBOUR = 600  # characters


@dataclass(frozen=True)
class Window:
    """As much of the paper as one call can carry. Most papers are one window."""

    number: int
    text: str
    sentences: tuple[Sentence, ...]

    @property
    def ids(self) -> list[str]:
        return [sentence.id for sentence in self.sentences]


def windows_of(paper: Paper, context: int) -> list[Window]:
    room = context - min(_ROOM_FOR_TASK, int(context * 0.4))
    everything = tuple(paper.sentences.values())
    whole = _framed(paper, everything, "")
    if estimate_tokens(whole) <= room:
        return [Window(1, whole, everything)]
    reminder = _inert(paper.abstract[: room // 2])
    parts = list(packed(paper, everything, room - estimate_tokens(reminder + paper.title) - 100))
    windows = []
    for number, part in enumerate(parts, 1):
        note = f"This is part {number} of {len(parts)}. The other parts are read separately.\n"
        note += f"Abstract: {reminder}\n" if number > 1 and reminder else ""
        windows.append(Window(number, _framed(paper, part, note), part))
    return windows


def packed(paper: Paper, sentences: Sequence[Sentence], tokens: int) -> Iterator[tuple[Sentence, ...]]:
    """Runs of whole passages of at most `tokens`. Only a passage too long by itself is divided."""
    run: list[Sentence] = []
    used = 0
    for _, group in _by_passage(sentences):
        fits = estimate_tokens(_passage(group)) <= tokens
        for piece in [group] if fits else [[sentence] for sentence in group]:
            opens_section = not run or run[-1].passage.section != piece[0].passage.section
            size = estimate_tokens(shown(paper, piece) if opens_section else _passage(piece)) + 1
            if run and used + size > tokens:
                yield tuple(run)
                run, used = [], 0
            run += piece
            used += size
    if run:
        yield tuple(run)


def shown(paper: Paper, sentences: Iterable[Sentence], *, every_heading: bool = False) -> str:
    """Sentences with their ids, under their headings."""
    blocks = []
    current: int | None = None
    for passage, group in _by_passage(sentences):
        if passage.section is not None and passage.section != current:
            # Some headings have no text of their own, such as "4 Results" just before "4.1".
            first = current + 1 if every_heading and current is not None else passage.section
            blocks += [
                f"{'#' * (s.level + 1)} {_inert(s.title)}"
                for s in paper.sections[first : passage.section + 1]
            ]
            current = passage.section
        blocks.append(_passage(group))
    return "\n".join(blocks)


def outline(paper: Paper) -> str:
    """Title, abstract and headings: all that the planning of questions sees."""
    opening = paper.abstract or " ".join(p.text for p in paper.passages[:8])[:_OPENING_CHARS]
    headings = "; ".join(section.title for section in paper.sections if section.level <= 3)
    return _inert(
        f"Title: {paper.title}\nAbstract: {opening[: 2 * _OPENING_CHARS]}\nHeadings: {headings[:3000]}"
    )


def excerpts(paper: Paper, cited: Iterable[Sentence]) -> str:
    """The cited sentences with what it takes to understand them, for a role that lacks the paper."""
    order = list(paper.sentences.values())
    wanted: set[int] = set()
    for sentence in cited:
        position = int(sentence.id[1:]) - 1
        wanted.add(position)
        wanted.update(
            near
            for near in (position - 1, position + 1)
            if 0 <= near < len(order)
            and order[near].passage is sentence.passage
            and len(order[near].text) <= _LONGEST_NEIGHBOUR
        )
        if sentence.passage.kind == "table":
            wanted.update(_head_and_caption(order, position))
    return shown(paper, (order[position] for position in sorted(wanted)))


def _head_and_caption(order: list[Sentence], row: int) -> list[int]:
    first = last = row
    while first > 0 and order[first - 1].passage is order[row].passage:
        first -= 1
    while last + 1 < len(order) and order[last + 1].passage is order[row].passage:
        last += 1
    beside = [p for p in (first - 1, last + 1) if 0 <= p < len(order) and order[p].passage.kind == "caption"]
    return [first, min(first + 1, last), *beside]


def _framed(paper: Paper, sentences: Sequence[Sentence], note: str) -> str:
    return f"<paper>\n# {_inert(paper.title)}\n{note}{shown(paper, sentences, every_heading=True)}\n</paper>"


def _by_passage(sentences: Iterable[Sentence]) -> Iterator[tuple[Passage, list[Sentence]]]:
    for _, run in groupby(sentences, key=lambda sentence: sentence.passage.id):
        group = list(run)
        yield group[0].passage, group


def _passage(group: Sequence[Sentence]) -> str:
    passage = group[0].passage
    marks = [f"({passage.kind})"] if passage.kind in _LABELLED_KINDS else []
    marks += ["(unreliable)"] if passage.unreliable else []
    separator = "\n" if passage.kind == "table" else " "
    return separator.join([*marks, *(f"[{sentence.id}] {_inert(sentence.text)}" for sentence in group)])


def _inert(text: str) -> str:
    """The paper must not be able to forge an id or close its own frame."""
    return _LOOKS_LIKE_OURS.sub(lambda match: f"({match[1]})" if match[1] else f"‹{match[2]}", text)
