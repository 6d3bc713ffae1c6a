import os
import pty
import subprocess
import sys
from datetime import datetime

import pytest

from photoevents.demo import samples
from photoevents.service.intake import rounds
from photoevents.service.reading import examination
from tests.harness import contents, put, shoot


def counts(summary):
    outcomes = ("filed", "duplicate", "edited", "deleted", "ignored", "held", "failed")
    return {outcome: summary[outcome] for outcome in outcomes if summary[outcome]}


def test_a_card_becomes_one_folder_per_event(home):
    shoot(home.card / "DCIM", "2024-05-03T10:00", 8)
    shoot(home.card / "DCIM", "2024-06-20T18:00", 2)
    put(home.card / "scan.jpg", samples.jpeg(None))
    card = contents(home.card)

    output = home.cli("import", home.card).stdout

    assert output == "11 filed, 0 duplicate, 0 ignored, 0 failed.\nEvery photo is safe in the library.\n"
    assert home.sizes() == {"2024/2024-05-03": 8, "2024/2024-06 Snapshots": 2, "Undated": 1}
    assert sorted(home.files().values()) == sorted(card.values())
    assert contents(home.card) == card


@pytest.mark.parametrize(("mode", "sources_left", "links"), [("copy", 6, 1), ("move", 0, 1), ("link", 6, 2)])
def test_each_mode_keeps_bytes_and_modification_times(home, mode, sources_left, links):
    for path in shoot(home.card, "2024-05-03T10:00"):
        os.utime(path, ns=(0, 1_714_730_400_123_456_789))
    card = contents(home.card)
    home.cli("import", home.card, "--mode", mode)
    assert home.files() == {f"2024/2024-05-03/{name}": content for name, content in card.items()}
    stats = [(home.library / path).stat() for path in home.files()]
    assert {(found.st_mtime_ns, found.st_nlink) for found in stats} == {(1_714_730_400_123_456_789, links)}
    assert len(contents(home.card)) == sources_left


def test_the_summary_tells_the_outcomes_apart_and_one_bad_file_stops_nothing(home, monkeypatch):
    photo, *_, unreadable = shoot(home.card, "2024-05-03T10:00", 7)
    put(home.card / "twin.jpg", photo.read_bytes())
    put(home.card / "notes.txt", b"shopping list")
    put(home.card / "Thumbs.db", b"x")
    put(home.card / "empty.jpg", b"")
    put(home.card / "cut.jpg", samples.jpeg(datetime(2024, 5, 3), size=9000)[:4000])
    real_open = os.open

    def refusing(path, *arguments, **options):  # root may read any file
        if path == str(unreadable):
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", refusing)
    (summary,) = home.cli_json("import", home.card, expect=1)
    assert counts(summary) == {"filed": 6, "duplicate": 1, "ignored": 2, "held": 2, "failed": 1}
    result = home.cli("import", home.card, expect=1)
    assert "not safe to format" in result.stdout
    assert f"Failed: {unreadable}: it can't be read: Permission denied." in result.stderr
    assert f"Held back: {home.card}/empty.jpg: it is empty." in result.stderr
    assert f"{home.card}/cut.jpg: " in home.cli("status").stdout

    monkeypatch.setattr(os, "open", real_open)
    (home.card / "empty.jpg").unlink()
    (summary,) = home.cli_json("import", home.card, "--incomplete")
    assert (summary["filed"], summary["safe"]) == (2, True)
    assert home.call("status")["held"] == 0


@pytest.mark.parametrize("exists", [False, True])
def test_a_dry_run_shows_the_real_plan_and_changes_nothing(home, exists):
    if exists:
        home.take(shoot(home.root / "earlier", "2024-05-03T09:00", 2)[0].parent)
    shoot(home.card, "2024-05-03T10:00")
    before = home.files(), exists and home.call("status")

    (plan,) = home.cli_json("import", home.card, "--dry-run", "--mode", "move")

    assert (home.files(), exists and home.call("status")) == before
    assert home.library.exists() == exists
    assert {move["from"] for move in plan["moves"]} >= set(map(str, home.card.iterdir()))
    assert home.take()["filed"] == plan["filed"] == 6
    assert {move["to"] for move in plan["moves"]} == set(home.files())


def test_an_unchanged_file_is_not_read_again_and_a_changed_one_is(home, monkeypatch):
    first, *_ = shoot(home.card, "2024-05-03T10:00")
    home.take()
    opened, real = [], examination._examine_open
    monkeypatch.setattr(examination, "_examine_open", lambda d, job, f: opened.append(job.path) or real(d, job, f))
    assert counts(home.take()) == {"duplicate": 6}
    assert opened == []

    found = first.stat()
    first.write_bytes(samples.jpeg(datetime(2024, 5, 3, 10), salt="another"))
    os.utime(first, ns=(found.st_atime_ns, found.st_mtime_ns))
    assert counts(home.take()) == {"filed": 1, "duplicate": 5}
    assert opened == [str(first)]


def test_a_large_duplicate_from_elsewhere_is_recognised_without_being_copied(home, monkeypatch):
    shoot(home.card, "2024-05-03T10:00", size=400_000)
    home.take()
    remounted = home.card.rename(home.root / "remounted")
    lookalike = shoot(home.root / "other", "2024-05-03T10:00", 1, size=400_000, camera="Demo Camerb")[0]
    written, real = [], examination.Disk.write
    monkeypatch.setattr(examination.Disk, "write", lambda *arguments: written.append(1) or real(*arguments))
    assert counts(home.take(remounted, lookalike)) == {"filed": 1, "duplicate": 6}
    assert len(written) == 1


def test_many_rounds_in_worker_processes_give_what_one_round_gives(home, monkeypatch):
    for day in range(1, 29, 3):
        shoot(home.card / str(day % 4), datetime(2024, 2, day, 9), 130, minutes=1)
    (plan,) = home.cli_json("import", home.card, "--dry-run")
    monkeypatch.setattr(rounds, "ROUND_FILES", 1000)
    assert counts(home.take()) == {"filed": 1300}
    assert set(home.files()) == {move["to"] for move in plan["moves"]}
    assert home.problems() == []


def test_a_terminal_gets_a_progress_bar(home):
    shoot(home.card, "2024-05-03T10:00", 3000, minutes=1)
    screen, terminal = pty.openpty()
    at_once = "from photoevents.cli import main, progress; progress._DELAY_SECONDS = 0; main.main()"
    command = [sys.executable, "-c", at_once, "import", home.card, "--library", home.library]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as reader, pytest.raises(OSError, match="Input/output"):
            while True:
                shown += reader.read(4096)
        assert run.stdout.read().startswith(b"3000 filed")
    assert b"Importing" in shown
    assert b"/3000" in shown


def test_import_goes_through_a_running_daemon(home, daemon):
    daemon.start()
    shoot(home.card, "2024-05-03T10:00")
    (summary,) = home.cli_json("import", home.card, "--owner", "Anna")
    assert counts(summary) == {"filed": 6}
    assert {photo["owner"] for photo in daemon.call("current")["photos"]} == {"Anna"}
    daemon.stop()


def test_a_daemons_own_settings_never_turn_a_copy_into_a_move(home, daemon):
    daemon.start("--config", put(home.root / "moving.toml", b'mode = "move"'))
    shoot(home.card, "2024-05-03T10:00")
    home.cli("import", home.card)
    assert len(contents(home.card)) == len(home.files()) == 6


def test_control_codes_and_odd_bytes_in_names_never_reach_the_terminal(home):
    put(home.card / os.fsdecode(b"\x1b[2Jf\xeate.jpg"), b"")
    result = home.cli("import", home.card, expect=1)
    assert "\\x1b[2Jf\\xeate.jpg" in result.stderr
    assert "\x1b" not in result.output + home.cli("status").output + home.cli("status", "--json").output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent"], "does not exist"),
        (["library/2024"], "inside the library"),
        (["card", "--owner", ""], "owner"),
        (["card", "--config", "bad.toml"], "`event_folder`"),
    ],
)
def test_a_wrong_call_exits_2_and_makes_no_library(home, monkeypatch, words, message):
    monkeypatch.chdir(home.root)
    home.card.mkdir()
    (home.library / "2024").mkdir(parents=True)
    put(home.root / "bad.toml", b'event_folder = "../{dates}"')
    assert message in home.cli("import", *words, expect=2).stderr
    assert not (home.library / ".photoevents").exists()
