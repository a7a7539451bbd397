import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_settings(tmp_path_factory):
    """No test sees the developer's own settings or data folder."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("WIKIMEND_") and name != "WIKIMEND_REQUIRE_SHARED":
                patch.delenv(name)
        patch.setenv("WIKIMEND_HOME", str(tmp_path_factory.mktemp("home")))
        yield
