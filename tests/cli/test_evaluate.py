import json
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from photoevents.cli.main import main
from photoevents.demo.samples import jpeg
from photoevents.detect.methods import METHODS

MONTHS = [datetime(2026, month, 1, 12, minute) for month in range(1, 10) for minute in range(8)]


@pytest.fixture(autouse=True)
def timelines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name, months in {"monthly": 1, "quarterly": 3, "yearly": 12}.items():
        rows = [f"{taken},e{(taken.month - 1) // months}\n" for taken in MONTHS]
        Path(f"{name}.csv").write_text("taken,event\n" + "".join(rows))


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


def results(*arguments):
    result = evaluate(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_source_is_scored_and_then_their_mean():
    monthly, quarterly, mean = results("monthly.csv", "quarterly.csv", "--method", "threshold")
    assert (monthly["f_score"], monthly["nmi"]) == (1, 1)
    expected = {"photos": 72, "events": 3, "found": 9, "precision": 0.25, "recall": 1, "bcubed_f1": 0.5}
    assert expected.items() <= quarterly.items()
    assert (mean["source"], mean["f_score"]) == (None, 0.7)


def test_the_table_has_every_method_that_needs_no_pictures():
    lines = evaluate("monthly.csv").stdout.splitlines()
    assert lines[0] == "monthly.csv: 72 photos in 9 events"
    assert [line.split()[0].rstrip("*") for line in lines[2:-2]] == [m for m in METHODS if m != "joint"]
    assert lines[2].split()[:5] == ["auto", "9", "1.000", "1.000", "1.000"]


def test_learners_are_cross_validated_unless_trained():
    (alone,) = results("monthly.csv", "--method", "lvq")
    trained, other = results("quarterly.csv", "--method", "lvq", "--method", "auto", "--train", "monthly.csv")
    assert (alone["cross_validated"], alone["f_score"]) == (True, 1)
    assert (trained["cross_validated"], trained["found"], other["found"]) == (False, 9, 9)


def test_too_few_labels_stop_only_a_method_that_was_asked_for():
    assert "lvq" not in [result["method"] for result in results("yearly.csv")]
    assert "yearly.csv: The method lvq can't learn" in evaluate("yearly.csv").stderr
    assert evaluate("yearly.csv", "--method", "lvq").exit_code == 2


@pytest.mark.parametrize("rows", [1, 2, 3, 4])
def test_tiny_timelines_are_scored(rows):
    Path("tiny.csv").write_text("taken,event\n" + "2026-01-01,a\n" * rows)
    assert {result["f_score"] for result in results("tiny.csv")} == {1}


def test_a_tree_of_event_folders():
    for taken in MONTHS[:24]:
        path = Path("sorted", f"Party {taken.month}", f"{taken.minute}.jpg")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg(taken))
    found = results("sorted", "--method", "auto", "--method", "joint")
    assert [(result["events"], result["f_score"]) for result in found] == [(3, 1), (3, 1)]


def test_a_source_without_labels_is_refused():
    Path("bare.csv").write_text("taken\n2026-01-01\n")
    result = evaluate("monthly.csv", "bare.csv")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "bare.csv has no labelled photos" in result.stderr


def test_the_docs_list_every_method():
    page = (Path(__file__).parents[2] / "docs" / "methods.md").read_text()
    assert [name for name in METHODS if f"| `{name}` |" not in page] == []
