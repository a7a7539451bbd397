import pytest

from wikimend.errors import WikimendError
from wikimend.settings import Settings


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("WIKIMEND_WIKI__MAXLAG_SECONDS", "WIKIMEND_WIKI__MAXLAG_SECONDS: .*integer"),
        ("WIKIMEND_WIKI", '"wiki"'),
    ],
)
def test_a_bad_setting_is_named_but_its_value_is_not_repeated(monkeypatch, name, message):
    monkeypatch.setenv(name, "hunter2")
    with pytest.raises(WikimendError, match=message) as caught:
        Settings()
    assert "hunter2" not in str(caught.value)
