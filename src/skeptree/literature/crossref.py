"""Crossref: journal articles by DOI or by their citation, with Retraction Watch's notices."""

import json
import re
from typing import Any
from urllib.parse import quote

from skeptree.literature.client import Client
from skeptree.literature.record import Record, clean
from skeptree.result import Work

_RETRACTED = re.compile(r"(?:RETRACTED|WITHDRAWN)(?: ARTICLE)?\s*:\s*")
_RETRACTIONS = {"retraction", "withdrawal", "removal"}


async def by_doi(client: Client, doi: str) -> list[Record]:
    def parse(body: str) -> list[Record]:
        return [_record(json.loads(body)["message"])]

    return await client.get(client.services.crossref, f"/works/{quote(doi, safe='')}", None, parse) or []


async def by_citation(client: Client, entry: str) -> list[Record]:
    def parse(body: str) -> list[Record]:
        return [_record(item) for item in json.loads(body)["message"]["items"] if not _is_notice(item)]

    query: dict[str, str | int] = {"query.bibliographic": entry[:600], "rows": 5}
    return await client.search(client.services.crossref, "/works", query, parse)


def _is_notice(item: dict[str, Any]) -> bool:
    """A correction or retraction notice repeats the title and authors of the work it is about."""
    return any(update.get("DOI", "").lower() != item["DOI"].lower() for update in item.get("update-to", []))


def _record(item: dict[str, Any]) -> Record:
    title = clean(next(iter(item.get("title") or []), ""))
    names = ((a.get("given"), a.get("family") or a.get("name")) for a in item.get("author", []))
    updates = {update.get("type") for update in item.get("updated-by", [])}
    year, *_ = (item.get("issued", {}).get("date-parts") or [[]])[0] or [None]
    page = item.get("page", "").split("-")[0] or item.get("article-number")
    return Record(
        "Crossref",
        Work(
            title=_RETRACTED.sub("", title),
            authors=[" ".join(filter(None, name)) for name in names],
            year=year,
            url=f"https://doi.org/{item['DOI']}",
        ),
        retracted=bool(updates & _RETRACTIONS or _RETRACTED.match(title)) and "reinstatement" not in updates,
        preprint=item.get("type") == "posted-content",
        locator=(item["volume"], page) if item.get("volume") and page else (),
    )
