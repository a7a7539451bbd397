"""The pages that a browser passes through on its way to the wiki and back."""

import re
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, current_app, request

from wikimend.accounts import sign_in
from wikimend.accounts.oauth import CALLBACK_PATH
from wikimend.accounts.sessions import BROWSER_SECONDS, start_session
from wikimend.accounts.users import User
from wikimend.web.access import allow, cookie_name, current_settings, own_origin
from wikimend.web.database import session
from wikimend.web.security import keep_opener
from wikimend.wikibase.transport import WikiError

routes = Blueprint("sign_in", __name__)
routes.after_request(keep_opener)

# Short enough for a cookie. Our origin is put in front, so it cannot lead to another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,1200}")


@routes.before_request
def _require_oauth() -> None:
    if not current_settings().sign_in.uses_oauth:
        abort(404, "Sign-in is not set up here.")


@routes.get("/auth/sign-in")
@allow("anyone")
def begin() -> Response:
    next_path = request.args.get("next", "")
    url, attempt = sign_in.begin(current_settings(), next_path if _OWN_PATH.fullmatch(next_path) else "/")
    response = _redirect(url)
    set_cookie(response, "attempt", attempt, sign_in.ATTEMPT_SECONDS)
    return response


@routes.get(CALLBACK_PATH)
@allow("anyone")
def finish() -> Response:
    settings = current_settings()
    encrypted = request.cookies.get(cookie_name("attempt"), "")
    attempt = sign_in.resume(settings, encrypted, request.args.get("state", ""))
    if attempt is None:
        return _explain("expired", "/")
    try:
        outcome = sign_in.finish(session(), settings, attempt, request.args.get("code"))
    except WikiError as error:
        current_app.logger.error("A sign-in failed: %s", error)
        return _explain("unavailable", attempt.next_path)
    if not isinstance(outcome, User):
        return _explain(outcome, attempt.next_path)
    response = _redirect(own_origin() + attempt.next_path)
    set_cookie(response, "attempt", "", 0)
    set_cookie(response, "session", start_session(session(), outcome.id), BROWSER_SECONDS)
    return response


def set_cookie(response: Response, name: str, value: str, seconds: int) -> None:
    is_secure = own_origin().startswith("https:")
    response.set_cookie(cookie_name(name), value, seconds, secure=is_secure, httponly=True, samesite="Lax")


def _explain(problem: str, next_path: str) -> Response:
    return _redirect(f"{own_origin()}/sign-in?{urlencode({'problem': problem, 'next': next_path})}")


def _redirect(url: str) -> Response:
    return Response(status=303, headers={"Location": url})
