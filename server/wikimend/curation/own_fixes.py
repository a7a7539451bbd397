"""A repair that a curator puts together, and the `Repair` that it stands for."""

import re
from typing import Self

from pydantic import BaseModel, Field, model_validator

from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import (
    Term,
    Triple,
    entity_term,
    id_of,
    iri_term,
    is_literal,
    literal_term,
    predicate_term,
    split_literal,
)

ENTITY_ID = r"^[QPL][1-9][0-9]{0,9}(-[FS][0-9]{1,5})?$"

_MAX_TEXT_LENGTH = 1500  # Wikidata's limit.
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


class OwnStatement(BaseModel, frozen=True):
    subject: str = Field(pattern=ENTITY_ID, description="One of the entities in the violation.")
    property: str = Field(pattern=r"^P[1-9][0-9]{0,9}$")
    entity: str | None = Field(None, pattern=ENTITY_ID, description="The value, if it is an entity.")
    text: str | None = Field(
        None,
        max_length=_MAX_TEXT_LENGTH,
        pattern=r"^[^\x00-\x1f]*[^\x00-\x1f\s][^\x00-\x1f]*$",
        description="The value, if it is a string, an identifier or a URL.",
    )

    @model_validator(mode="after")
    def _has_one_value(self) -> Self:
        if (self.entity is None) == (self.text is None):
            raise ValueError("give either entity or text")
        return self


class OwnFix(BaseModel, frozen=True):
    remove: int | None = Field(None, ge=0, le=1, description="Which of the case's `triples`, from 0.")
    add: OwnStatement | None = None

    def repair(self, triples: tuple[Triple, ...]) -> Repair:
        """Raises `ValueError`, with a reason for the curator, if this is no repair of these triples."""
        if self.remove is not None and self.remove >= len(triples):
            raise ValueError("This case has no such statement to remove.")
        added = _triple(self.add, triples) if self.add else None
        if added in triples or (added is None and self.remove is None):
            raise ValueError("That fix adds or changes nothing.")
        return Repair(added, None if self.remove is None else triples[self.remove])


def _triple(statement: OwnStatement, triples: tuple[Triple, ...]) -> Triple:
    if statement.subject not in {id_of(term) for triple in triples for term in triple[::2]}:
        raise ValueError(f"{statement.subject} is not part of this case.")
    predicate = predicate_term(statement.property)
    if statement.text is None:
        return entity_term(statement.subject), predicate, entity_term(str(statement.entity))
    model = next((value for _, used, value in triples if used == predicate), None)
    return entity_term(statement.subject), predicate, _text_term(statement.text.strip(), model)


def _text_term(text: str, model: Term | None) -> Term:
    """A text is of the same kind, and in the same language, as the property's value in the case."""
    if model is None or not is_literal(model):
        return iri_term(text) if _WEB_ADDRESS.fullmatch(text) else literal_term(text)
    suffix = split_literal(model)[1]
    if suffix.startswith("^^"):
        raise ValueError("Dates, quantities and coordinates cannot be typed here. Edit them on the wiki.")
    return literal_term(text, suffix)
