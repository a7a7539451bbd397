import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from tests.app.curator import read_csv
from tests.app.scripted import abstaining, adding, deleting, finding
from wikimend.curation.wikis import PRACTICE
from wikimend.study.agreement import AgreementRow, wilson_interval
from wikimend.study.export import ExportedDecision
from wikimend.study.spreadsheet import csv_chunks

COUNTS = ("judged", "accepted", "rejected", "not_chosen", "later_accepted", "no_suggestion", "skipped")


def test_agreement_by_system_type_and_wiki(intake, curator, client):
    scan = intake(a=adding(), b=lambda case: deleting()(case) + adding(0.1)(case), c=abstaining)
    scan.add([finding(1), finding(2), finding(3), finding(4, "oneOf"), finding(5)])
    intake(PRACTICE, a=adding()).add([finding(6)])
    steps = [(1, "accept", 0), (2, "reject", 0), (2, "accept", 1), (3, "skip", None), (4, "reject_all", None)]
    for number, action, choice in [*steps, (5, "accept", 0), (5, "take_back", None), (6, "accept", 0)]:
        curator.decide(f"Q{number}", action, choice)
    rows = {
        (row["wiki"], row["system"], row["constraint_type"]): row for row in curator.get("agreement")["rows"]
    }

    def counts(*key):
        return [rows[key][name] for name in COUNTS]

    assert counts("wiki.example", "a", None) == [3, 1, 2, 0, 0, 0, 1]
    assert counts("wiki.example", "a", "oneOf") == [1, 0, 1, 0, 0, 0, 0]
    assert counts("wiki.example", "b", None) == [3, 1, 1, 1, 1, 0, 1]
    assert counts("wiki.example", "c", None) == [0, 0, 0, 0, 0, 3, 0]
    assert counts("practice", "a", None) == [1, 1, 0, 0, 0, 0, 0]
    assert rows["wiki.example", "a", None]["acceptance"] == pytest.approx(1 / 3)
    assert rows["wiki.example", "c", None]["acceptance"] is None
    assert len(read_csv(client.get("/api/agreement.csv").text)) == len(rows)


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (1, 1), (0, 20), (81, 263), (999, 1000)])
def test_wilson_interval_matches_statsmodels(successes, trials):
    assert wilson_interval(successes, trials) == pytest.approx(
        proportion_confint(successes, trials, method="wilson")
    )


@given(st.text('=+-@ \t\r\n;,"a1', max_size=8))
def test_no_cell_is_a_formula_whichever_separator_is_assumed(text):
    written = "".join(csv_chunks(["first", "second"], [[text, text]]))
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator):
            assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in row)
    assert read_csv(written)[0]["second"].replace("'", "") == text


def test_every_exported_column_is_documented(pytestconfig):
    guide = (pytestconfig.rootpath / "docs" / "researchers.md").read_text(encoding="utf-8")
    assert [
        name for name in (*ExportedDecision._fields, *AgreementRow.model_fields) if f"`{name}`" not in guide
    ] == []
