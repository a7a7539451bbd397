import pytest

from tests.access.site import Site
from tests.loopback_wiki import LoopbackWiki


@pytest.fixture
def wiki():
    with LoopbackWiki() as running:
        yield running


@pytest.fixture
def site(wiki, tmp_path):
    return Site(wiki, tmp_path / "home")
