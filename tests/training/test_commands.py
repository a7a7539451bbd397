import gzip
import json
import shutil
import signal
import subprocess
import sys

import pytest

from tests.command_line import wikimend
from tests.tiny_data import CONSTRAINTS, past_repairs, write_split
from wikimend.repairs.paper.definitions import write_definitions
from wikimend.repairs.paper.folder import corrections_path
from wikimend.suggesters.model import Model


@pytest.fixture
def data(tiny_data, tmp_path):
    return shutil.copytree(tiny_data, tmp_path / "data")


def evaluate(data, model, *options, split="dev"):
    return json.loads(
        wikimend("evaluate", data, "--split", split, "--model", model, "--json", *options).stdout
    )


def test_the_learned_systems_learn_all_nine_types(tiny_data, tiny_model):
    systems = evaluate(tiny_data, tiny_model, split="test")["systems"]
    for name in Model(tiny_model).curator_systems:
        assert len(systems[name]["types"]) == 9
        assert systems[name]["total"]["micro"]["f"] > 0.9 > systems["majority"]["total"]["micro"]["f"]


def test_training_is_repeatable_and_reads_only_the_train_files(data, tiny_model, tmp_path):
    for path in [*data.glob("*/*.dev.*"), *data.glob("*/*.test.*")]:
        path.write_bytes(b"not to be opened")
    result = wikimend("train", data, "--out", tmp_path / "again")
    assert Model(tmp_path / "again").card.files == Model(tiny_model).card.files
    assert "Bass: training" in result.stderr
    assert result.stdout == ""


def test_one_row_is_enough_to_train_on(tmp_path):
    write_split(tmp_path, "train", past_repairs(1)[:1])
    write_definitions(tmp_path / "constraints.tsv", CONSTRAINTS)
    wikimend("train", tmp_path, "--out", tmp_path / "model")
    report = evaluate(tmp_path, tmp_path / "model", split="train")
    assert report["trained_on_split"]
    assert report["systems"]["bass"]["total"]["right"] == 1


def test_a_truncated_file_leaves_the_earlier_model_and_nothing_else(data, tiny_model, tmp_path):
    out = shutil.copytree(tiny_model, tmp_path / "models" / "model")
    path = corrections_path(data, "valueType", "train")
    path.write_bytes(path.read_bytes()[:-30])
    result = wikimend("train", data, "--out", out, "--system", "majority", check=False)
    assert result.returncode == 1
    assert f"Error: {path} is truncated" in result.stderr
    assert Model(out).card == Model(tiny_model).card
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_midway_leaves_nothing(tiny_data, tmp_path, stop):
    command = [sys.executable, "-m", "wikimend", "train", tiny_data, "--out", tmp_path / "model"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Reading train" in line)
        process.send_signal(stop)
        assert "Aborted" in process.stderr.read()
    assert list(tmp_path.iterdir()) == []


def test_a_model_is_replaced_but_other_files_never_are(tiny_data, tmp_path):
    for system in ("add", "delete"):
        wikimend("train", tiny_data, "--out", tmp_path, "--system", system)
    assert list(Model(tmp_path).card.systems) == ["delete"]
    (tmp_path / "notes.txt").write_text("mine")
    result = wikimend("train", tiny_data, "--out", tmp_path, "--system", "add", check=False)
    assert "notes.txt is not part of a model" in result.stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_malformed_rows_are_counted_on_the_card(data, tmp_path):
    path = corrections_path(data, "oneOf", "train")
    path.write_bytes(path.read_bytes() + gzip.compress(b"[bold]oops\n"))
    result = wikimend("train", data, "--out", tmp_path / "model", "--system", "delete", "--also", "dev")
    assert f"{path.name}, line 41: row skipped: it has 1 tab-separated columns" in result.stderr
    card = Model(tmp_path / "model").card
    assert (card.training_rows, card.malformed_rows, card.splits) == (500, 1, ("train", "dev"))


def test_suggest_spells_terms_as_the_row_does(tiny_data, tiny_model):
    output = wikimend(
        "suggest", tiny_data, "--split", "dev", "--model", tiny_model, "--system", "delete"
    ).stdout
    path = corrections_path(tiny_data, "distinct", "dev")
    cells = gzip.decompress(path.read_bytes()).decode().split("\t")
    first = next(line for line in map(json.loads, output.splitlines()) if line["file"] == path.name)
    assert list(first) == ["file", "line", "add", "delete", "confidence"]
    assert (first["line"], first["add"], first["delete"]) == (1, None, cells[2:5])
    assert "\\u00E9" in cells[4]


def test_the_tables_name_every_type_and_system_within_80_columns(tiny_data, tiny_model):
    terminal = {"TTY_COMPATIBLE": "1", "COLUMNS": "80", "TERM": "xterm"}
    output = wikimend("evaluate", tiny_data, "--split", "dev", "--model", tiny_model, env=terminal).stdout
    assert "…" not in output
    expected = [rule.family for rule in CONSTRAINTS] + [
        card.title for card in Model(tiny_model).card.systems.values()
    ]
    assert all(word in output for word in [*expected, "Macro", "incidents", "precision"])


def test_the_html_report_stands_alone_and_has_the_retrained_figures(data, tmp_path):
    write_split(data, "dev", past_repairs(10, start=250, seed=1))
    model, page = tmp_path / "model", tmp_path / "report.html"
    wikimend("train", data, "--out", model, "--system", "corhist+", "--system", "delete")
    report = evaluate(data, model, "--html", page)
    assert report["systems"]["delete"]["unseen_revisions"] is None
    assert [run["training_rows"] for run in report["learning_curve"]] == [50, 100, 200, 400]
    assert (report["time_split"]["training_rows"], report["time_split"]["scored_rows"]) == (300, 50)
    text = page.read_text("utf-8")
    assert text.count("<svg") == 3
    assert not any(outside in text for outside in ("src=", 'href="http', "<script", "<link"))
