import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from photoevents import __version__
from photoevents.cli.main import main
from tests.harness import COMMAND, put, shoot, wait_for
from tests.shared_data import unavailable


@pytest.fixture
def filed(home):
    shoot(home.card, "2023-12-30T10:00", 12)
    shoot(home.card, "2024-05-03T10:00", 8)
    shoot(home.card, "2024-06-20T18:00", 6)
    home.take()
    return home


def test_version():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"photoevents, version {__version__}\n"


def test_events_are_listed_oldest_first_within_a_range(filed):
    first, second, third = filed.cli_json("events")
    assert first.items() >= {"start": "2023-12-30T10:00:00", "end": "2023-12-30T10:55:00", "count": 12}.items()
    assert (first["name"], first["folder"]) == ("2023-12-30", "2023/2023-12-30")
    assert filed.cli_json("events", "--from", "2024") == [second, third]
    assert filed.cli_json("events", "--from", "2023-12-30T10:50", "--to", "2024-05-03") == [first, second]
    assert "2024/2024-06-20" in filed.cli("events", "--from", "2024-06", "--to", "2024-06").stdout
    assert "isn't a date" in filed.cli("events", "--from", "03/05/2024", expect=2).stderr


def test_status(filed):
    (status,) = filed.cli_json("status")
    assert status.items() >= {"photos": 26, "events": 3, "pending": 0, "held": 0, "seq": 3, "running": False}.items()
    assert "26 photos in 3 events" in filed.cli("status").stdout


@pytest.mark.parametrize("command", ["status", "events", "verify", "undo"])
def test_only_import_and_run_make_a_library(home, command):
    assert "There is no library" in home.cli(command, expect=2).stderr
    assert not home.library.exists()


@pytest.mark.parametrize("running", [False, True])
def test_corrections_take_ids_paths_and_times(filed, daemon, monkeypatch, running):
    if running:
        daemon.start()
    first, second, third = (event["id"] for event in filed.events())
    assert filed.cli_json("rename", first, "Ski trip")[0]["folder"] == "2023/2023-12-30 Ski trip"
    filed.cli("merge", second, third)
    filed.cli("split", second, "2024-06-01")
    monkeypatch.chdir(filed.library / "2023/2023-12-30 Ski trip")
    filed.cli("move", "P12301000_0000.JPG", "2023/2023-12-30 Ski trip/P12301000_0001.JPG", "--to", second)
    filed.cli("shift", "--camera", "demo", "--from", "2024-06", "--by", "-1d")
    assert filed.sizes() == {"2023/2023-12-30 Ski trip": 10, "2024/2024-05-03": 10, "2024/2024-06-19": 6}
    assert "Undid the last shift." in filed.cli("undo").stdout
    assert "2024/2024-06-20" in filed.sizes()
    assert "There is no event 99" in filed.cli("rename", 99, "x", expect=2).stderr
    assert "all is well" in filed.cli("verify").stdout


def test_watch_outlives_a_restart_and_misses_nothing(filed, daemon):
    command = [*COMMAND, "watch", "--json", "--since", "2", "--library", filed.library]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watch:
        try:
            assert json.loads(watch.stdout.readline())["seq"] == 3
            for event, name in zip(filed.events(), ("One", "Two"), strict=False):
                daemon.start().call("rename", id=event["id"], name=name)
                daemon.stop()
            changes = [json.loads(watch.stdout.readline()) for _ in range(2)]
        finally:
            watch.send_signal(signal.SIGINT)
    assert [(change["seq"], change["event"]["name"]) for change in changes] == [(4, "One"), (5, "Two")]
    assert watch.returncode == 0


def test_run_makes_the_default_folders_and_says_where_to_drop_photos(private_folders):
    pictures = Path.home() / "Pictures"
    with subprocess.Popen([*COMMAND, "run"], stderr=subprocess.PIPE, text=True) as run:
        try:
            assert run.stderr.readline() == f"Drop photos into {pictures}/Import\n"
            assert (private_folders / "photoevents.sock").is_socket()
            shoot(pictures / "Import", "2024-05-03T10:00")
            wait_for(lambda: len(list(pictures.glob("Events/2024/2024-05-03/*"))) == 6)
        finally:
            run.terminate()
    assert run.returncode == 0


def test_an_inbox_inside_the_library_is_refused(home):
    assert "inside the library" in home.cli("run", home.library / "in", expect=2).stderr
    assert not home.library.exists()


@pytest.mark.parametrize("words", [["--help"], ["status"], ["events"], ["import", "card"], ["rename", "1", "Walk"]])
def test_light_commands_import_nothing_heavy(filed, words):
    command = [sys.executable, "-X", "importtime", "-m", "photoevents", *words, "--library", filed.library]
    log = subprocess.run(command[:-2] if words == ["--help"] else command, capture_output=True, cwd=filed.root)
    imported = {line.rpartition("|")[2].strip() for line in log.stderr.decode().splitlines()}
    assert log.returncode == 0
    assert "click" in imported
    assert not imported & {"numpy", "aiohttp", "PIL", "exifread", "sqlite_utils", "rich", "watchdog"}


def test_the_shell_completes_commands_and_options():
    def complete(line):
        environment = {"_PHOTOEVENTS_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return CliRunner().invoke(main, env=environment, prog_name="photoevents").stdout.split()

    assert sorted(complete("photoevents re")) == ["plain,refile", "plain,release", "plain,rename"]
    assert complete("photoevents import --mode l") == ["plain,link"]


def test_the_unit_is_valid_and_keeps_an_odd_path_as_one_word(home, tmp_path):
    if not shutil.which("systemd-analyze"):
        unavailable("needs systemd-analyze")
    home.library = tmp_path / 'my "50%" $photos'
    unit = home.cli("service", "install", "--print").stdout
    assert f'--library "{tmp_path}/my \\"50%%\\" $$photos"\n' in unit
    assert {"Type=notify", "TimeoutStartSec=infinity", "Restart=on-failure", "IOSchedulingPriority=7"} <= set(
        unit.splitlines()
    )
    path = put(tmp_path / "photoevents.service", unit.encode())
    check = subprocess.run(["systemd-analyze", "--user", "verify", "--recursive-errors=no", path], capture_output=True)
    assert (check.returncode, check.stderr) == (0, b"")


@pytest.mark.parametrize("failing", ["nothing", "loginctl", "systemctl"])
def test_install_writes_the_unit_turns_on_lingering_and_starts_it(home, tmp_path, monkeypatch, failing):
    for program in ("loginctl", "systemctl"):
        script = f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\necho "no bus" >&2\nexit {int(program == failing)}\n'
        put(tmp_path / "bin" / program, script.encode()).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("LOGNAME", "tester")
    result = home.cli("service", "install", expect=int(failing == "systemctl"))
    assert Path(os.environ["XDG_CONFIG_HOME"], "systemd/user/photoevents.service").is_file()
    if failing == "systemctl":
        assert "no bus" in result.stderr
        return
    assert ("`sudo loginctl enable-linger tester`" if failing == "loginctl" else "Lingering is on") in result.stdout
    assert (tmp_path / "calls").read_text().splitlines() == [
        "--no-ask-password enable-linger tester",
        *("--user daemon-reload", "--user enable photoevents.service", "--user restart photoevents.service"),
    ]


@pytest.mark.parametrize("setting", ["event_folder", "listen"])
def test_install_refuses_a_setting_that_the_service_would_refuse(home, tmp_path, setting):
    config = put(tmp_path / "config.toml", f'{setting} = "{{nonsense}}"'.encode())
    assert setting in home.cli("service", "install", "--print", "--config", config, expect=2).stderr


def test_the_demo_files_a_card_and_leaves_the_home_folder_alone(tmp_path):
    command = [sys.executable, "-m", "photoevents.cli.demo"]
    demo = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert "Every photo is safe" in demo.stdout
    assert "Lisbon" in demo.stdout
    assert not list(Path.home().iterdir())


def test_events_shows_hand_edits_without_a_daemon(filed):
    (filed.library / "2024/2024-05-03").rename(filed.library / "2024/Lake weekend")
    next((filed.library / "2023/2023-12-30").iterdir()).unlink()
    shown = [(event["name"], event["count"]) for event in filed.cli_json("events")]
    assert shown == [("2023-12-30", 11), ("Lake weekend", 8), ("2024-06-20", 6)]


def test_only_commands_that_file_apply_changed_settings(filed):
    other = ["--config", put(filed.root / "other.toml", b'event_folder = "{dates} {name}"\nmin_photos = 7')]
    before = filed.files()
    for words in (["verify"], ["events"], ["status"], ["import", filed.card, "--dry-run"]):
        filed.cli(*words, *other)
    assert "2024/2024-05-03 -> 2024-05-03" in filed.cli("refile", "--dry-run", *other).stdout
    assert filed.files() == before

    filed.cli("import", filed.card, *other)
    assert set(filed.sizes()) == {"2023-12-30", "2024-05-03", "2024/2024-06 Snapshots"}
    filed.cli("rename", 1, "Ski trip")
    filed.cli("verify")
    assert set(filed.sizes()) == {"2023-12-30 Ski trip", "2024-05-03", "2024/2024-06 Snapshots"}
