"""What a person may do while an import runs: stop it, or rename the folder that it is filling."""

import os
import signal
import subprocess

import pytest

from photoevents.api.routes import ROUTES, parse
from photoevents.service import operations
from photoevents.service.intake import rounds
from photoevents.settings import Inbox
from tests.faults.injecting import Crash, crash, meanwhile
from tests.harness import COMMAND, contents, shoot, wait_for

MAY = "2024-05-03T10:00"


@pytest.mark.parametrize("through_daemon", [False, True])
def test_ctrl_c_stops_a_move_and_says_what_was_filed(home, daemon, through_daemon):
    sources = shoot(home.card, MAY, 4500, minutes=1)
    if through_daemon:
        daemon.start()
    command = [*COMMAND, "import", home.card, "--mode", "move", "--library", home.library]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0) as run:
        wait_for(lambda: not sources[0].exists(), seconds=120)
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does, so the workers get it too
        output, errors = run.communicate()
    remaining = set(os.listdir(home.card))
    filed = {path.name for path in home.library.glob("2024/*/*")}
    assert run.returncode == 1 and "was stopped" in errors and "not safe" in output
    assert output.startswith(f"{len(filed)} filed") and remaining | filed == {source.name for source in sources}
    home.cli("verify")
    assert remaining and set(os.listdir(home.card)) == remaining


@pytest.mark.parametrize(("call", "filed", "removed"), [("write", 0, 0), ("rename_exclusive", 6, 0), ("rename", 6, 2)])
def test_nothing_is_removed_after_a_stop_not_even_by_the_next_start(home, call, filed, removed):
    shoot(home.card, MAY)
    request = parse(ROUTES["import"], {"sources": [str(home.card)], "mode": "move", "ticket": "t"})
    root, path = (home.card, "_0001.JPG") if call == "rename" else (home.library, "-1" if call == "write" else ".JPG")
    with home.opened() as library, meanwhile(root, call, path, lambda: library.activity.stopped_tickets.add("t")):
        reply = operations.run(library, "import", request)
    assert (reply["filed"], reply["safe"], len(home.files())) == (filed, False, filed)
    assert home.problems() == [] and len(contents(home.card)) == 6 - removed
    assert home.take(mode="move")["safe"] and contents(home.card) == {}


def test_an_import_that_is_stopped_before_it_begins_files_nothing(home, daemon):
    shoot(home.card, MAY)
    daemon.start()
    assert daemon.call("stop_import", ticket="t") == {"begun": False}
    with pytest.raises(Exception, match="was stopped"):
        daemon.call("import", sources=[str(home.card)], mode="move", ticket="t")
    assert home.files() == {} and len(contents(home.card)) == 6


def rename_folder(home):
    (folder,) = home.library.glob("2024/*")
    folder.rename(folder.with_name("Lake weekend"))


MOMENTS = {
    "among the first moves": ("library", "rename_exclusive", "_0003.JPG"),
    "before a later round's moves": ("library", "rename_exclusive", "_0010.JPG"),
    "among the last moves": ("library", "rename_exclusive", "_0025.JPG"),
    "between rounds": ("card", "open", "_0022.JPG"),
    "among the removals": ("card", "rename", "_0013.JPG"),
}


@pytest.mark.parametrize(
    ("mode", "moment"), [*(("move", moment) for moment in MOMENTS), *(("copy", moment) for moment in [*MOMENTS][:-1])]
)
def test_the_rest_follows_a_folder_that_is_renamed(home, monkeypatch, mode, moment):
    monkeypatch.setattr(rounds, "ROUND_FILES", 10)
    shoot(home.card, "2024-05-03T22:30", 30)  # past midnight, so that the folder's dates grow too
    root, call, path = MOMENTS[moment]
    with meanwhile(getattr(home, root), call, path, lambda: rename_folder(home)):
        (reply,) = home.cli_json("import", home.card, "--mode", mode)
    assert (reply["filed"], reply["duplicate"], reply["safe"]) == (30, 0, True)
    assert home.sizes() == {"2024/Lake weekend": 30} and len(contents(home.card)) == (0 if mode == "move" else 30)
    assert home.take()["safe"] and home.problems() == []
    assert [(event["folder"], event["count"]) for event in home.events()] == [("2024/Lake weekend", 30)]


@pytest.mark.parametrize("file", ["A_0000", "A_0003", "B_0000", "B_0004", "C_0000", "C_0004"])
def test_the_rest_follows_a_folder_that_is_renamed_while_its_parts_are_made(home, file):
    home.changed_settings = {"part_folder": "{dates}"}
    shoot(home.card, "2024-05-03T08:00", prefix="A")
    home.take()
    shoot(home.card, "2024-05-03T09:30", 40, minutes=0.1, prefix="B")
    shoot(home.card, "2024-05-03T10:30", 40, minutes=0.1, prefix="C")
    with meanwhile(home.library, "rename_exclusive", f"{file}.JPG", lambda: rename_folder(home)):
        assert home.take(mode="move")["safe"]
    assert home.take()["filed"] == 0 and home.problems() == []
    assert [(event["folder"], event["count"]) for event in home.events()] == [("2024/Lake weekend", 86)]
    assert len(home.sizes()) > 1 and all(folder.startswith("2024/Lake weekend/") for folder in home.sizes())


def test_the_rest_follows_a_folder_that_is_renamed_after_a_crash(home):
    shoot(home.card, MAY, 10)
    with pytest.raises(Crash), meanwhile(home.library, "rename_exclusive", "_0004.JPG", crash):
        home.take()
    rename_folder(home)
    assert home.take()["safe"] and home.sizes() == {"2024/Lake weekend": 10} and home.problems() == []


def test_an_import_of_an_inbox_is_an_arrival_that_plain_undo_passes_over(home):
    home.changed_settings = {"inbox": (Inbox(str(home.inbox)),)}
    shoot(home.card, MAY)
    home.take()
    home.call("rename", id=home.events()[0]["id"], name="Lake")
    shoot(home.inbox, "2024-06-01T10:00")
    home.take(home.inbox)
    assert home.call("undo")["undone"] == "rename" and len(home.files()) == 12
    assert home.call("undo", arrival=True)["files"] == 6 and len(home.files()) == 6


def test_a_card_that_arrives_by_itself_does_not_bring_back_what_was_undone(home):
    shoot(home.card, MAY)
    home.take(arrival=True)
    home.call("undo", arrival=True)
    reply = home.take(arrival=True)
    assert (reply["filed"], reply["safe"], len(reply["left"])) == (0, False, 6)
    assert home.take()["filed"] == 6
