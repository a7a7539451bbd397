"""Keeps other sites out. There is no sign-in yet, so the app answers only on loopback."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MAX_REQUEST_BYTES = 16 * 1024


def protect(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    app.before_request(_check_host)
    app.before_request(_check_writes)
    app.after_request(_add_headers)


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _check_host() -> None:
    """Stops DNS rebinding, by which another site's name comes to point at this machine."""
    try:
        host = urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        host = ""
    if not is_loopback(host):
        abort(400, "wikimend answers only as localhost.")


def _check_writes() -> None:
    """Stops cross-site request forgery. Browsers name the origin, and need our leave to send JSON across."""
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    is_own_origin = request.origin in (None, request.host_url.removesuffix("/"))
    if not is_own_origin or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        abort(403, "Requests from other sites are refused.")
    if not request.is_json:
        abort(415, "Send JSON, with Content-Type: application/json.")
    try:
        request.get_json()
    except RecursionError:
        abort(400, "The JSON is nested too deeply.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
