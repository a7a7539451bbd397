import pytest

from tests.gadget import world
from tests.loopback_wiki import LoopbackWiki


@pytest.fixture
def wiki():
    with LoopbackWiki() as running:
        world.fill(running)
        yield running


@pytest.fixture
def site(wiki, tmp_path):
    return world.gadget_site(wiki, tmp_path / "home")
