"""Tenor: draws up whole repairs from history and from the constraint, and ranks them."""

from pathlib import Path

from wikimend.suggesters.base import Suggester
from wikimend.suggesters.tenor.suggester import Tenor


def load(folder: Path) -> Suggester:
    return Tenor(folder)
