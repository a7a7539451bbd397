"""Serves the gadget as one file, with this server's address and the reader's messages in it."""

import gzip
import json
from pathlib import Path

from flask import Blueprint, Response, abort, request

from wikimend.web.access import allow, own_origin
from wikimend.web.naming import reader_language

routes = Blueprint("gadget_script", __name__)

BUILT_FOLDER = Path(__file__).parent / "static" / "gadget"

_CACHE_SECONDS = 600


@routes.get("/gadget.js")
@allow("anyone")
def script() -> Response:
    if not (BUILT_FOLDER / "gadget.js").is_file():
        abort(503, "The front end has not been built. Run `make install`.")
    wanted = reader_language()
    locale = next(
        code for code in (wanted, wanted.partition("-")[0], "en") if (BUILT_FOLDER / f"{code}.json").is_file()
    )
    code, messages = ((BUILT_FOLDER / name).read_text("utf-8") for name in ("gadget.js", f"{locale}.json"))
    text = (
        "/*! wikimend, GPL-3.0-or-later. <nowiki> */\n"
        f"(function(wikimendServer,wikimendLocale,wikimendMessages){{\n{code}\n}})"
        f"({json.dumps(own_origin())},{json.dumps(locale)},{messages});\n/* </nowiki> */\n"
    )
    response = Response(text, mimetype="text/javascript")
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = gzip.compress(response.data, mtime=0), "gzip"
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    response.vary.update(("Accept-Encoding", "Accept-Language"))
    response.cache_control.private, response.cache_control.max_age = True, _CACHE_SECONDS
    response.add_etag()
    response.make_conditional(request)
    return response
