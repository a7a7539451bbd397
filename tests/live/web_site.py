"""A web site on loopback, for the page fetcher."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.loopback_wiki import Reply


class Site:
    """`pages` maps a path to a `Reply`, or to a function that writes the raw answer to a stream."""

    def __init__(self, tls=None):
        self.pages = {}
        self.visits = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def paths(self):
        return [path for path, _, _ in self.visits]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.visits.append((self.path, dict(self.headers), time.monotonic()))
        page = site.pages.get(self.path, Reply(404))
        with suppress(OSError):
            if callable(page):
                page(self.wfile)
                return
            self.send_response(page.status)
            for name, value in page.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(page.body.encode() if isinstance(page.body, str) else page.body)

    def log_message(self, *_):
        pass
