"""Allowed qualifiers: the statement has no qualifiers but those listed."""

from wikimend.constraints.parameters import Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import STATEMENTS_ONLY, Breach, Outcome, Rule, Site


class AllowedQualifiers(Rule):
    name = "allowedQualifiers"
    contexts = STATEMENTS_ONLY
    yields_cases = False

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        none_allowed = [snak.snaktype for snak in parameters.snaks("property")] == ["novalue"]
        self._allowed = frozenset(() if none_allowed else parameters.property_ids("property"))

    def check(self, site: Site, reader: Reader) -> Outcome:
        for qualifier in site.statement.qualifiers:
            if qualifier not in self._allowed:
                return Breach(f"A {self.property_id} statement should not have the qualifier {qualifier}.")
        return None
