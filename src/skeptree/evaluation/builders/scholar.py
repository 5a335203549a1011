"""Semantic Scholar: well-cited papers, and what later papers hold against them."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from skeptree.errors import StepFailed
from skeptree.literature import Client, Unavailable

VENUES = ("NeurIPS", "ICLR", "ICML", "ACL", "EMNLP", "NAACL", "CVPR", "ICCV", "ECCV")
_FIELDS = "title,abstract,year,venue,externalIds"
_CITERS = 60
_CRITICAL = re.compile(
    r"\b(however|but|although|whereas|unlike|despite|in contrast|fail\w*|cannot|can't|unable|limit\w*|lack\w*"
    r"|suffer\w*|struggl\w*|drawbacks?|shortcomings?|ignor\w*|overlook\w*|neglect\w*|does not|do not|only)\b",
    re.IGNORECASE,
)


class Work(BaseModel):
    """Also a record of ToC-Bench's `critique_contexts.json`."""

    paperId: str | None = None
    title: str = ""
    abstract: str | None = None
    year: int | None = None
    venue: str | None = None
    arxiv_id: str | None = None
    doi: str | None = None
    critique_contexts: list[str] = []
    all_contexts: list[str] = []


@dataclass(frozen=True)
class Search:
    venues: Sequence[str] = VENUES
    years: str = "2020-2024"
    citations: int = 100


async def discover(client: Client, search: Search) -> AsyncIterator[Work]:
    """The matching papers that are on arXiv, a page at a time."""
    query: dict[str, str | int] = {
        "fields": _FIELDS,
        "venue": ",".join(search.venues),
        "year": search.years,
        "minCitationCount": search.citations,
    }
    while True:
        page = await _get(client, "/paper/search/bulk", query)
        for work in map(_work, page.get("data") or []):
            if work.arxiv_id:
                yield work
        if not page.get("token"):
            return
        query = query | {"token": page["token"]}


async def on_arxiv(client: Client, arxiv_id: str) -> Work:
    record = await _get(client, f"/paper/ARXIV:{arxiv_id}", {"fields": _FIELDS})
    return _work(record).model_copy(update={"arxiv_id": arxiv_id})


async def citers(client: Client, arxiv_id: str) -> list[Work]:
    query: dict[str, str | int] = {"fields": f"contexts,{_FIELDS}", "limit": _CITERS}
    works = []
    for citation in (await _get(client, f"/paper/ARXIV:{arxiv_id}/citations", query)).get("data") or []:
        work = _work(citation.get("citingPaper") or {})
        work.all_contexts = citation.get("contexts") or []
        work.critique_contexts = [context for context in work.all_contexts if _CRITICAL.search(context)]
        works.append(work)
    return works


async def _get(client: Client, path: str, query: dict[str, str | int]) -> dict[str, Any]:
    service = client.services.semantic_scholar
    try:
        reply = await client.get(service, f"/graph/v1{path}", query, lambda text: dict(json.loads(text)))
    except Unavailable as error:
        raise StepFailed(str(error)) from None
    if reply is None:
        raise StepFailed(f"Semantic Scholar has nothing at {path}.")
    return reply


def _work(record: dict[str, Any]) -> Work:
    ids = record.get("externalIds") or {}
    known = {name: value for name, value in record.items() if value is not None}
    return Work.model_validate(known | {"arxiv_id": ids.get("ArXiv"), "doi": ids.get("DOI")})
