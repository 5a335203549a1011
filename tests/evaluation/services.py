"""OpenReview (both versions), Semantic Scholar and arXiv on loopback, in the shapes that their docs give."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

NEW, OLD = "Conf.cc/2024/Conference", "Conf.cc/2021/Conference"
PAGE = 3  # smaller than the real services', so that paging is needed
WEAKNESSES = [
    "- Only one farm was sampled, so little can be said of others.\n- Night pictures would surely be much harder.",
    "1. Only one farm appears in the whole of the evaluation.\n2. Code is absent from the supplementary files.",
]


def forum(version, name, title, decision, keywords=()):
    venue = NEW if version == 2 else OLD

    def note(id, invitation, content, signer, replyto=None):
        fields = {"id": id, "forum": name, "replyto": replyto, "signatures": [f"{venue}/Paper1/{signer}"]}
        if version == 1:
            return fields | {"invitation": invitation, "content": content}
        wrapped = {key: {"value": value} for key, value in content.items()} | {
            "hidden": {"readers": ["Chairs"]}
        }
        return fields | {"invitations": [invitation, f"{venue}/-/Edit"], "content": wrapped}

    kind = "Submission" if version == 2 else "Blind_Submission"
    about = {"title": title, "abstract": f"On {title}.", "keywords": list(keywords)}
    notes = [note(name, f"{venue}/-/{kind}", about, "Authors")]
    for n, text in enumerate(WEAKNESSES):
        old = {
            "review": f"The paper counts things, and does so with some care.\n\nCons:\n{text}",
            "rating": "4: Ok",
        }
        new = {"summary": "It counts.", "weaknesses": text, "rating": 5, "code_of_conduct": "Yes"}
        review = new if version == 2 else old
        notes.append(note(f"{name}r{n}", f"{venue}/Paper1/-/Official_Review", review, f"Reviewer_{n}", name))
    notes.append(
        note(f"{name}a", f"{venue}/Paper1/-/Official_Comment", {"comment": "Thanks."}, "Authors", f"{name}r0")
    )
    if decision:
        notes.append(note(f"{name}d", f"{venue}/Paper1/-/Decision", {"decision": decision}, "Chairs", name))
    return notes


def work(arxiv, title):
    ids = {"ArXiv": arxiv} if arxiv else {"DOI": "10.1/x"}
    return {
        "paperId": title,
        "title": title,
        "abstract": None,
        "year": 2021,
        "venue": "Conf",
        "externalIds": ids,
    }


class Services(ThreadingHTTPServer):
    def __init__(self, pdf):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.pdf = f"http://127.0.0.1:{self.server_port}", pdf
        self.notes = {1: [], 2: []}
        self.works, self.contexts = [], {}
        self.refused, self.requests = (), []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, path, query):
        service, _, rest = path.lstrip("/").partition("/")
        if service == "arxiv":
            return self.pdf
        if service == "s2":
            return self._scholar(rest.removeprefix("graph/v1/paper/"), query)
        notes = self.notes[int(service[1])]
        if rest == "pdf":
            return self.pdf if any(note["id"] == query["id"] for note in notes) else None
        if rest == "notes/search":
            return {"notes": [note for note in notes if note["id"] == note["forum"]]}
        if "forum" in query:
            found = [note for note in notes if note["forum"] == query["forum"]]
        else:
            found = [n for n in notes if query["invitation"] in n.get("invitations", [n.get("invitation")])]
        if query.get("details") == "replies":
            found = [
                note | {"details": {"replies": [n for n in notes if n["forum"] == note["id"] != n["id"]]}}
                for note in found
            ]
        later = sorted(
            (note for note in found if note["id"] > query.get("after", "")), key=lambda note: note["id"]
        )
        return {"notes": later[:PAGE], "count": len(found)}

    def _scholar(self, path, query):
        if path == "search/bulk":
            start = int(query.get("token", 0))
            token = str(start + PAGE) if start + PAGE < len(self.works) else None
            return {"total": len(self.works), "token": token, "data": self.works[start : start + PAGE]}
        arxiv, _, citations = path.removeprefix("ARXIV:").partition("/")
        if citations:
            citer = {
                "citingPaper": work("2201.00009", "A later paper"),
                "contexts": self.contexts.get(arxiv, []),
            }
            return {
                "offset": 0,
                "data": [citer, {"citingPaper": {"paperId": None, "title": "Bare"}, "contexts": []}],
            }
        return next((one for one in self.works if one["externalIds"].get("ArXiv") == arxiv), None)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.requests.append((address.path, query))
        if address.path.startswith(self.server.refused):
            status, content = 403, {"name": "ChallengeRequiredError", "message": "Log in", "status": 403}
        elif (content := self.server.answer(address.path, query)) is None:
            status, content = 404, {"name": "NotFoundError", "message": "Not found", "status": 404}
        else:
            status = 200
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/pdf" if body is content else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
