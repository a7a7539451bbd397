import json

import pytest

from tests.command_line import wikimend
from tests.small_wiki import claim, constraint, entity, prop
from wikimend.wikibase.entities import entity_to_json


def write(path, *entities, tail=""):
    path.write_text("".join(json.dumps(entity_to_json(each)) + "\n" for each in entities) + tail)
    return path


def statuses(result):
    return [json.loads(line)["status"] for line in result.stdout.splitlines()]


@pytest.fixture
def properties(tmp_path):
    return write(tmp_path / "properties.json", prop("P1", constraint("symmetric")))


def test_files_are_the_whole_wiki_unless_partial_or_damaged(tmp_path, properties):
    items = write(tmp_path / "items.json", entity("Q1", P1="Q2"))
    result = wikimend("check", properties, items)
    assert (statuses(result), "whole wiki" in result.stderr) == (["warning"], True)
    assert statuses(wikimend("check", properties, items, "--partial", "--all")) == ["unknown"]
    write(items, entity("Q1", P1="Q2"), tail='{"id": "Q2", "cla')
    result = wikimend("check", properties, items)
    assert (statuses(result), "items.json, line 2" in result.stderr) == ([], True)


def test_ids_come_from_the_environment(tmp_path):
    wiki = write(tmp_path / "wiki.json", entity("P1", P9=claim("Q7")), entity("Q1", P1=["a", "b"]))
    result = wikimend("check", wiki, check=False)
    assert (result.returncode, "No property in the files has a constraint" in result.stderr) == (1, True)
    env = {
        "WIKIMEND_CONSTRAINTS__PROPERTIES__CONSTRAINT": "P9",
        "WIKIMEND_CONSTRAINTS__TYPES__SINGLE_BEST": "Q7",
    }
    assert statuses(wikimend("check", wiki, env=env)) == ["warning", "warning"]
