import http.client
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import httpx2
import pytest

from skeptree.app import App
from skeptree.app.guard import MOST_UPLOADED
from skeptree.errors import InputError
from tests.app.driving import PAPER
from tests.standin import StandIn


def test_only_the_users_own_pages_are_answered(serve):
    app = serve()
    run = app.upload()
    address = urlsplit(app.address)
    for path in ("/", f"/{run}", f"/wrong/{run}", "/docs", "/é/", address.path[:-2] + "/"):
        assert app.client.get(f"http://{address.netloc}{path}").status_code == 403
    for host in ("example.org", f"127.0.0.1.example.org:{address.port}"):
        assert app.client.get("", headers={"host": host}).status_code == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
        assert app.client.post(f"{run}/delete", headers={"origin": origin}).status_code == 403
    reply = app.client.get(run, headers={"host": "localhost:9999", "origin": "http://localhost:9999"})
    assert reply.status_code == 200
    assert reply.headers["content-security-policy"] == "frame-ancestors 'none'"
    assert "set-cookie" not in reply.headers


@pytest.mark.parametrize(
    ("header", "status"),
    [(("Content-Length", MOST_UPLOADED + 1), 413), (("Transfer-Encoding", "chunked"), 411)],
)
def test_an_upload_that_may_be_too_large_is_refused_unread(serve, header, status):
    address = urlsplit(serve().address)
    connection = http.client.HTTPConnection(address.netloc, timeout=30)
    connection.putrequest("POST", f"{address.path}runs")
    connection.putheader(*header)
    connection.endheaders()
    assert connection.getresponse().status == status
    connection.close()


def test_a_files_name_cannot_choose_its_place(serve, tmp_path):
    serve().upload(name="../../../escaped.md")
    (kept,) = tmp_path.rglob("escaped.md")
    assert kept.parent.parent.name == "uploads"
    assert kept.read_text() == PAPER
    assert (tmp_path / "runs").stat().st_mode & 0o077 == 0


def test_a_key_is_neither_shown_nor_stored(serve, standin, tmp_path):
    app = serve(api_key="secret-key", base_url=standin.url.replace("//", "//me:secret-password@"))
    run, failed = app.reviewed(), app.upload()
    standin.overrides["*"] = lambda call: 401
    app.start(failed)
    assert "The run failed" in app.ended(failed).text
    for path in ("", failed, f"{run}/setup", f"{run}/report", f"{run}/exports/html"):
        assert "secret-" not in app.client.get(path).text
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"secret-key" in path.read_bytes()]


def test_a_key_goes_only_to_the_server_it_was_given_for(serve, standin, monkeypatch):
    other, seen = StandIn().start(), set()
    handler = standin.RequestHandlerClass
    answer = handler.do_POST

    def recording(self):
        seen.add((self.server, self.headers["Authorization"] == "Bearer secret-key"))
        answer(self)

    monkeypatch.setattr(handler, "do_POST", recording)
    monkeypatch.setenv("SKEPTREE_API_KEY", "secret-key")
    app = serve(method="close-reading")
    app.reviewed()
    run = app.upload()
    app.start(run, where="server", server_url=other.url, server_model="standin")
    app.ended(run)
    other.stop()
    assert seen == {(standin, True), (other, False)}


def test_two_apps_cannot_share_their_runs_or_their_port(serve, tmp_path):
    app = serve()
    with pytest.raises(InputError, match="Another `skeptree serve`"):
        App(app.runs)
    with pytest.raises(InputError, match="Cannot listen on port"):
        App(tmp_path / "others", urlsplit(app.address).port)


def test_the_command_prints_its_address_and_stops_cleanly(tmp_path):
    code = (
        "import signal as s; s.signal(s.SIGINT, s.default_int_handler); from skeptree.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "serve", "--runs", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert "Drop a paper" in httpx2.get(address, timeout=60, trust_env=False).text
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
        assert "Traceback" not in process.stderr.read()
