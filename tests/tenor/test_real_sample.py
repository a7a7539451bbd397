"""On the authors' sample."""

import pytest

from tests.shared_data import shared
from tests.tenor.cases import swapped
from wikimend.repairs.paper.folder import Split
from wikimend.suggesters.model import Model


@pytest.fixture(scope="module")
def dev():
    return [row.past for row in Split(shared("bass-sample"), "dev")]


def test_swapping_real_competitors_changes_nothing(sample_model, dev):
    tenor = Model(sample_model).suggester("tenor")
    cases = [past.case for past in dev if len(past.case.triples) == 2]
    assert len(cases) == 500
    assert tenor.suggest([swapped(case) for case in cases]) == tenor.suggest(cases)
