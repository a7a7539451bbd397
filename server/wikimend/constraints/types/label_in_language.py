"""Label in language: the subject has a label in one of the languages, or one for all languages."""

from wikimend.constraints.parameters import Parameters, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site


class LabelInLanguage(Rule):
    name = "labelInLanguage"
    entity_types = ("item", "property")
    yields_cases = False

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        languages = parameters.strings("language")
        self._languages = frozenset((*languages, "mul"))
        self._breach = Breach(
            f"An entity with {self.property_id} should have a label in {listed(languages)}."
        )

    def check(self, site: Site, reader: Reader) -> Outcome:
        return self._breach if self._languages.isdisjoint(site.entity.labels) else None
