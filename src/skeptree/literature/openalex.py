"""OpenAlex: works by DOI, and a search that returns abstracts."""

import json
from collections.abc import AsyncIterator
from datetime import date
from itertools import count
from typing import Any
from urllib.parse import quote

from skeptree.literature.client import Client
from skeptree.literature.record import Record, clean, search_terms
from skeptree.result import Work

_FIELDS = "id,doi,title,publication_year,authorships,abstract_inverted_index,is_retracted,type"
_PAGE = 25


async def by_doi(client: Client, doi: str) -> list[Record]:
    def parse(body: str) -> list[Record]:
        return [_record(json.loads(body))]

    path = f"/works/doi:{quote(doi, safe='')}"
    return await client.get(client.services.openalex, path, {"select": _FIELDS}, parse) or []


async def by_title(client: Client, title: str) -> list[Record]:
    return await anext(pages(client, title, None))


async def pages(client: Client, query: str, until: date | None) -> AsyncIterator[list[Record]]:
    params: dict[str, str | int] = {"search": search_terms(query), "per_page": _PAGE, "select": _FIELDS}
    if until:
        params["filter"] = f"to_publication_date:{until}"
    seen = 0
    for page in count(1):
        records, total = await client.search(
            client.services.openalex, "/works", params | {"page": page}, _parse
        )
        yield records
        seen += len(records)
        if not records or seen >= total:
            return


def _parse(body: str) -> tuple[list[Record], int]:
    reply = json.loads(body)
    return [_record(item) for item in reply["results"]], int(reply["meta"]["count"])


def _record(item: dict[str, Any]) -> Record:
    index = item.get("abstract_inverted_index") or {}
    placed = sorted((place, word) for word, places in index.items() for place in places)
    work = Work(
        title=clean(item["title"]),
        authors=[clean(a["author"].get("display_name")) for a in item.get("authorships") or []],
        year=item.get("publication_year"),
        url=item.get("doi") or item["id"],
        abstract=clean(" ".join(word for _, word in placed)),
    )
    return Record("OpenAlex", work, bool(item.get("is_retracted")), preprint=item.get("type") == "preprint")
