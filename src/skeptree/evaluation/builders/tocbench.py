"""Builds a data set like ToC-Bench: limitations that reviewers and later papers name, and the authors do not."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skeptree.errors import CapReached, InputError, StepFailed
from skeptree.evaluation.asking import journalled
from skeptree.evaluation.builders import scholar
from skeptree.evaluation.builders.folders import paper_folders, read_folder
from skeptree.evaluation.builders.limitations import unstated_limitations
from skeptree.evaluation.builders.openreview import OpenReview
from skeptree.evaluation.builders.scholar import Search, Work
from skeptree.evaluation.builders.stated import stated_limitations
from skeptree.evaluation.builders.submission import Built, Submission, record_labeller, sections_of
from skeptree.evaluation.data.files import read_json, write_json
from skeptree.evaluation.data.tocbench import MARKER, Section, StoredPaper, paper_folder, records
from skeptree.literature import Client
from skeptree.llm import Model
from skeptree.paper import Paper
from skeptree.readers import read_paper
from skeptree.runs import Listener, Note, ignore
from skeptree.settings import Settings

_ENOUGH_POINTS, _ENOUGH_CONTEXTS = 3, 2
_FAILURES_IN_A_ROW = 5  # then a service is taken to be down, and the search stops
_ARXIV_ID = re.compile(r"\d{4}\.\d{4,5}|[a-z-]+(\.[A-Z]{2})?/\d{7}")


async def build(
    output: Path,
    arxiv_ids: Sequence[str],
    files: Path | None,
    search: Search,
    count: int,
    settings: Settings,
    emit: Listener = ignore,
) -> Built:
    """From the papers named, or else from a search until the data set has `count`."""
    if bad := [one for one in arxiv_ids if not _ARXIV_ID.fullmatch(one)]:
        raise InputError(f"{bad[0]} is not an arXiv id such as 2003.03123.")
    folders = paper_folders(files) if files else []
    async with journalled(settings, output / "work", emit) as models, Client() as client:
        builder = _Builder(output, models.raiser, client, emit)
        for folder in folders:
            await builder.from_files(folder)
        for arxiv_id in arxiv_ids:
            with builder.attempt(arxiv_id):
                await builder.from_services(await scholar.on_arxiv(client, arxiv_id))
        if not folders and not arxiv_ids:
            with builder.attempt("The search"):
                await builder.from_search(search, count)
    return builder.built


def fetch_papers(dataset: Path, emit: Listener = ignore) -> Built:
    """Gets from arXiv the papers that `limitations.json` names and the folder lacks."""
    built = Built()
    for paper_id in dict.fromkeys(paper for paper, _ in records(dataset / MARKER)):
        path = paper_folder(dataset, paper_id) / "paper.json"
        arxiv_id = paper_id.removeprefix("arxiv:")
        if not path.exists():
            try:
                write_json(
                    path, _stored(paper_id, _from_arxiv(arxiv_id), Work(arxiv_id=arxiv_id)).model_dump()
                )
            except InputError as error:
                built.gaps.append(f"{paper_id}: {error}")
            else:
                built.added.append(paper_id)
                emit(Note(f"Fetched {paper_id}."))
    return built


@dataclass
class _Builder:
    output: Path
    model: Model
    client: Client
    emit: Listener
    built: Built = field(default_factory=Built)
    reviews: OpenReview | None = None

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        try:
            yield
        except CapReached:
            raise
        except (StepFailed, InputError) as error:
            self.built.gaps.append(f"{name}: {error}")

    async def from_search(self, search: Search, count: int) -> None:
        failures = 0
        async for work in scholar.discover(self.client, search):
            if len(self._labelled()) >= count or failures >= _FAILURES_IN_A_ROW:
                return
            before = len(self.built.gaps)
            with self.attempt(str(work.arxiv_id)):
                await self.from_services(work)
            failures = failures + 1 if len(self.built.gaps) > before else 0

    async def from_files(self, folder: Path) -> None:
        if not self._settled(folder.name):
            with self.attempt(folder.name):
                forum, paper = await read_folder(folder, self.model)
                await self._add(_stored(folder.name, paper, Work(venue=forum.venue)), forum, [])

    async def from_services(self, work: Work) -> None:
        arxiv_id = str(work.arxiv_id)
        paper_id = f"arxiv:{arxiv_id}"
        if self._settled(paper_id):
            return
        self.reviews = self.reviews or OpenReview()
        forum = await asyncio.to_thread(self.reviews.titled, work.title)
        citers = await scholar.citers(self.client, arxiv_id)
        points = sum(len(review.weakness_points) for review in forum.reviews) if forum else 0
        if points < _ENOUGH_POINTS and sum(len(one.critique_contexts) for one in citers) < _ENOUGH_CONTEXTS:
            self._settle(paper_id, "too little criticism")
            return
        await self._add(
            _stored(paper_id, await asyncio.to_thread(_from_arxiv, arxiv_id), work), forum, citers
        )

    async def _add(self, paper: StoredPaper, forum: Submission | None, citers: Sequence[Work]) -> None:
        stated = stated_limitations(paper.sections)
        admissions = [one["text"] for one in stated["limitations"]]
        found = await unstated_limitations(self.model, paper, forum, citers, admissions)
        files = {
            "paper": paper.model_dump(),
            "stated_limitations": stated,
            "citing_papers": [one.model_dump(exclude={"critique_contexts"}) for one in citers],
            "critique_contexts": [one.model_dump() for one in citers if one.critique_contexts],
        }
        for name, content in (files | {"openreview": _forum(forum)} if forum else files).items():
            write_json(paper_folder(self.output, paper.id) / f"{name}.json", content)
        record_labeller(self.output, self.model.facts.name)
        marker, new = self.output / MARKER, [record.model_dump() for record in found]
        earlier: Any = read_json(marker, object) if marker.exists() else []
        write_json(marker, earlier | {paper.id: new} if isinstance(earlier, dict) else earlier + new)
        self.built.added += [paper.id] if found else []
        self._settle(paper.id, f"{len(found)} unstated limitations")

    def _labelled(self) -> set[str]:
        marker = self.output / MARKER
        return {paper for paper, _ in records(marker)} if marker.exists() else set()

    def _settled(self, paper_id: str) -> bool:
        return (paper_folder(self.output, paper_id) / "status.json").exists() or paper_id in self._labelled()

    def _settle(self, paper_id: str, status: str) -> None:
        write_json(paper_folder(self.output, paper_id) / "status.json", {"status": status})
        self.emit(Note(f"{paper_id}: {status}."))


def _from_arxiv(arxiv_id: str) -> Paper:
    if not _ARXIV_ID.fullmatch(arxiv_id):  # the reader would take anything else for a file of this machine
        raise InputError(f"{arxiv_id} is not an arXiv id.")
    return read_paper(f"arXiv:{arxiv_id}")


def _stored(paper_id: str, paper: Paper, work: Work) -> StoredPaper:
    sections = [
        Section(title=title, text=text, order=order)
        for order, (title, _, text) in enumerate(sections_of(paper))
        if title or text.strip() != paper.abstract
    ]
    return StoredPaper(
        id=paper_id,
        title=work.title or paper.title,
        abstract=paper.abstract or work.abstract,
        sections=sections,
        full_text="\n\n".join(section.text for section in sections),
        **work.model_dump(include={"year", "venue", "arxiv_id", "doi"}),
    )


def _forum(forum: Submission) -> dict[str, Any]:
    names = ("Rating", "Confidence", "Summary", "Strengths", "Weaknesses", "Questions")
    reviews = [
        {
            "reviewer": review.reviewer,
            **{name.lower(): review.fields.get(name) for name in names},
            "weakness_points": review.weakness_points,
            "author_replies": review.author_replies,
        }
        for review in forum.reviews
    ]
    about = {
        "forum_id": forum.id,
        "venue_id": forum.venue,
        "paper_title": forum.title,
        "decision": forum.decision,
    }
    return about | {"reviews": reviews}
