"""Allowed entity types: the property is used only on items, on lexemes, and so on."""

from wikimend.constraints.parameters import ENTITY_TYPES, Parameters, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site


class AllowedEntityTypes(Rule):
    name = "allowedEntityTypes"

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self._allowed = parameters.choices("item", {name: name for name in ENTITY_TYPES})
        self._breach = Breach(f"{self.property_id} is only for the entity type {listed(self._allowed)}.")

    def check(self, site: Site, reader: Reader) -> Outcome:
        return None if site.entity.type in self._allowed else self._breach
