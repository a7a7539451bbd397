import gzip
import json
import shutil
from datetime import UTC, datetime

from tests.command_line import wikimend
from wikimend.practice.files import SavedRevision, write_dump, write_history
from wikimend.wikibase.practice_mark import MARK, is_practice

PAGES = {"Q1": [SavedRevision(1, datetime.now(UTC), "Editor", "", {"type": "item", "id": "Q1"})]}


def scan(wiki, tmp_path, *arguments):
    result = wikimend(
        "scan", *arguments, env=wiki.env() | {"WIKIMEND_HOME": str(tmp_path / "home")}, check=False
    )
    assert result.returncode == 1
    assert not wiki.requests
    return result.stderr


def test_the_practice_dump_is_refused_even_unpacked_and_renamed(wiki, tmp_path, tiny_model):
    write_dump(tmp_path / "entities.json.gz", PAGES)
    write_history(tmp_path / "history.xml.gz", PAGES)
    assert is_practice(tmp_path / "entities.json.gz")
    assert is_practice(tmp_path / "history.xml.gz")
    copy = tmp_path / "copy.json"
    copy.write_bytes(gzip.decompress((tmp_path / "entities.json.gz").read_bytes()))
    assert "practice wiki's dump" in scan(wiki, tmp_path, copy, "--model", tiny_model)
    copy.write_text(json.dumps({"id": "Q1", "labels": {"en": {"value": MARK}}}))
    assert not is_practice(copy)


def test_a_model_trained_on_practice_data_is_refused(wiki, tmp_path, tiny_data):
    data = shutil.copytree(tiny_data, tmp_path / "data")
    (data / MARK).touch()
    wikimend("train", data, "--out", tmp_path / "model", "--system", "corhist+")
    assert "trained on the practice wiki" in scan(
        wiki, tmp_path, "--items", "Q1", "--model", tmp_path / "model"
    )
