import pytest

from tests.editing.desk import Desk, foundation, person
from tests.loopback_wiki import LoopbackWiki
from tests.small_wiki import entity


@pytest.fixture
def wiki():
    with LoopbackWiki() as running:
        yield running


@pytest.fixture
def desk(wiki, tmp_path):
    made = Desk(wiki, tmp_path)
    made.put(*foundation(), person(), entity("Q2", {"en": "somebody else"}))
    return made
