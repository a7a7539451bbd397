import pytest

from tests.history.wiki_history import History


@pytest.fixture
def history():
    """Properties with one constraint each, and the classes that they name."""
    history = History()
    history.constrain("P19", "valueType", P2308="Q515", P2309="Q21503252")
    history.constrain("P21", "oneOf", P2305="Q61 Q62")
    history.constrain("P26", "symmetric")
    history.constrain("P36", "inverse", P2306="P1376")
    history.constrain("P50", "valueRequiresStatement", P2306="P106")
    history.constrain("P106", "type", P2308="Q5", P2309="Q21503252")
    history.constrain("P131", "itemRequiresStatement", P2306="P17")
    history.constrain("P17", "conflictWith", P2306="P31", P2305="Q5")
    history.constrain("P20", "single")
    history.constrain("P856", "distinct", datatype="url")
    for item_id in ("Q5", "Q515", "Q99"):
        history.save(item_id)
    return history
