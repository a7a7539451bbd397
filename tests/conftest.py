import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.command_line import wikimend
from tests.shared_data import shared
from tests.tiny_data import write_data

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell's background jobs ignore Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _own_settings(tmp_path_factory):
    """No test sees the developer's own settings or data folder."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("WIKIMEND_") and name != "WIKIMEND_REQUIRE_SHARED":
                patch.delenv(name)
        patch.setenv("WIKIMEND_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    """Not to be changed: copy it first."""
    return write_data(tmp_path_factory.mktemp("tiny-data"))


@pytest.fixture(scope="session")
def tiny_model(tiny_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny") / "model"
    wikimend("train", tiny_data, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def sample_model(tmp_path_factory):
    """The default systems, trained on the real sample."""
    folder = tmp_path_factory.mktemp("sample") / "model"
    wikimend("train", shared("bass-sample"), "--out", folder)
    return folder
