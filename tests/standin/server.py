import importlib
import json
import pkgutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standin import scripts
from tests.standin.call import SCRIPTS, Call


class StandIn(ThreadingHTTPServer):
    """In a test, `overrides[step] = function(call)` replaces that step's script.

    The function returns fields, raw text, an HTTP status, or None for the usual reply.
    """

    request_queue_size = 256

    def __init__(self, port=0, record=True):
        super().__init__(("127.0.0.1", port), _Handler)
        for module in pkgutil.iter_modules(scripts.__path__):
            importlib.import_module(f"{scripts.__name__}.{module.name}")
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = {"model": "standin", "base_url": self.url}
        self.flags = ["--model", "standin", "--base-url", self.url]
        self.calls, self.overrides, self.record = [], {}, record

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self):
        self.shutdown()
        self.server_close()

    def calls_to(self, step):
        return [call for call in self.calls if call.step == step]

    def answer(self, call):
        if self.record:
            self.calls.append(call)
        override = self.overrides.get(call.step) or self.overrides.get("*")
        reply = override(call) if override else None
        if reply is None:
            reply = SCRIPTS.get(call.step, lambda call: {})(call)
        return json.dumps({"reply": call.filled(reply)}) if isinstance(reply, dict) else reply


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path.endswith("/v1/models"):
            self._send(200, {"object": "list", "data": [{"id": "standin", "object": "model"}]})
        else:
            self._send(404, {"error": {"message": "not found"}})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in body:
            return self._send(404, {"error": {"message": "not found"}})
        call = Call(body)
        text = self.server.answer(call)
        if isinstance(text, int):
            return self._send(text, {"error": {"message": "scripted failure"}})
        read, written = len(call.prompt) // 4, len(text) // 4
        message = {"role": "assistant", "content": text}
        return self._send(
            200,
            {
                "id": "standin",
                "object": "chat.completion",
                "created": 1,
                "model": body["model"],
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {
                    "prompt_tokens": read,
                    "completion_tokens": written,
                    "total_tokens": read + written,
                },
            },
        )

    def _send(self, status, content):
        body = json.dumps(content).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            if status >= 429:
                self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # tests kill their clients on purpose
