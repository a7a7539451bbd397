"""Citation needed: the statement has a reference."""

from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import STATEMENTS_ONLY, Breach, Outcome, Rule, Site


class CitationNeeded(Rule):
    name = "citationNeeded"
    contexts = STATEMENTS_ONLY
    skips_deprecated = False
    yields_cases = False

    def check(self, site: Site, reader: Reader) -> Outcome:
        return (
            None
            if site.statement.references
            else Breach(f"A {self.property_id} statement needs a reference.")
        )
