"""Single best value: the property has one best-ranked value, unless separators tell them apart."""

from wikimend.constraints.counting import CountingRule
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Outcome, Site


class SingleBestValue(CountingRule):
    name = "singleBest"
    best_rank_only = True
    yields_cases = False  # The remedy is a rank.

    def check(self, site: Site, reader: Reader) -> Outcome:
        return self.at_most_one(site, f"{self.property_id} should have only one value of the best rank.")
