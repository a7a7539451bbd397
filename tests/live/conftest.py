import pytest

from tests.loopback_wiki import LoopbackWiki


@pytest.fixture
def wiki():
    with LoopbackWiki() as running:
        yield running
