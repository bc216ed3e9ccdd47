"""A server on loopback that stands in for whatever Galley calls."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(path=self.path, headers=self.headers, json=json.loads(body or "null"))
        self.server.requests.append(request)
        status, reply, *headers = self.server.answer(request)
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            for name, value in dict(*headers, Location="/elsewhere").items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [json.dumps(reply).encode()] if isinstance(reply, dict) else reply:
                self.wfile.write(chunk)

    do_POST = do_GET

    def log_message(self, *details):
        pass


class Upstream(ThreadingHTTPServer):
    """Set `answer` to a function from a request to a status, a dict or an iterable of bytes, and any headers."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.requests = []
        self.answer = lambda request: (200, {})
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


def chat_stream(*texts):
    """A streamed chat completion, as OpenAI's API sends it."""
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in texts]
    chunks.append({"choices": [{"delta": {}, "finish_reason": "stop"}]})
    chunks.append({"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": len(texts)}})
    return [*(f"data: {json.dumps(chunk)}\n\n".encode() for chunk in chunks), b"data: [DONE]\n\n"]
