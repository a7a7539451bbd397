"""Wires the app together."""

from pathlib import Path

from flask import Flask, Response, abort, send_from_directory
from sqlalchemy import select

from wikimend.settings import Settings
from wikimend.web import api, database
from wikimend.web.problems import answer_problems
from wikimend.web.security import protect

STATIC_FOLDER = Path(__file__).parent / "static"

_PAGES = ("/", "/review", "/review/<int:violation_id>", "/agreement")
_YEAR_IN_SECONDS = 365 * 24 * 3600


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=STATIC_FOLDER / "assets", static_url_path="/assets")
    # Vite puts a hash of each asset in its name.
    app.config.update(CURATOR=settings.curator, SEND_FILE_MAX_AGE_DEFAULT=_YEAR_IN_SECONDS)
    database.connect(app, settings)
    protect(app)
    answer_problems(app)
    app.register_blueprint(api.routes)
    app.add_url_rule("/healthz", view_func=_health)
    for page in _PAGES:
        app.add_url_rule(page, view_func=_front_end)
    return app


def _health() -> dict[str, str]:
    database.session().execute(select(1))
    return {"status": "ok"}


def _front_end(**_: int) -> Response:
    if not (STATIC_FOLDER / "index.html").is_file():
        abort(503, "The front end has not been built. Run `make install`.")
    return send_from_directory(STATIC_FOLDER, "index.html", max_age=0)
