"""Hooks, with a real daemon and real commands."""

import errno
import json
import os
import sys
from pathlib import Path

import pytest

from photoevents.service.daemon.hooks import Courier
from photoevents.service.location import locate
from photoevents.service.operations.hook_queues import HookQueues
from photoevents.settings import Hook, default_path
from tests.harness import put, shoot, wait_for

MAY, JUNE = "2024-05-03T10:00", "2024-06-08T10:00"

# It writes a line for each call, with all the lines that it got. It fails while the file `broken` is there.
RECORDER = """
import json, os, sys
if os.path.exists(os.path.join(os.path.dirname(sys.argv[1]), "broken")):
    sys.exit("the catalog is down")
with open(sys.argv[1], "a") as calls:
    print(json.dumps([json.loads(line) for line in sys.stdin]), file=calls)
"""


class Recorder:
    def __init__(self, home, on="changed", *words):
        self.file, self.broken = home.root / f"{on}.jsonl", home.root / "broken"
        self.block = block(on, sys.executable, "-S", "-c", RECORDER, self.file, *words)

    def calls(self):
        text = self.file.read_text() if self.file.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]

    def lines(self):
        return [line for call in self.calls() for line in call]


def block(on, *words, timeout_seconds=60):
    return f'[[hook]]\non = "{on}"\nrun = {json.dumps(list(map(str, words)))}\ntimeout_seconds = {timeout_seconds}\n'


def configure(*texts):
    put(Path(default_path()), "\n".join(texts).encode())


def feed(caller, since=0):
    return caller.call("changes", since=since, limit=1000)["changes"]


def warning(daemon):
    return wait_for(lambda: daemon.call("status")["warnings"])[0]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_a_burst_of_changes_comes_in_few_calls_and_a_catalog_can_follow_a_folder(home, daemon):
    hook = Recorder(home)
    configure(hook.block)
    shoot(home.inbox, MAY)
    daemon.start().until(photos=6)
    (event,) = daemon.events()
    for number in range(20):
        daemon.call("rename", id=event["id"], name=f"Party {number}")
    (home.library / "2024/2024-05-03 Party 19").rename(home.library / os.fsdecode(b"2024/f\xeate"))
    wait_for(lambda: "Party" not in daemon.events()[0]["folder"])
    wait_for(lambda: hook.lines() == feed(daemon))
    assert len(hook.calls()) <= 5

    folder = None
    for change in filter(lambda change: change["event"], hook.lines()):
        has_moved = folder not in (None, change["event"]["folder"])
        assert change.get("was", "absent") == (folder if has_moved else "absent")
        folder = change["event"]["folder"]
    assert len(os.listdir(home.library / folder)) == 6
    daemon.stop()


def test_a_change_that_leaves_the_folder_has_no_was_and_one_that_grows_it_has(home):
    shoot(home.card, "2024-05-03T22:00")
    home.take()
    seq = home.call("status")["seq"]
    shoot(home.card, "2024-05-03T22:30")
    home.take()
    shoot(home.card, "2024-05-03T23:00", 30)
    home.take()
    changes = [change for change in feed(home, seq) if change["event"]]
    assert [(change.get("was"), change["event"]["folder"]) for change in changes] == [
        (None, "2024/2024-05-03"),
        ("2024/2024-05-03", "2024/2024-05-03 to 05-04"),
    ]


def test_the_words_reach_the_program_as_they_are_in_the_librarys_folder(home, daemon):
    words = ["$HOME", "a b; touch hacked", "*", "~", ""]
    script = "import json, os, sys; print(json.dumps([os.getcwd(), os.environ['PHOTOEVENTS_LIBRARY'], *sys.argv[1:]]))"
    configure(block("changed", sys.executable, "-c", script, *words))
    shoot(home.inbox, MAY)
    daemon.start()
    wait_for(lambda: json.dumps([str(home.library), str(home.library), *words]) in daemon.log)
    daemon.stop()


def test_a_failure_shows_in_status_holds_up_no_other_hook_and_is_retried(home, daemon):
    hook, other = Recorder(home), home.root / "other"
    configure(hook.block, block("changed", "touch", other))
    hook.broken.touch()
    shoot(home.inbox, MAY)
    daemon.start()
    assert 'exited with code 1, saying "the catalog is down"' in warning(daemon)
    wait_for(other.exists)
    shoot(home.inbox, JUNE)
    daemon.until(photos=12)
    hook.broken.unlink()
    daemon.until(warnings=[])
    wait_for(lambda: hook.lines() == feed(daemon))
    daemon.stop()


def test_a_kill_an_import_meanwhile_and_an_edit_of_the_hook_lose_nothing(home, daemon):
    shoot(home.card, "2020-01-01T10:00")
    home.take()
    before = home.call("status")["seq"]
    hook = Recorder(home)
    configure(hook.block)
    hook.broken.touch()
    shoot(home.inbox, MAY)
    warning(daemon.start())
    daemon.kill()
    shoot(home.card, JUNE)
    home.take()
    hook.broken.unlink()
    configure(Recorder(home, "changed", "--mended").block)
    daemon.start().until(photos=18)
    wait_for(lambda: hook.lines() == feed(daemon, before))
    daemon.stop()

    daemon.start().call("rename", id=daemon.events()[0]["id"], name="New year")
    wait_for(lambda: hook.lines() == feed(daemon, before))
    daemon.stop()


@pytest.mark.parametrize("ending", ["time limit", "stop"])
def test_a_hook_that_hangs_holds_up_nothing_and_is_killed_with_its_children(home, daemon, ending):
    child = home.root / "child"
    script = f"trap '' TERM; sleep 1000 & echo $! >> {child}; wait"
    configure(block("changed", "sh", "-c", script, timeout_seconds=0.5 if ending == "time limit" else 1000))
    shoot(home.inbox, MAY)
    daemon.start()
    wait_for(child.exists)
    shoot(home.inbox, JUNE)
    daemon.until(photos=12)
    if ending == "time limit":
        assert "still running after 0.5 s" in warning(daemon)
    daemon.stop()
    wait_for(lambda: not any(map(is_running, child.read_text().split())))


def test_imported_gets_each_reply_but_not_a_dry_runs_or_an_arrival(home, daemon):
    hook = Recorder(home, "imported")
    configure(hook.block)
    shoot(home.inbox, JUNE)
    daemon.start().until(photos=6)
    shoot(home.card, MAY)
    home.cli("import", home.card, "--dry-run")
    replies = [*home.cli_json("import", home.card), *home.cli_json("import", home.card)]
    wait_for(lambda: len(hook.lines()) >= 2)
    daemon.stop()
    assert hook.lines() == replies
    assert not list(Path(locate(str(home.library)).data_folder, "hooks").glob("*.json"))


def test_without_a_daemon_a_command_runs_the_hooks_and_the_next_one_retries(home):
    imported, changed = Recorder(home, "imported"), Recorder(home)
    configure(imported.block, changed.block)
    imported.broken.touch()
    shoot(home.card, MAY)
    first = home.cli("import", home.card, "--json")
    assert first.stderr.count("the catalog is down") == 2
    imported.broken.unlink()
    home.cli("rename", home.events()[0]["id"], "Party")
    assert imported.calls() == [[json.loads(first.stdout)]]
    assert changed.calls() == [feed(home)]


def test_a_hook_may_itself_run_a_command_on_the_library(home):
    configure(block("imported", sys.executable, "-m", "photoevents", "rename", "1", "Party", "--library", home.library))
    shoot(home.card, MAY)
    assert home.cli("import", home.card).stderr == ""
    assert home.sizes() == {"2024/2024-05-03 Party": 6}


def test_a_hook_that_a_daemon_ran_without_starts_afresh(home):
    with home.opened() as library:
        queues, hook = HookQueues(library.location), Hook("imported", ("cat",))
        queues.enrol([hook])
        queues.add_import({"filed": 1})
        queues.enrol([])
        assert list(queues.waiting(hook).values()) == [b'{"filed": 1}']
        queues.enrol([], forget_others=True)
        queues.enrol([hook])
        assert queues.waiting(hook) == {}


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("no-such-program", 'there is no program "no-such-program" on the PATH'),
        ("restic backup", "Give each word its own quotes"),
        ("./config.toml", "isn't executable"),
        ("/", "is a folder"),
    ],
)
@pytest.mark.parametrize("command", [["run"], ["service", "install", "--print"]])
def test_a_hook_that_cannot_run_is_refused_at_start(home, command, program, cause):
    configure(block("changed", "true"), block("imported", program))
    message = home.cli(*command, expect=2).stderr
    assert "`hook[1].run`" in message and cause in message
    assert not home.library.exists()


def test_a_fault_that_has_no_path_names_none(home, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    home.take()
    monkeypatch.setattr(HookQueues, "waiting", full_disk)
    failure = Courier(Hook(on="changed", run=("true",)), locate(str(home.library))).deliver()
    assert failure == "The `changed` hook true failed: No space left on device. It will be tried again."
