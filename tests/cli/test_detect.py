import csv
import io
import random
from datetime import date, datetime, timedelta

import pytest
from click.testing import CliRunner

from photoevents.cli.main import main
from photoevents.demo.samples import jpeg
from photoevents.detect.methods import METHODS
from tests.shared_data import shared


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def detect(*arguments, content=None):
    if content is not None:
        with open("in.csv", "wb") as file:
            file.write(content.encode(errors="surrogateescape"))
    return CliRunner().invoke(main, ["detect", *map(str, arguments)], catch_exceptions=False)


def events(result):
    assert result.exit_code == 0, result.stderr
    return [row["event"] for row in csv.DictReader(io.StringIO(result.stdout))]


def test_rows_come_back_in_their_order_with_every_cell():
    result = detect(
        "in.csv", content='note,taken\n"a, b",2026-09-05 15:00\n caf\udce9,2026-03-01\nx,2026-09-05 16:00\n'
    )
    assert result.stdout_bytes == (
        b'note,taken,event\n"a, b",2026-09-05 15:00,2\n caf\xe9,2026-03-01,1\nx,2026-09-05 16:00,2\n'
    )


def test_an_old_event_column_is_replaced():
    result = detect("in.csv", content="Event;Taken\nold;2026-03-01\nother;2026-03-01\n")
    assert result.stdout == "event,Taken\n1,2026-03-01\n1,2026-03-01\n"


def trips(starts, label):
    """Trips of five days, with a photo every hour of the day."""
    days = [(start, date(2026, 1, 1) + timedelta(start + day)) for start in starts for day in range(5)]
    return "".join(f"{day} {hour}:00,{label(start, day)}\n" for start, day in days for hour in range(10, 20))


def test_parts_are_numbered_through_the_whole_timeline_and_replace_old_ones():
    result = detect("in.csv", "--parts", content="taken,Part\n,old\n" + trips([0, 60], lambda *_: "old"))
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert list(rows[0]) == ["taken", "part", "event"]
    found = list(dict.fromkeys((row["event"], row["part"]) for row in rows))
    assert found == [("", ""), *((str(1 + part // 5), str(1 + part)) for part in range(10))]


def test_auto_learns_from_the_rows_that_are_labelled():
    rows = trips(range(0, 300, 60), lambda start, day: day if start < 240 else "")
    result = detect("in.csv", "--train", "in.csv", content="taken,event\n" + rows)
    assert len(set(events(result))) == 25
    assert "each day is an event" in result.stderr
    assert len(set(events(detect("in.csv")))) == 5


def test_a_header_alone_gives_a_header():
    assert detect("in.csv", content="taken\n").stdout == "taken,event\n"


def test_a_row_without_a_time_gets_no_event_and_a_note():
    result = detect("in.csv", content="taken,name\n,a\n2026-03-01,b\n")
    assert events(result) == ["", "1"]
    assert "1 of 2 photos have no time" in result.stderr


@pytest.mark.parametrize("method", [name for name in METHODS if not METHODS[name].needs_pictures])
def test_shuffled_rows_get_the_same_events(method):
    sample = shared("timelines", "other", "sed2013_sample.csv")
    options = ["--method", method, *(["--train", sample] if METHODS[method].learns else [])]
    header, *rows = sample.read_text().splitlines()
    random.Random(0).shuffle(rows)
    shuffled = detect("in.csv", *options, content="\n".join([header, *rows]))
    assert len(set(events(shuffled))) > 1
    assert sorted(shuffled.stdout.splitlines()) == sorted(detect(sample, *options).stdout.splitlines())


def test_granularity_and_date_order():
    content = "taken\n01/02/2026\n02/02/2026\n"
    options = ["in.csv", "--method", "threshold", "--date-order"]
    assert events(detect(*options, "dmy", content=content)) == ["1", "1"]
    assert events(detect(*options, "dmy", "--granularity", "1")) == ["1", "2"]
    assert events(detect(*options, "mdy")) == ["1", "2"]


@pytest.mark.parametrize("method", ["auto", "joint"])
def test_a_folder_of_photos(tmp_path, method):
    (tmp_path / "card").mkdir()
    for n in range(12):
        (tmp_path / "card" / f"{n:02}.jpg").write_bytes(jpeg(datetime(2026, 9 - n // 6 * 4, 1, 12, n)))
    result = detect("card", "--method", method)
    assert events(result) == ["2"] * 6 + ["1"] * 6
    assert (tmp_path / "cache" / "photoevents").exists() == (method == "joint")
    assert detect("in.csv", content=result.stdout).stdout == result.stdout


def test_a_social_method_warns_about_one_owner():
    result = detect("in.csv", "--method", "social-vote", content="taken\n2026-03-01\n")
    assert events(result) == ["1"]
    assert "many owners" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv: No such file"),
        (["in.csv", "--method", "lvq"], "Pass --train"),
        (["in.csv", "--method", "lvq", "--train", "in.csv"], "in.csv has no labelled photos"),
        (["in.csv", "--method", "joint"], "compares pictures, and in.csv has none"),
        (["in.csv", "--method", "phototoc", "--parts"], "finds no parts"),
        (["in.csv", "--method", "magic"], "'auto'"),
        (["in.csv", "--granularity", "nan"], "granularity"),
    ],
)
def test_wrong_calls_exit_2_and_print_no_rows(arguments, message):
    result = detect(*arguments, content="taken\n2026-03-01\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
