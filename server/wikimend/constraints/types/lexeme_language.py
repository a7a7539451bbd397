"""Lexeme requires language: the lexeme is in one of the languages."""

from wikimend.constraints.parameters import Parameters, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site, lacking
from wikimend.wikibase.ids import page_id_of
from wikimend.wikibase.knowledge import Absent


class LexemeLanguage(Rule):
    name = "lexemeLanguage"
    entity_types = ("lexeme", "form", "sense")

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.items = parameters.items()
        self._breach = Breach(f"A lexeme with {self.property_id} should be in {listed(self.items)}.")

    def check(self, site: Site, reader: Reader) -> Outcome:
        lexeme_id = page_id_of(site.entity.id)
        lexeme = site.entity if site.entity.id == lexeme_id else reader.outline(lexeme_id)
        if isinstance(lexeme, Absent):
            return lacking(lexeme_id)
        return None if lexeme.language in self.items else self._breach
