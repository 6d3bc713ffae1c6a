"""The main job, with the real daemon, watcher, database and socket."""

import csv
import shutil
import threading

from tests.harness import contents, shoot, wait_for
from tests.shared_data import shared


def test_a_card_a_late_photo_a_merge_a_split_a_stop_and_an_arrival_while_stopped(home, daemon):
    daemon.start()
    streamed = []
    listener = threading.Thread(target=lambda: streamed.extend(daemon.client.follow(0)))
    listener.start()

    def arrive(photos, total):
        """All at once, so that it is one batch. Returns its changes."""
        seq = daemon.call("status")["seq"]
        photos[0].parent.rename(home.inbox / photos[0].parent.name)
        daemon.until(photos=total)
        changes = daemon.call("changes", since=seq)["changes"]
        return [(change["kind"], change["event"]["id"]) for change in changes if change["event"]]

    shoot(home.card / "a", "2024-05-03T10:00", 12)
    card = shoot(home.card / "a", "2024-05-05T18:00", 8)
    assert [kind for kind, _ in arrive(card, 20)] == ["created", "created"]
    first, second = (event["id"] for event in daemon.events())
    assert home.sizes() == {"2024/2024-05-03": 12, "2024/2024-05-05": 8}

    assert arrive(shoot(home.card / "b", "2024-05-03T11:30", 1), 21) == [("updated", first)]
    assert home.sizes() == {"2024/2024-05-03": 13, "2024/2024-05-05": 8}

    bridge = shoot(home.card / "c", "2024-05-03T12:00", 54, minutes=60, prefix="BRIDGE")
    assert arrive(bridge, 75) == [("merged", first), ("deleted", second)]
    assert home.sizes() == {"2024/2024-05-03 to 05-05": 75}

    seq = daemon.call("status")["seq"]
    for path in home.library.glob("2024/*/BRIDGE*"):
        path.unlink()
    daemon.until(photos=21)
    kinds = {change["kind"] for change in daemon.call("changes", since=seq)["changes"]}
    assert {"split", "created"} <= kinds
    assert daemon.events()[0]["id"] == first
    assert home.sizes() == {"2024/2024-05-03": 13, "2024/2024-05-05": 8}

    stored = daemon.call("changes", limit=1000)["changes"]
    wait_for(lambda: len(streamed) == len(stored))
    daemon.stop()
    listener.join()
    assert streamed == stored
    assert not daemon.socket.exists()

    shoot(home.inbox, "2024-07-01T09:00", 5)
    daemon.start().until(photos=26)
    missed = [change for change in daemon.call("changes", since=stored[-1]["seq"])["changes"] if change["event"]]
    assert [(change["kind"], change["event"]["folder"]) for change in missed] == [("created", "2024/2024-07-01")]
    assert len(contents(home.inbox)) == 80
    home.cli("verify")
    daemon.stop()


def test_real_files_go_through_run(home, daemon):
    media = shared("media")
    with (media / "expected.csv").open(encoding="utf-8") as file:
        expected = {row["path"].rpartition("/")[2]: row["taken"] for row in csv.DictReader(file)}
    daemon.start()
    for folder in media.iterdir():
        if folder.is_dir():
            shutil.copytree(folder, home.inbox / folder.name, copy_function=shutil.copyfile)
    arrived = contents(home.inbox)
    wait_for(lambda: len(home.files()) + daemon.call("status")["held"] == len(arrived))
    status = daemon.until()

    held = {entry["path"].rpartition("/")[2] for entry in status["held_files"]}
    assert all("ends before" in entry["reason"] for entry in status["held_files"])
    whole = [content for path, content in arrived.items() if path.rpartition("/")[2] not in held]
    assert sorted(home.files().values()) == sorted(whole)
    photos = [photo for event in daemon.events() for photo in home.photos(event)]
    taken = {photo["path"].rpartition("/")[2]: photo["taken"] for photo in photos}
    assert len(taken) > 100
    assert {name: time for name, time in taken.items() if expected[name] not in (time, "")} == {}
    daemon.stop()
