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


def test_scores_well_and_its_high_confidence_can_be_believed(sample_model, dev):
    answers = Model(sample_model).suggester("tenor").suggest([past.case for past in dev])
    firsts = [(found[0], past.repair) for found, past in zip(answers, dev, strict=True) if found]
    assert 2 * sum(best.repair == repair for best, repair in firsts) / (len(firsts) + len(dev)) >= 0.74
    confident = [best.repair == repair for best, repair in firsts if best.confidence >= 0.9]
    assert len(confident) >= 0.4 * len(dev)
    assert sum(confident) >= 0.9 * len(confident)
