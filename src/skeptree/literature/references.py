"""Looks up a reference list. Found, found with other details, not found and unavailable stay apart."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from skeptree.literature import arxiv, crossref, openalex
from skeptree.literature.client import Client, Unavailable
from skeptree.literature.entry import Entry
from skeptree.literature.record import Record, words
from skeptree.result import Work

_DISTINCTIVE_TITLE = 6  # words; shorter titles are shared by unrelated works


@dataclass(frozen=True)
class Lookup:
    result: Literal["found", "differs", "not found", "unavailable"]
    detail: str = ""
    retracted: bool = False
    work: Work | None = None
    certain: bool = False  # the difference cannot be put down to a reprint or a namesake


async def look_up_references(client: Client, texts: Sequence[str]) -> list[Lookup]:
    entries = [Entry(text) for text in texts]
    ids = sorted({entry.arxiv_id for entry in entries if entry.arxiv_id})
    preprints = asyncio.ensure_future(arxiv.by_ids(client, ids))
    return list(await asyncio.gather(*(_look_up(client, entry, preprints) for entry in entries)))


async def _look_up(client: Client, entry: Entry, preprints: Awaitable[dict[str, Record]]) -> Lookup:
    outages: list[str] = []
    near: Lookup | None = None
    for identifier, source in _sources(client, entry, preprints):
        try:
            records = await source()
        except Unavailable as outage:
            outages.append(str(outage))
            continue
        if identifier and records:
            return _identified(entry, records[0], identifier)
        results = [result for record in records if (result := _searched(entry, record))]
        if found := next((result for result in results if result.result == "found"), None):
            return found
        near = near or next(iter(results), None)
    if outages:  # the service that failed may hold the exact record
        return Lookup("unavailable", "; ".join(dict.fromkeys(outages)) + ".")
    return near or Lookup(
        "not found",
        "No matching record was returned. Books, talks, software and recent work often have none.",
    )


def _sources(
    client: Client, entry: Entry, preprints: Awaitable[dict[str, Record]]
) -> Iterator[tuple[str, Callable[[], Awaitable[list[Record]]]]]:
    """Identifiers first: they are exact, and cheaper than searches."""

    async def preprint() -> list[Record]:
        record = (await preprints).get(entry.arxiv_id or "")
        return [record] if record else []

    if entry.arxiv_id:
        yield "arXiv number", preprint
    if doi := entry.doi:
        yield "DOI", lambda: crossref.by_doi(client, doi)
        yield "DOI", lambda: openalex.by_doi(client, doi)
    yield "", lambda: crossref.by_citation(client, entry.text)
    if title := entry.title:
        yield "", lambda: openalex.by_title(client, title)
        yield "", lambda: arxiv.by_title(client, title)


def _identified(entry: Entry, record: Record, identifier: str) -> Lookup:
    has_title, has_author = entry.has_title(record), entry.has_author(record)
    if not has_title and not has_author:
        if not entry.title or not record.work.title:
            return _result(record)  # nothing to compare
        problem = f"the {identifier} in this entry belongs to {_described(record.work)}"
        return replace(_result(record, problem, certain=True), retracted=False)
    if not has_author and record.work.authors:
        return _result(record, f"the authors are {_authors(record.work)}")
    if not entry.has_year(record):
        return _result(record, f"the work with this {identifier} is dated {record.work.year}", certain=True)
    if not has_title and entry.title and not entry.has_locator(record):
        return _result(record, f"the title is “{record.work.title}”")  # preprints are often renamed
    return _result(record)


def _searched(entry: Entry, record: Record) -> Lookup | None:
    has_author, has_year = entry.has_author(record), entry.has_year(record)
    if has_author and has_year and entry.has_locator(record):
        return _result(record)
    distinctive = len(words(record.work.title)) >= _DISTINCTIVE_TITLE
    if not entry.has_title(record) or not (distinctive or entry.has_whole_title(record)):
        return None
    if has_author:
        return _result(record, "" if has_year else f"the work of this title is dated {record.work.year}")
    if distinctive and entry.has_whole_title(record):
        if not record.work.authors:
            return _result(record) if has_year else None
        problem = f"the work of this title is by {_authors(record.work)}"
        return replace(_result(record, problem, certain=has_year), retracted=False)
    return None


def _result(record: Record, problem: str = "", certain: bool = False) -> Lookup:
    detail = f"In {record.service}, {problem}." if problem else f"Found in {record.service}."
    work = record.work.model_copy(update={"abstract": ""})
    return Lookup("differs" if problem else "found", detail, record.retracted, work, certain)


def _authors(work: Work) -> str:
    return ", ".join(work.authors[:3]) + (" and others" if len(work.authors) > 3 else "")


def _described(work: Work) -> str:
    return f"“{work.title}”" + (f" by {_authors(work)}" if work.authors else "")
