"""SIGKILL on the real process, in each stage of its work. PHOTOEVENTS_KILLS sets the number of kills."""

import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from photoevents.demo import samples
from photoevents.filing.marker import INCOMING
from tests.faults.feed import replay
from tests.faults.injecting import Crash, crash, files_opened, meanwhile
from tests.harness import COMMAND, Home, contents, put, shoot, wait_for

KILLS = int(os.environ.get("PHOTOEVENTS_KILLS", "8"))
KILLS_PER_LIBRARY = 10
STAGES = ("copying", "planning", "filing", "removing")


def count_in(folder):
    try:
        return len(os.listdir(folder))
    except FileNotFoundError:
        return 0


def wait_for_stage(home, process, stage, chance):
    """Return once the process is some way into the stage, or past it."""
    sources, share, most = count_in(home.card), chance.random(), 0
    while process.poll() is None and (left := count_in(home.card)):
        waiting = count_in(home.library / INCOMING)
        most = max(most, waiting)
        if stage == "planning" and waiting >= left:
            time.sleep(0.1 * share)  # the database's work shows nowhere on disk
            return
        if {"copying": waiting > share * left, "filing": waiting < share * most}.get(stage) or left < share * sources:
            return
        time.sleep(0.0002)


def kill_once(home, command, stage, chance):
    """Returns whether the process was still there to be killed."""
    words = [*COMMAND, command, home.card, "--mode", "move", "--library", home.library]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        wait_for_stage(home, process, stage, chance)
        process.kill()
        errors = process.stderr.read()
    assert process.returncode in (0, -signal.SIGKILL) and "Traceback" not in errors, errors
    return process.returncode != 0


def stamped(root):
    return [(content, (root / path).stat().st_mtime_ns) for path, content in contents(root).items()]


def kill_again_and_again(home, reference, kills, chance, tally):
    everything = set()
    while kills:
        # Each batch falls among the earlier ones, so events grow, merge and split.
        for _ in range(8):
            start = datetime(2024, 5, 1) + timedelta(minutes=chance.randrange(40 * 24 * 60))
            for path in shoot(home.card, start, chance.randint(1, 12), minutes=90, prefix=f"P{len(everything)}"):
                everything.add((path.read_bytes(), path.stat().st_mtime_ns))
                shutil.copy2(path, reference.card)
        command, stage = chance.choice(["import", "run"]), STAGES[kills % len(STAGES)]
        if kill_once(home, command, stage, chance):
            kills -= 1
            tally[command, stage] += 1
        filed = stamped(home.library)
        assert len(filed) == len(set(filed)), "a photo is doubled"
        assert {*filed, *stamped(home.card)} == everything, "a photo is lost, partial or has another time"


@pytest.mark.timeout(300 + 10 * KILLS)
def test_kills_lose_double_and_cut_nothing(tmp_path):
    chance, tally = random.Random(5), Counter()
    for done in range(0, KILLS, KILLS_PER_LIBRARY):
        home, reference = Home(tmp_path / f"killed{done}"), Home(tmp_path / f"undisturbed{done}")
        reference.card.mkdir(parents=True)
        kill_again_and_again(home, reference, min(KILLS_PER_LIBRARY, KILLS - done), chance, tally)

        assert home.take(mode="move")["safe"] and reference.take()["safe"]
        assert home.files() == reference.files()
        assert contents(home.card) == {} and count_in(home.library / INCOMING) == 0
        assert home.problems() == []
        assert replay(home.call("changes", limit=10_000)["changes"]) == home.events()
        shutil.rmtree(home.root)
        shutil.rmtree(reference.root)
    print(f"{tally.total()} kills: {dict(tally)}")


def living_in_session(session):
    """The processes of a session, zombies aside."""
    living = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, their_session, *_ = stat.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(their_session) == session and state != "Z":
            living.append(int(stat.parent.name))
    return living


def test_no_worker_outlives_a_killed_import_and_the_next_reads_only_the_rest(home):
    shoot(home.card, "2024-05-03T10:00", 4500, minutes=1)
    words = [*COMMAND, "import", home.card, "--library", home.library]
    with subprocess.Popen(
        words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:
        wait_for(lambda: any(home.library.glob("2024/*/*")), 120)
        workers = set(living_in_session(process.pid)) - {process.pid}
        process.kill()
    assert workers
    wait_for(lambda: not living_in_session(process.pid))
    finished = {path.name for path in home.library.glob("2024/*/*")}

    with files_opened(home.card) as read:
        assert home.take()["safe"]
    assert read and read.isdisjoint(finished)
    assert sorted(home.files().values()) == sorted(contents(home.card).values())


@pytest.mark.parametrize("edit", ["renamed", "deleted", "name taken"])
def test_a_hand_edit_between_a_crash_and_the_restart_stands_and_loses_nothing(home, edit):
    shoot(home.card, "2024-05-03T10:00", 8)
    photos, folder = contents(home.card), home.library / "2024/2024-05-03"
    with pytest.raises(Crash), meanwhile(home.library, "rename_exclusive", ".JPG", crash, number=7):
        home.take(mode="move")
    missing = photos.keys() - set(os.listdir(folder))
    if edit == "renamed":
        folder.rename(folder.with_name("Lake"))
    elif edit == "deleted":
        shutil.rmtree(folder)
    else:
        photos["theirs"] = put(folder / missing.pop(), samples.jpeg(datetime(2024, 5, 3, 11))).read_bytes()

    assert home.take(mode="move")["safe"]
    assert sorted(home.files().values()) == sorted(photos.values()) and home.problems() == []
    assert edit != "renamed" or len(home.folders()["2024/Lake"]) >= 6
