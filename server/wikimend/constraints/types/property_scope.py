"""Property scope: the property is used only in statements, qualifiers or references.

Three older types say the same without a parameter.
"""

from typing import ClassVar

from wikimend.constraints.parameters import Parameters, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site
from wikimend.wikibase.entities import CONTEXTS, Context


class PropertyScope(Rule):
    name = "propertyScope"
    skips_deprecated = False
    fixed_scope: ClassVar[tuple[Context, ...]] = ()

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        meanings = {f"as_{context}": context for context in CONTEXTS}
        self._allowed = self.fixed_scope or parameters.choices("property_scope", meanings)
        self._breach = Breach(f"{self.property_id} should be used only as a {listed(self._allowed)}.")

    def check(self, site: Site, reader: Reader) -> Outcome:
        return None if site.context in self._allowed else self._breach


class UsedForValuesOnly(PropertyScope):
    name = "usedForValuesOnly"
    fixed_scope = ("statement",)


class UsedAsQualifier(PropertyScope):
    name = "usedAsQualifier"
    fixed_scope = ("qualifier",)


class UsedAsReference(PropertyScope):
    name = "usedAsReference"
    fixed_scope = ("reference",)
