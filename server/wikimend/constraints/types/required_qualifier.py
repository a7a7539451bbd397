"""Required qualifier: the statement has a certain qualifier."""

from wikimend.constraints.parameters import Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import STATEMENTS_ONLY, Breach, Outcome, Rule, Site


class RequiredQualifier(Rule):
    name = "requiredQualifier"
    contexts = STATEMENTS_ONLY
    yields_cases = False
    other_property: str

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.other_property = parameters.other_property()

    def check(self, site: Site, reader: Reader) -> Outcome:
        if site.statement.qualifiers.get(self.other_property):
            return None
        return Breach(f"A {self.property_id} statement should have the qualifier {self.other_property}.")
