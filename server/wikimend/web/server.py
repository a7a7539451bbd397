"""Serves the app: with gunicorn, or on Windows, which lacks it, with Werkzeug."""

import logging
import socket
from collections.abc import Callable
from importlib.util import find_spec

from flask import Flask
from werkzeug.serving import make_server

from wikimend.editing.sender import start_sender
from wikimend.errors import WikimendError
from wikimend.settings import Settings
from wikimend.sign_in_settings import is_loopback
from wikimend.web.app import create_app

_GUNICORN_OPTIONS = {
    "workers": 2,
    "worker_class": "gthread",
    "threads": 4,
    "graceful_timeout": 3,
    "loglevel": "warning",
    "control_socket_disable": True,
}


def serve(settings: Settings, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    """Blocks until stopped. `on_ready` gets the app's address once it can be opened. Port 0 picks one."""
    if not (is_loopback(host) or settings.sign_in.uses_oauth):
        raise WikimendError(
            f"wikimend has no sign-in set up, so it listens only on this machine, not on {host}. "
            "Set up OAuth (see docs/admins.md), or forward the port with `ssh -L`."
        )
    app = create_app(settings)
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        raise WikimendError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port or --host."
        ) from error
    port = listener.getsockname()[1]
    own_url = f"http://[{host}]:{port}" if is_ipv6 else f"http://{host}:{port}"
    on_ready(f"{settings.sign_in.public_url or own_url}/")
    if find_spec("gunicorn"):
        _run_gunicorn(app, listener, settings)
    else:
        # Its log of requests would hold the codes of sign-ins.
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        start_sender(settings)
        make_server(host, port, app, threaded=True, fd=listener.fileno()).serve_forever()


def _run_gunicorn(app: Flask, listener: socket.socket, settings: Settings) -> None:
    from gunicorn.app.base import BaseApplication

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            self.cfg.set("bind", f"fd://{listener.detach()}")
            self.cfg.set("post_worker_init", lambda _worker: start_sender(settings))
            for name in _GUNICORN_OPTIONS.keys() & self.cfg.settings.keys():
                self.cfg.set(name, _GUNICORN_OPTIONS[name])

        def load(self) -> Flask:
            return app

    Application().run()
