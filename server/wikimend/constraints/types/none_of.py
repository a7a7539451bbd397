"""None-of: the value is not among those listed."""

from wikimend.constraints.parameters import Parameters, item_token
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site


class NoneOf(Rule):
    name = "noneOf"

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.items = parameters.items()

    def check(self, site: Site, reader: Reader) -> Outcome:
        token = item_token(site.snak)
        return (
            Breach(f"The value of {self.property_id} should not be {token}.") if token in self.items else None
        )
