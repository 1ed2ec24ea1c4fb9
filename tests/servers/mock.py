"""A chat server on the loopback address, whose every status, header and body a test chooses."""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def says(text, finish="stop", tokens=(1000, 50), **message):
    choice = {"message": {"content": text, **message}, "finish_reason": finish}
    usage = tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    return 200, {"choices": [choice], "usage": usage}, {}


def fails(status, message="No.", headers=None, **error):
    return status, {"error": {"message": message, **error}}, headers or {}


class Request(dict):
    """A request's JSON, with its `method`, `path`, `headers` and `data`."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):  # The client may have given up.
            super().handle_error(request, client_address)


@contextmanager
def chat_server(respond, tls=None, every_path=False):
    """`respond(request)` gives a status, a body and headers. Yields the URL and the requests.

    A body that is an iterator of bytes is sent as it comes. Asked whether it is Ollama, the server
    says 404 and notes nothing, unless `every_path` is for `respond`.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            if "/api/version" in self.path and not every_path:
                self.send_error(404)
                return
            sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
            request = Request(json.loads(sent) if sent.startswith(b"{") else {})
            request.method, request.path = self.command, self.path
            request.headers, request.data = self.headers, sent
            requests.append(request)
            status, body, headers = respond(request)
            if not isinstance(body, Iterator):
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                body, headers = [data], {**headers, "Content-Length": len(data)}
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in body:
                self.wfile.write(chunk)

        do_GET = do_DELETE = do_POST

        def log_message(self, *_):
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
