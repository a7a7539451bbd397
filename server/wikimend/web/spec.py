"""Validates the API's requests and replies, and collects its OpenAPI document."""

from importlib.metadata import version

from spectree import SpecTree

from wikimend.web import schemas
from wikimend.web.problems import refuse_invalid_request

spec = SpecTree(
    "flask",
    title="wikimend",
    version=version("wikimend"),
    mode="strict",
    before=refuse_invalid_request,
    validation_error_model=schemas.Problem,
    naming_strategy=lambda model: model.__name__,
    nested_naming_strategy=lambda _parent, child: child,
)
