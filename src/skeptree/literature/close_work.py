"""Searches for work close to a paper's."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, zip_longest

from skeptree.literature import openalex, semantic_scholar
from skeptree.literature.client import Client, Unavailable
from skeptree.literature.record import Record, words
from skeptree.result import Work

_MOST_PAGES = 3


@dataclass
class CloseWork:
    works: list[Work] = field(default_factory=list)  # best first; each has an abstract
    outages: list[str] = field(default_factory=list)


async def find_close_work(
    client: Client,
    queries: Sequence[str],
    count: int,
    until: date | None = None,
    wanted: Callable[[Work], bool] = lambda _: True,
) -> CloseWork:
    """Each query and service takes its turn, so the order never depends on which answered first."""

    def usable(record: Record) -> bool:
        work = record.work
        in_time = until is None or (work.year is not None and work.year <= until.year)
        return bool(work.title and work.abstract) and in_time and not record.retracted and wanted(work)

    searches = [s.pages(client, q, until) for q in queries if words(q) for s in (semantic_scholar, openalex)]
    each = max(3, 2 * count // max(1, len(searches)))
    results = await asyncio.gather(*(_collect(pages, usable, each) for pages in searches))
    by_title: dict[str, Work] = {}
    for work in filter(None, chain.from_iterable(zip_longest(*(result.works for result in results)))):
        by_title.setdefault("".join(words(work.title)), work)
    outages = sorted({outage for result in results for outage in result.outages})
    return CloseWork(list(by_title.values())[:count], outages)


async def _collect(
    pages: AsyncIterator[list[Record]], usable: Callable[[Record], bool], count: int
) -> CloseWork:
    result = CloseWork()
    try:
        for _ in range(_MOST_PAGES):
            result.works += [record.work for record in await anext(pages, []) if usable(record)]
            if len(result.works) >= count:
                break
    except Unavailable as outage:
        result.outages.append(str(outage))
    return result
