"""Semantic Scholar: a search that returns abstracts."""

import json
from collections.abc import AsyncIterator
from datetime import date
from typing import Any

from skeptree.literature.client import Client
from skeptree.literature.record import Record, clean, search_terms
from skeptree.result import Work

_PAGE = 25


async def pages(client: Client, query: str, until: date | None) -> AsyncIterator[list[Record]]:
    params: dict[str, str | int] = {
        "query": search_terms(query),
        "limit": _PAGE,
        "fields": "title,authors,year,abstract,url",
    }
    if until:
        params["publicationDateOrYear"] = f":{until}"
    service = client.services.semantic_scholar
    offset: int | None = 0
    while offset is not None:
        records, offset = await client.search(
            service, "/graph/v1/paper/search", params | {"offset": offset}, _parse
        )
        yield records


def _parse(body: str) -> tuple[list[Record], int | None]:
    reply = json.loads(body)
    items = reply["data"] if int(reply["total"]) else []  # an empty result has no "data"
    return [_record(item) for item in items], reply.get("next")


def _record(item: dict[str, Any]) -> Record:
    work = Work(
        title=clean(item["title"]),
        authors=[clean(author.get("name")) for author in item.get("authors") or []],
        year=item.get("year"),
        url=item.get("url") or f"https://www.semanticscholar.org/paper/{item['paperId']}",
        abstract=clean(item.get("abstract")),
    )
    return Record("Semantic Scholar", work)
