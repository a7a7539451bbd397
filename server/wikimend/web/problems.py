"""Every failure is answered in one shape: a status, and a message for people."""

from flask import Flask, abort, current_app
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException

from wikimend.curation.decisions import DecisionRefusedError, UnknownViolationError


def answer_problems(app: Flask) -> None:
    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> ResponseReturnValue:
        headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
        return {"message": error.description}, error.code or 500, headers

    @app.errorhandler(UnknownViolationError)
    def unknown_violation(error: UnknownViolationError) -> ResponseReturnValue:
        return {"message": str(error)}, 404

    @app.errorhandler(DecisionRefusedError)
    def refused_decision(error: DecisionRefusedError) -> ResponseReturnValue:
        return {"message": str(error)}, 409

    @app.errorhandler(OperationalError)
    def database_error(error: OperationalError) -> ResponseReturnValue:
        current_app.logger.error("The database failed: %s", error.orig)
        return {"message": "The database is busy, full or out of reach. Try again in a moment."}, 503


def refuse_invalid_request(_request: object, _response: object, error: Exception | None, *_: object) -> None:
    if isinstance(error, ValidationError):
        faults = (": ".join([*map(str, fault["loc"][:1]), fault["msg"]]) for fault in error.errors())
        abort(422, "; ".join(faults))
