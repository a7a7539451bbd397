import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tiny_data import past_repairs
from wikimend.errors import WikimendError
from wikimend.suggesters.model import Model
from wikimend_training.systems import DEFAULT_SYSTEMS

CASES = [past.case for past in past_repairs(3, start=900, seed=3)]
MESSAGES = Path(__file__).parents[2] / "frontend" / "messages"


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


@pytest.mark.parametrize("system", DEFAULT_SYSTEMS)
def test_every_system_keeps_the_contract(tiny_model, system):
    suggester = Model(tiny_model).suggester(system)
    answers = suggester.suggest(CASES)
    assert suggester.suggest([]) == []
    assert len(answers) == len(CASES)
    assert any(answers)
    keys = {key for path in MESSAGES.glob("*/en.json") for key in json.loads(path.read_text("utf-8"))}
    for case, suggestions in zip(CASES, answers, strict=True):
        assert [alone.repair for alone in suggester.suggest([case])[0]] == [
            found.repair for found in suggestions
        ]
        confidences = [found.confidence for found in suggestions]
        assert confidences == sorted(confidences, reverse=True)
        for found in suggestions:
            assert 0 <= found.confidence <= 1
            assert found.repair.add != found.repair.delete
            assert found.evidence
            assert {f"evidence-{item.key}" for item in found.evidence} <= keys


def test_a_model_holds_no_pickle(tiny_model):
    assert {path.suffix for path in tiny_model.rglob("*.*")} <= {".json", ".onnx", ".npy", ".npz", ".msgpack"}


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-1])])
def test_a_damaged_system_is_refused(folder, damage):
    damage(folder / "bass" / "network.onnx")
    with pytest.raises(WikimendError, match=r"network\.onnx is missing or damaged"):
        Model(folder).suggester("bass")


@pytest.mark.parametrize(("card", "message"), [('{"format_version": 99}', "format 99"), ("{", "damaged")])
def test_a_card_that_we_cannot_read_is_refused(folder, card, message):
    (folder / "card.json").write_text(card)
    with pytest.raises(WikimendError, match=message):
        Model(folder)


def test_an_unknown_system_is_answered_with_the_known_ones(tiny_model):
    with pytest.raises(WikimendError, match=r"it has bass, corhist\+"):
        Model(tiny_model).suggester("alto")


def test_choosing_the_provider_is_quiet_and_truthful(tiny_model):
    script = (
        "import sys, pathlib; from wikimend.suggesters.model import Model;"
        "print(Model(pathlib.Path(sys.argv[1])).suggester('bass').graph.provider)"
    )
    result = subprocess.run([sys.executable, "-c", script, tiny_model], capture_output=True, text=True)
    possible = {"CPUExecutionProvider\n"} | (
        {"CUDAExecutionProvider\n"} if shutil.which("nvidia-smi") else set()
    )
    assert result.stdout in possible
    assert result.stderr == ""
