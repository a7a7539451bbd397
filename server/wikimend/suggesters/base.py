"""What every system that suggests repairs looks like from outside."""

from collections.abc import Sequence
from typing import Protocol

from wikimend.repairs.case import Case
from wikimend.repairs.suggestion import Suggestion


class Suggester(Protocol):
    def suggest(self, cases: Sequence[Case]) -> list[list[Suggestion]]:
        """For each case its suggestions, best first. An empty list abstains."""
        ...
