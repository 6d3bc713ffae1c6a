"""The recipes of docs/automation.md, run as they are printed, with the real tools."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness import COMMAND, contents, put, shoot, wait_for
from tests.service.test_hooks import configure
from tests.shared_data import unavailable

PAGE = Path(__file__).parents[2] / "docs/automation.md"
SYSTEM_PYTHON = "/usr/bin/python3"


def recipe(heading):
    """The blocks of code under that heading."""
    section = PAGE.read_text(encoding="utf-8").partition(f"### {heading}")[2].partition("\n##")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        unavailable(f"needs {', '.join(missing)}")


@pytest.fixture
def notices(private_folders, tmp_path, monkeypatch):
    """The log of a stand-in for the desktop's notification server, on a bus of this test's own."""
    need("jq", "notify-send", "dbus-daemon", SYSTEM_PYTHON)
    if subprocess.run([SYSTEM_PYTHON, "-c", "import dbusmock"], capture_output=True).returncode:
        unavailable("needs python3-dbusmock")
    address, log = f"unix:path={private_folders}/bus", tmp_path / "notices"
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
    commands = {
        private_folders / "bus": ["dbus-daemon", "--session", "--nofork", f"--address={address}"],
        log: [SYSTEM_PYTHON, "-m", "dbusmock", "--template", "notification_daemon", "--logfile", log],
    }
    processes = []
    for sign_of_life, command in commands.items():
        processes.append(subprocess.Popen(command))
        wait_for(sign_of_life.exists)
    yield log
    for process in processes[::-1]:
        process.kill()
        process.wait()


def test_the_notice_says_whether_the_card_is_safe(home, daemon, notices):
    configure(*recipe("A notice"))
    daemon.start()
    good, bad = home.root / "--good $(card)", home.root / "bad"
    shoot(good, "2024-05-03T10:00")
    put(bad / "CUT.JPG", shoot(bad, "2024-06-08T10:00")[0].read_bytes()[:-100])
    home.cli("import", good)
    home.cli("import", bad, expect=1)
    wait_for(lambda: notices.read_text().count(" Notify ") == 2)
    first, second = (line for line in notices.read_text().splitlines() if " Notify " in line)
    assert f'"Safe: {good}" "Every photo is safe' in first
    assert f'"Not safe: {bad}"' in second and "not safe" in second
    daemon.stop()


def test_the_restic_copy_is_restored_and_passes_verify(home):
    need("restic")
    password = put(home.root / "password", b"secret")
    places = {"/mnt/backup/photos": home.root / "repository", "/home/me/restic-password": password}
    blocks = recipe("A second copy")
    init, hook, restore = (re.sub("|".join(places), lambda place: str(places[place[0]]), text) for text in blocks)

    def shell(script):
        own_command = f'photoevents() {{ {shlex.join(COMMAND)} "$@"; }}\n'
        return subprocess.run(["sh", "-e", "-c", own_command + script], capture_output=True, text=True)

    assert shell(init).returncode == 0
    configure(hook)
    shoot(home.card, "2024-05-03T10:00")
    assert home.cli("import", home.card, "--name", "Garden party").stderr == ""
    restored = shell(restore)
    assert restored.returncode == 0, restored
    copy = Path.home() / "Restored"
    assert contents(copy) == home.files() and len(home.files()) == 6

    # The checksums come with the copy, so damage shows even on a machine that has never seen the library.
    shutil.rmtree(os.environ["XDG_DATA_HOME"])
    photo = next(copy.glob("2024/*/*.JPG"))
    times, content = photo.stat(), photo.read_bytes()
    photo.write_bytes(content[:-20] + bytes([content[-20] ^ 1]) + content[-19:])
    os.utime(photo, ns=(times.st_atime_ns, times.st_mtime_ns))
    damaged = shell(restore.splitlines()[-1])
    assert damaged.returncode == 1 and photo.name in damaged.stdout + damaged.stderr


def test_what_the_catalogs_keep_in_the_library_is_left_alone(home):
    shoot(home.card, "2024-05-03T10:00")
    home.take()
    put(home.library / ".ppignore", b"Undone\nTrashed\n")
    put(home.library / "digikam4.db", b"SQLite format 3\0" + bytes(4080))
    deleted = next(home.library.glob("2024/*/*.JPG"))
    in_trash = put(home.library / ".dtrash/files" / deleted.name, deleted.read_bytes())
    deleted.unlink()
    assert [event["count"] for event in home.cli_json("events")] == [5]
    home.cli("refile")
    assert home.problems() == []
    assert all(path.exists() for path in (in_trash, home.library / ".ppignore", home.library / "digikam4.db"))
