"""arXiv: preprints by identifier or title."""

import re
from xml.etree import ElementTree

from skeptree.literature.client import Client
from skeptree.literature.record import Record, clean, search_terms
from skeptree.result import Work

_NAMESPACES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "search": "http://a9.com/-/spec/opensearch/1.1/",
}
_IDS_AT_ONCE = 50
_WITHDRAWN = re.compile(
    r"\b(?:paper|article|submission|manuscript) (?:has been|is) withdrawn|^withdrawn", re.I
)


async def by_ids(client: Client, ids: list[str]) -> dict[str, Record]:
    """Many to a request, since arXiv allows one in three seconds."""
    found: dict[str, Record] = {}
    for first in range(0, len(ids), _IDS_AT_ONCE):
        batch = ids[first : first + _IDS_AT_ONCE]
        query: dict[str, str | int] = {"id_list": ",".join(batch), "max_results": len(batch)}
        found |= await client.search(client.services.arxiv, "/api/query", query, _parse)
    return found


async def by_title(client: Client, title: str) -> list[Record]:
    query: dict[str, str | int] = {"search_query": f'ti:"{search_terms(title)}"', "max_results": 5}
    return list((await client.search(client.services.arxiv, "/api/query", query, _parse)).values())


def _parse(body: str) -> dict[str, Record]:
    feed = ElementTree.fromstring(body)
    entries = feed.findall("entry", _NAMESPACES)
    if int(_text(feed, "search:totalResults")) and not entries:
        raise ValueError("a falsely empty page")
    # An error arrives as an entry whose address has no "/abs/", and so fails to parse.
    return {re.sub(r"v\d+$", "", _text(entry, "id").split("/abs/")[1]): _record(entry) for entry in entries}


def _record(entry: ElementTree.Element) -> Record:
    work = Work(
        title=_text(entry, "title"),
        authors=[_text(author, "name") for author in entry.findall("author", _NAMESPACES)],
        year=int(_text(entry, "published")[:4]),
        url=_text(entry, "id").replace("http://", "https://"),
    )
    return Record("arXiv", work, bool(_WITHDRAWN.search(_text(entry, "arxiv:comment"))), preprint=True)


def _text(element: ElementTree.Element, path: str) -> str:
    return clean(element.findtext(path, "", _NAMESPACES))
