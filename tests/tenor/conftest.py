import pytest

from wikimend.suggesters.model import Model
from wikimend.suggesters.tenor import load
from wikimend_training.corpus import Corpus


@pytest.fixture(scope="session")
def tenor(tiny_model):
    """With a ranker for all nine types."""
    return Model(tiny_model).suggester("tenor")


@pytest.fixture
def trained_on(tmp_path_factory):
    def trained(repairs):
        from wikimend_training.tenor import train

        folder = tmp_path_factory.mktemp("tenor")
        train(Corpus(repairs), folder, seed=0)
        return load(folder)

    return trained
