"""Conflicts with: the subject lacks another property, or certain values of it."""

from wikimend.constraints.parameters import Parameters, item_token
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import ELSEWHERE_TODO, Breach, Outcome, Rule, Site


class ConflictsWith(Rule):
    name = "conflictWith"
    contexts = ELSEWHERE_TODO
    other_property: str

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.other_property = parameters.other_property()
        self.items = parameters.items(required=False)

    def check(self, site: Site, reader: Reader) -> Outcome:
        for statement in site.entity.claims.get(self.other_property, ()):
            snak = statement.mainsnak
            if statement.rank != "deprecated" and (not self.items or item_token(snak) in self.items):
                other = f"{snak.property} = {item_token(snak)}" if self.items else snak.property
                rival = None if statement is site.statement else Site(site.entity, statement, snak)
                return Breach(f"An entity with {self.property_id} should not have {other}.", rival)
        return None
