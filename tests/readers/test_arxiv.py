import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from skeptree.errors import InputError
from skeptree.readers import arxiv, read_paper

PDF = (Path(__file__).parents[2] / "examples/paper.pdf").read_bytes()
REPLIES = {
    "/pdf/2401.00001": (302, b""),
    "/pdf/2401.00001v2": (200, PDF),
    "/pdf/2401.00002": (200, b"<html>Not built yet</html>"),
    "/pdf/2401.00003": (503, b""),
    "/pdf/2401.00004": (200, PDF[:500]),
}


@pytest.fixture(autouse=True)
def requests(tmp_path, monkeypatch):
    """A stand-in for arXiv on loopback, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            status, body = REPLIES.get(self.path, (404, b""))
            self.send_response(status)
            self.send_header("Location", "/pdf/2401.00001v2")
            self.send_header("Content-Length", str(len(PDF if body.startswith(b"%PDF") else body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SKEPTREE_ARXIV_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(arxiv, "user_cache_path", lambda _: tmp_path)
        yield asked
        server.shutdown()


@pytest.mark.parametrize(
    ("source", "identifier"),
    [
        ("2401.00001", "2401.00001"),
        ("arXiv:2401.00001v2", "2401.00001v2"),
        ("https://arxiv.org/abs/hep-th/9901001?context=cs", "hep-th/9901001"),
        ("arxiv.org/pdf/2401.00001v2.pdf", "2401.00001v2"),
        ("https://doi.org/10.48550/arXiv.2401.00001", "2401.00001"),
        ("2401.00001.pdf", None),
        ("papers/2401.00001", None),
        ("https://arxiv.org.invalid/abs/2401.00001", None),
    ],
)
def test_what_names_an_arxiv_paper(source, identifier):
    assert arxiv.arxiv_id(source) == identifier


def test_a_paper_is_fetched_once_and_again_when_a_newer_version_may_exist(requests, tmp_path):
    paper = read_paper("2401.00001")
    assert "MarginGate" in paper.title
    assert paper.documents[0].path == tmp_path / "arxiv/2401.00001.pdf"
    arxiv.download("2401.00001")
    assert len(requests) == 2  # with the redirect
    os.utime(paper.documents[0].path, (0, 0))
    arxiv.download("2401.00001")
    assert len(requests) == 4


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("2401.99999", "has no paper"),
        ("2401.00002", "sent no PDF"),
        ("2401.00003", "answered 503"),
        ("2401.00004", "Cannot fetch"),
    ],
)
def test_a_failed_download_leaves_nothing(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        read_paper(source)
    assert list(tmp_path.iterdir()) == []


def test_other_addresses_are_not_fetched(requests):
    with pytest.raises(InputError, match="Only arXiv"):
        read_paper(os.environ["SKEPTREE_ARXIV_URL"] + "/pdf/2401.00001")
    assert requests == []
