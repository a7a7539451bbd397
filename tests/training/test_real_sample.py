"""What the default model scores on real repairs that it was not trained on."""

import gzip
import json
import shutil

import pytest

from tests.command_line import wikimend
from tests.shared_data import shared

DATA = shared("bass-sample")


@pytest.fixture(scope="module")
def systems(sample_model):
    return json.loads(wikimend("evaluate", DATA, "--split", "dev", "--model", sample_model, "--json").stdout)[
        "systems"
    ]


@pytest.fixture(scope="module")
def data_without_answers(tmp_path_factory):
    data = tmp_path_factory.mktemp("blanked")
    shutil.copyfile(DATA / "constraints.tsv", data / "constraints.tsv")
    (data / "constraint-corrections").mkdir()
    for path in DATA.glob("*/*.dev.*"):
        rows = [line.split(b"\t") for line in gzip.decompress(path.read_bytes()).split(b"\n") if line]
        repair = [b"<a>", b"<b>", b"<c>", b"<http://wikiba.se/history/ontology#addition>"]
        lines = [
            [row[0], b"<http://www.wikidata.org/revision/1>", *row[2:9], *repair, *row[-3:]] for row in rows
        ]
        (data / path.relative_to(DATA)).write_bytes(gzip.compress(b"\n".join(map(b"\t".join, lines)), 1))
    return data


@pytest.mark.parametrize(("system", "floor"), [("bass", 0.52), ("corhist+", 0.60), ("tenor", 0.74)])
def test_micro_f(systems, system, floor):
    assert systems[system]["total"]["micro"]["f"] >= floor


def test_tenor_generalises_and_its_confidence_can_be_believed(systems):
    tenor = systems["tenor"]
    assert tenor["total"]["macro"]["f"] >= 0.56
    assert tenor["unseen_revisions"]["micro"]["f"] >= 0.70
    assert tenor["precision_at_90_confidence"] >= 0.90
    assert tenor["coverage_at_90_confidence"] >= 0.40
    for family in tenor["types"].keys() - {"distinct"}:
        best_other = max(systems[name]["types"][family]["micro"]["f"] for name in ("bass", "corhist+"))
        assert tenor["types"][family]["micro"]["f"] >= best_other - 0.02, family


@pytest.mark.parametrize("system", ["bass", "corhist+", "tenor"])
def test_answers_do_not_depend_on_the_revision_and_repair_columns(
    sample_model, data_without_answers, systems, system
):
    real, blanked = (
        wikimend(
            "suggest", data, "--split", "dev", "--model", sample_model, "--system", system
        ).stdout.splitlines()
        for data in (DATA, data_without_answers)
    )
    assert real == blanked
    lines = list(map(json.loads, real))
    assert len(lines) == 3_500
    assert sum(bool(line["add"] or line["delete"]) for line in lines) == systems[system]["total"]["answered"]
