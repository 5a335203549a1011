"""A loopback server that records requests and answers as a test tells it to."""

import asyncio
import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import Field

from skeptree.llm import Reply, Request, connect
from skeptree.runs import Journal, ignore
from skeptree.settings import Settings

PAPER = "".join(
    f"[s{n}] The method was tried on one data set, and did rather well there.\n" for n in range(250)
)
GOOD = '{"reply": {"step": "rate", "score": 3, "why": "thin"}}'


class Rate(Reply):
    step = "rate"
    score: int = Field(ge=1, le=5)
    why: str = Field(description="one sentence")


class Other(Reply):
    step = "other"
    ids: list[str]


def rating(task="Rate it.", **more):
    return Request(Rate, task, **more)


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    body: dict
    start: float
    end: float = float("inf")

    @property
    def text(self):
        return "\n".join(str(message["content"]) for message in self.body["messages"])


def chat(call, text=GOOD, finish="stop", message=None, **usage):
    counts = {"prompt_tokens": len(call.text) // 4, "completion_tokens": 20, **usage}
    message = {"role": "assistant", "content": text, **(message or {})}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": call.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {**counts, "total_tokens": counts["prompt_tokens"] + counts["completion_tokens"]},
    }


def error(status, message="no", headers=None):
    return status, {"error": {"message": message}}, headers or {}


class Wire(ThreadingHTTPServer):
    """Model calls are answered by `script` in turn, then by `answer`; paths in `pages` by their entry."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.visits, self.script, self.pages = [], [], [], {}
        self.answer, self.delay = chat, 0.0
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def stop(self):
        self.shutdown()
        self.server_close()

    def peak(self):
        return max(sum(o.start <= c.start < o.end for o in self.calls) for c in self.calls)

    def run(self, work, journal=None, emit=ignore, job=None, **options):
        """Returns `await work(models)`."""
        settings = Settings.load(**{"model": "m", "base_url": f"{self.root}/v1", **options})

        async def main():
            async with connect(settings, journal or Journal(), emit, work=job) as self.models:
                return await work(self.models)

        return asyncio.run(main())

    def ask(self, request=None, **options):
        return self.run(lambda models: models.raiser.ask(request or rating()), **options)

    def ask_all(self, requests, **options):
        """Replies and errors, in order."""
        return self.run(
            lambda m: asyncio.gather(*map(m.raiser.ask, requests), return_exceptions=True), **options
        )


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        wire, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(
            self.command, self.path.partition("?")[0], headers, json.loads(body or "{}"), time.monotonic()
        )
        if call.path in wire.pages or self.command != "POST":
            wire.visits.append(call)
            answer = wire.pages.get(call.path, error(501))
        else:
            wire.calls.append(call)
            answer = wire.script.pop(0) if wire.script else wire.answer
            time.sleep(wire.delay)
        answer = answer(call) if callable(answer) else answer
        call.end = time.monotonic()
        if answer is not None:  # None: hang up
            self._send(*(answer if isinstance(answer, tuple) else (200, answer, {})))

    do_GET = do_DELETE = do_POST

    def _send(self, status, body, headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
