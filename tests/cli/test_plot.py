import sys
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from photoevents.cli.main import main
from photoevents.demo.samples import jpeg


@pytest.fixture(autouse=True)
def timeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    for name in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / name.lower()))
    rows = [f"{datetime(2026, month, 9, 12, n)},e{month}\n" for month in range(1, 7) for n in range(8)]
    Path("in.csv").write_text("taken,event\n" + "".join(rows))


def plot(*arguments):
    return CliRunner().invoke(main, ["plot", *arguments], catch_exceptions=False)


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_the_suffix_chooses_the_format(name, start):
    assert plot("in.csv", "--method", "similarity", "-o", name).stdout == f"{name}\n"
    assert Path(name).read_bytes().startswith(start)


def test_a_range_includes_its_first_and_last_day():
    plot("in.csv", "--from", "2026-02-09", "--to", "2026-04-09", "-o", "a.svg")
    assert "2026-02-09 to 2026-04-09: 24 photos in 3 events" in Path("a.svg").read_text()


def test_two_photos_from_the_year_2_are_enough():
    Path("old.csv").write_text("taken\n0002-01-01\n0002-01-01\n")
    assert plot("old.csv", "-o", "a.svg").exit_code == 0
    assert "0002-01-01: 2 photos in 1 event" in Path("a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--from", "2027-01-01"], "The photos run from 2026-01-09 to 2026-06-09"),
        (["-o", "photo.jpg"], "must end in .png, .svg or .pdf"),
        (["-o", "missing/a.png", "--method", "similarity"], "Cannot write missing/a.png: No such file"),
    ],
)
def test_wrong_calls_say_why(arguments, message):
    result = plot("in.csv", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_without_a_source_it_draws_the_library():
    Path("card").mkdir()
    for n in range(12):
        Path("card", f"{n}.jpg").write_bytes(jpeg(datetime(2026, 1 + n // 6 * 4, 1, 12, n)))
    assert plot("--library", "Events").exit_code == 2
    assert CliRunner().invoke(main, ["import", "card", "--library", "Events"]).exit_code == 0
    assert plot("--library", "Events", "--from", "2026", "-o", "a.svg").exit_code == 0
    assert "12 photos in 2 events" in Path("a.svg").read_text()
    assert "need a SOURCE" in plot("--library", "Events", "--granularity", "1").stderr


def test_without_matplotlib_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = plot("in.csv")
    assert result.exit_code == 2
    assert "pipx inject photoevents matplotlib" in result.stderr
