"""One-of: the value is among those listed."""

from collections.abc import Iterator

from wikimend.constraints.parameters import Parameters, item_token, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair


class OneOf(Rule):
    name = "oneOf"

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.items = parameters.items()
        self._breach = Breach(f"The value of {self.property_id} should be {listed(self.items)}.")

    def check(self, site: Site, reader: Reader) -> Outcome:
        return None if item_token(site.snak) in self.items else self._breach

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        triple = case.triples[0]
        return (Repair(add=(*triple[:2], value), delete=triple) for value in case.constraint.values)
