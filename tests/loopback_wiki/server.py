"""Serves the wiki's API and query service over HTTP, with the faults that a test asks for."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

from tests.loopback_wiki.oauth import OAuth
from tests.loopback_wiki.pages import Pages
from tests.loopback_wiki.query_service import Graphs
from tests.loopback_wiki.read_api import ACTIONS, RefusalError
from tests.loopback_wiki.write_api import POSTED_ACTIONS, Visit, tokens
from wikimend.wikibase.wiki_settings import WikiSettings

_JSON = {"Content-Type": "application/json; charset=utf-8"}


@dataclass
class Request:
    method: str
    path: str
    parameters: dict[str, str]
    headers: dict[str, str]


@dataclass
class Reply:
    status: int = 200
    body: bytes | str | dict = b""
    headers: dict[str, str] = field(default_factory=dict)


class LoopbackWiki(Pages):
    """Use it in a `with` block, fill it with `save` or `load_export`, and pass on its `settings()`."""

    def __init__(self, **namespaces):
        super().__init__(**namespaces)
        self.oauth = OAuth()
        self.requests = []
        self.next_replies = []  # Sent, in order, before the wiki answers for itself again.
        self.intercept = lambda request: None  # May block, or return a Reply to send instead.
        self.lag_seconds = 0
        self.page_size = 500
        self.bot_passwords = {}  # By login name, such as Curator@tool.
        self.visits = {}  # By cookie or bearer token. Clearing it ends every session.
        self.blocked, self.rate_limited, self.protected = set(), set(), set()  # User names, and entity ids.
        self.read_only = ""  # The reason.
        self.query_service_lags = False  # While true, the query service learns of no edit.
        self._graphs = self._graphs_as_of = None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.wiki = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **changes):
        return WikiSettings(**self._settings() | changes)

    def env(self):
        """The same settings, for a command."""
        return {f"WIKIMEND_WIKI__{name.upper()}": str(value) for name, value in self._settings().items()}

    def _settings(self):
        return {
            "api_url": f"{self.url}/w/api.php",
            "query_urls": f"{self.url}/sparql/main,{self.url}/sparql/scholarly",
            "contact": "tests@example.org",
            "item_namespace": self.item_namespace,
            "property_namespace": self.property_namespace,
        }

    def answer(self, request):
        self.requests.append(request)
        if self.next_replies:
            return self.next_replies.pop(0)
        if reply := self.intercept(request):
            return reply
        with self.lock:
            if request.path == "/w/api.php":
                return self.api(request)
            if request.path.startswith("/w/rest.php/oauth2/"):
                return self.oauth.answer(request)
            if request.path.startswith("/sparql/"):
                return self._sparql(request.path.removeprefix("/sparql/"), request.parameters["query"])
        return Reply(404, "<html>Not found</html>")

    def api(self, request):
        """The wiki's own answer. An `intercept` may call it, and then spoil the reply."""
        parameters, headers = dict(request.parameters), dict(_JSON)
        try:
            if (parameters.pop("format", None), parameters.pop("formatversion", None)) != ("json", "2"):
                raise RefusalError("not-imitated", "The loopback wiki speaks JSON in format version 2 only.")
            if self.lag_seconds > float(parameters.pop("maxlag", "inf")):
                info = f"Waiting for a database server: {self.lag_seconds} second lagged."
                raise RefusalError("maxlag", info, host="", lag=self.lag_seconds, type="db")
            action = parameters.pop("action", None)
            if action == "query" and parameters.get("meta") == "tokens":
                del parameters["meta"]
                body = tokens(self, parameters, self._visit(request, headers))
            elif action in POSTED_ACTIONS:
                if request.method != "POST":
                    raise RefusalError("mustpostparams", "The token must be in the POST body.")
                body = POSTED_ACTIONS[action](self, parameters, self._visit(request, headers))
            elif action in ACTIONS:
                body = ACTIONS[action](self, parameters)
            else:
                raise RefusalError("not-imitated", f"The loopback wiki has no module {action}.")
            if parameters:
                raise RefusalError("not-imitated", f"The loopback wiki does not know {sorted(parameters)}.")
        except RefusalError as refusal:
            headers |= {"MediaWiki-API-Error": refusal.error["code"]}
            if refusal.error["code"] == "maxlag":
                headers |= {"Retry-After": "5", "X-Database-Lag": str(self.lag_seconds)}
            return Reply(200, {"error": refusal.error}, headers)
        return Reply(200, body, headers)

    def _visit(self, request, reply_headers):
        if bearer := request.headers.get("Authorization", "").removeprefix("Bearer "):
            if (user := self.oauth.user_of(bearer)) is None:
                raise RefusalError(
                    "mwoauth-invalid-authorization", "The authorization headers are not valid."
                )
            return self.visits.setdefault(bearer, Visit(user))
        cookies = dict(
            each.strip().partition("=")[::2] for each in request.headers.get("Cookie", "").split(";")
        )
        if (key := cookies.get("wiki_session")) not in self.visits:
            key = uuid4().hex
            reply_headers["Set-Cookie"] = f"wiki_session={key}; Path=/"
        return self.visits.setdefault(key, Visit())

    def _sparql(self, graph, query):
        if self._graphs is None or not (self.query_service_lags or self._graphs_as_of == self.last_change_id):
            self._graphs, self._graphs_as_of = Graphs(self, f"{self.url}/"), self.last_change_id
        try:
            body = self._graphs.answer(graph, query)
        except SyntaxError as error:
            return Reply(400, str(error), {"Content-Type": "text/plain"})
        return Reply(200, body, {"Content-Type": "application/sparql-results+json"})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        parameters = dict(parse_qsl(f"{address.query}&{form}", keep_blank_values=True))
        reply = self.server.wiki.answer(Request(self.command, address.path, parameters, dict(self.headers)))
        body = json.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def handle(self):
        with suppress(ConnectionError):  # Tests kill their clients.
            super().handle()

    def log_message(self, *_):
        pass
