"""The four scholarly services on loopback, answering in the shapes that their manuals describe."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from skeptree.literature import Service, Services

NAMES = {
    "crossref": "Crossref",
    "arxiv": "arXiv",
    "openalex": "OpenAlex",
    "semantic_scholar": "Semantic Scholar",
}


@dataclass
class Item:
    title: str
    author: str = "Anonymous"
    year: int = 2020
    doi: str = "10.5555/none"
    arxiv: str = "2001.00001"
    abstract: str = ""
    retracted: bool = False
    extra: dict = field(default_factory=dict)


@dataclass
class Seen:
    service: str
    path: str
    query: dict
    headers: dict
    time: float


class Scholarly:
    """`holdings[service]` is what it knows; `faults[service]` are replies to give first."""

    def __init__(self):
        self.holdings = {name: [] for name in NAMES}
        self.faults = {name: [] for name in NAMES}
        self.seen = []
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = owner.answer(self.path, dict(self.headers))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def address(self, name):
        return f"http://127.0.0.1:{self.server.server_port}/{name}"

    def services(self, interval=0):
        return Services(**{key: Service(name, self.address(key), interval) for key, name in NAMES.items()})

    def requests(self, service):
        return [seen for seen in self.seen if seen.service == service]

    def answer(self, target, headers):
        url = urlsplit(target)
        _, service, path = unquote(url.path).split("/", 2)
        query = dict(parse_qsl(url.query))
        self.seen.append(Seen(service, path, query, headers, time.time()))
        if self.faults[service]:
            return self.faults[service].pop(0)
        body = getattr(self, service)(path, query, self.holdings[service])
        return (404, {}, "Resource not found.") if body is None else (200, {}, body)

    def crossref(self, path, query, items):
        def work(item):
            notices = [{"DOI": "10.5555/notice", "type": "retraction"}] if item.retracted else []
            return {
                "DOI": item.doi,
                "title": [item.title],
                "author": [{"family": item.author}],
                "issued": {"date-parts": [[item.year, 1]]},
                "updated-by": notices,
            } | item.extra

        if path == "works":  # it ranks everything, however poor the match
            return {"status": "ok", "message": {"items": [work(i) for i in items[: int(query["rows"])]]}}
        return next(({"status": "ok", "message": work(i)} for i in items if path == f"works/{i.doi}"), None)

    def arxiv(self, path, query, items):
        assert path == "api/query"
        ids = query.get("id_list", "").split(",")
        hits = [i for i in items if i.arxiv in ids or _matches(query.get("search_query", "")[3:], i)]
        return feed(hits[: int(query.get("max_results", 10))], len(hits))

    def openalex(self, path, query, items):
        def work(item):
            index = {}
            for place, word in enumerate(item.abstract.split()):
                index.setdefault(word, []).append(place)
            return {
                "id": "https://openalex.org/W1",
                "doi": f"https://doi.org/{item.doi}",
                "title": item.title,
                "publication_year": item.year,
                "authorships": [{"author": {"display_name": item.author}}],
                "abstract_inverted_index": dict(sorted(index.items())) or None,
                "is_retracted": item.retracted,
            }

        if path != "works":
            return next((work(i) for i in items if path == f"works/doi:{i.doi}"), None)
        hits, size = [i for i in items if _matches(query["search"], i)], int(query["per_page"])
        assert size <= 100
        first = (int(query["page"]) - 1) * size
        return {"meta": {"count": len(hits)}, "results": [work(i) for i in hits[first : first + size]]}

    def semantic_scholar(self, path, query, items):
        assert path == "graph/v1/paper/search"
        hits = [i for i in items if "-" not in query["query"] and _matches(query["query"], i)]
        first, last = int(query["offset"]), int(query["offset"]) + int(query["limit"])
        data = [
            {"paperId": "a1", "title": i.title, "year": i.year, "abstract": i.abstract or None, "authors": []}
            for i in hits[first:last]
        ]
        more = {"next": last} if last < len(hits) else {}
        return {"total": len(hits), "offset": first} | more | ({"data": data} if hits else {})


def feed(items, total):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{i.arxiv}v2</id><published>{i.year}-01-01T00:00:00Z</published>"
        f"<title>{escape(i.title).replace(' ', chr(10) + '  ', 1)}</title>"
        f"<author><name>{i.author}</name></author>"
        f"<arxiv:comment>{'This paper is withdrawn' if i.retracted else '9 pages'}</arxiv:comment></entry>"
        for i in items
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{entries}</feed>"
    )


def _matches(query, item):
    terms = re.findall(r"\w+", query.lower())
    return bool(terms) and all(term in f"{item.title} {item.abstract}".lower() for term in terms)
