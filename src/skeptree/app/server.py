"""The server's life: it takes the folder and a port, resumes what was interrupted, and serves until stopped."""

import os
import secrets
import socket
from pathlib import Path
from typing import Unpack

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse, Response
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from skeptree.app import report_routes, run_routes
from skeptree.app.choices import Defaults
from skeptree.app.guard import Guard
from skeptree.app.runner import Runner
from skeptree.app.site import Site
from skeptree.app.store import NoSuchRun, Store
from skeptree.errors import InputError, SkeptreeError
from skeptree.settings import Options


class App:
    """`options` are the settings that the set-up form starts from. Port 0 takes any free one."""

    def __init__(self, runs: Path | None = None, port: int = 0, **options: Unpack[Options]) -> None:
        token = secrets.token_urlsafe(24)
        defaults, store = Defaults(options), Store(runs or user_data_path("skeptree") / "runs")
        self._site = Site(f"/{token}", store, defaults, Runner(store, defaults))
        self._lock = _held(store.root)
        self._socket = _listening(port)
        self.runs = store.root
        self.address = f"http://127.0.0.1:{self._socket.getsockname()[1]}/{token}/"
        config = uvicorn.Config(
            Guard(_pages(self._site), token),
            access_log=False,  # each line would hold the token
            log_config=None,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def serve(self) -> None:
        """Returns after `stop`, or raises KeyboardInterrupt."""
        try:
            self._site.runner.resume_interrupted()
            self._server.run([self._socket])
        finally:
            self._site.runner.close()
            self._socket.close()
            self._lock.release()

    def stop(self) -> None:
        self._server.should_exit = True


def _pages(site: Site) -> FastAPI:
    def explain(request: Request, error: Exception) -> Response:
        message = str(error)
        if isinstance(error, RequestValidationError):
            message = "Missing or unusable: " + ", ".join(str(e["loc"][-1]) for e in error.errors()) + "."
        page = site.page("error.html", message=message) if request.method == "GET" else None
        response = page or PlainTextResponse(message)
        response.status_code = 404 if isinstance(error, NoSuchRun) else 400
        return response

    pages = FastAPI(openapi_url=None)
    pages.state.site = site
    pages.include_router(run_routes.routes, prefix=site.base)
    pages.include_router(report_routes.routes, prefix=site.base)
    pages.add_exception_handler(SkeptreeError, explain)
    pages.add_exception_handler(RequestValidationError, explain)
    return pages


def _held(root: Path) -> FileLock:
    """A second server would take the first one's runs for interrupted."""
    lock = FileLock(root / ".serve.lock", blocking=False, thread_local=False)
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another `skeptree serve` is using {root}. Use that one, or give --runs.") from None
    except OSError as error:
        raise InputError(f"Cannot keep runs in {root}: {error.strerror}.") from None
    return lock


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}.") from None
