"""The library's disk is full, read-only, missing, or of a poorer kind."""

import errno
import os
import shutil
from datetime import datetime

import pytest

from photoevents.demo import samples
from photoevents.errors import Paused
from photoevents.filing import disk
from photoevents.filing.marker import INCOMING, MARKER
from tests.faults import disks
from tests.faults.injecting import files_opened, intercepting, meanwhile
from tests.harness import contents, put, shoot, wait_for

MAY, JUNE = "2024-05-03T10:00", "2024-06-08T10:00"


def holds_exactly(home, *sources):
    wanted = [content for source in sources for content in source.values()]
    return sorted(home.files().values()) == sorted(wanted) and home.problems() == []


def test_a_full_library_stops_an_import_and_gets_its_room_back(home, mounts):
    mounts.tmpfs(home.library, "1m")
    shoot(home.card, MAY, 12, size=200_000)
    photos = contents(home.card)
    result = home.cli("import", home.card, "--mode", "move", expect=1)
    assert "No space left" in result.stderr and "not safe to format" in result.stdout
    assert sorted((home.files() | contents(home.card)).values()) == sorted(photos.values())
    assert os.listdir(home.library / INCOMING) == []

    mounts.remount(home.library, "size=8m")
    assert "Every photo is safe" in home.cli("import", home.card, "--mode", "move").stdout
    assert holds_exactly(home, photos) and contents(home.card) == {}


def test_a_video_that_cannot_fit_is_not_written_at_all(home, mounts, monkeypatch):
    monkeypatch.setattr(disk, "_LARGE_BYTES", 1_000_000)
    mounts.tmpfs(home.library, "1m")
    home.take()
    shoot(home.card, MAY, 1, size=2_000_000)
    names = set()
    with intercepting(home.library / ".photoevents/incoming", lambda call, proceed: names.add(call.name) or proceed()):
        assert "No space left" in home.take()["paused"]
    assert "write" not in names


def test_copies_left_by_a_crash_do_not_keep_a_full_disk_full(home, mounts):
    mounts.tmpfs(home.library, "1m")
    shoot(home.card, MAY)
    home.take()
    with (
        meanwhile(
            home.library,
            "write",
            "record.jsonl",
            lambda: disks.fill(home.library).rename(home.library / INCOMING / "0-1"),
        ),
        pytest.raises(Paused, match="No space left"),
    ):
        home.call("rename", id=home.events()[0]["id"], name="Lake")
    assert home.problems() == []
    assert list(home.folders()) == ["2024/2024-05-03 Lake"]


@pytest.fixture(params=["full", "read-only", "full database"])
def fault(request, home, mounts, monkeypatch):
    """How to begin a fault of a real disk, how to end it, and what is said of it."""
    point = home.root / "data" if request.param == "full database" else home.library
    mounts.tmpfs(point, "4m")
    monkeypatch.setenv("XDG_DATA_HOME", str(home.root / "data"))
    if request.param == "read-only":
        return lambda: mounts.remount(point, "ro"), lambda: mounts.remount(point, "rw"), "Read-only file system"
    said = "No space left" if request.param == "full" else "the database"
    return lambda: disks.fill(point), lambda: (point / ".filler").unlink(), said


def test_an_import_says_why_it_cannot_write_and_exits_1(home, fault):
    begin, end, said = fault
    home.take()
    shoot(home.card, MAY)
    photos = contents(home.card)
    begin()
    assert said in home.cli("import", home.card, "--mode", "move", expect=1).stderr
    assert contents(home.card) == photos and home.files() == {}
    end()
    home.cli("import", home.card, "--mode", "move")
    assert holds_exactly(home, photos)


def test_the_daemon_pauses_while_it_cannot_write_and_goes_on_by_itself(home, fault, threaded):
    begin, end, said = fault
    threaded.start(mode="move").until()
    begin()
    shoot(home.card, MAY)
    photos = contents(home.card)
    home.card.rename(home.inbox / "card")
    assert threaded.until_it_says("paused", said)["pending"]
    assert contents(home.inbox / "card") == photos
    end()
    threaded.until(photos=6)
    threaded.close()
    assert holds_exactly(home, photos) and contents(home.inbox) == {}


def test_a_daemon_that_starts_on_a_full_database_disk_says_why(home, mounts, monkeypatch, daemon):
    monkeypatch.setenv("XDG_DATA_HOME", str(mounts.tmpfs(home.root / "data", "1m")))
    home.take()
    disks.fill(home.root / "data")
    with pytest.raises(AssertionError):
        daemon.start()
    assert daemon.process.returncode == 1
    assert daemon.log.startswith("Error: ") and str(home.root / "data") in daemon.log


@pytest.fixture
def share(home, mounts):
    """A library with six photos on a share. Returns how to drop the share, and how to bring it back."""
    mounts.bind(home.root / "share", home.library)
    shoot(home.inbox, MAY)
    home.take(home.inbox)
    return lambda: mounts.unmount(home.library), lambda: mounts.bind(home.root / "share", home.library)


@pytest.mark.parametrize("at_start", [False, True])
def test_a_share_that_drops_off_is_not_written_to_and_nothing_counts_as_deleted(home, share, threaded, at_start):
    drop, bring_back = share
    before = {path: path.stat().st_ino for path in (home.root / "share").glob("2024/*/*")}
    if at_start:
        drop()
    threaded.start()
    if not at_start:
        threaded.until(photos=6)
        drop()
    threaded.until_it_says("paused", "Is its disk mounted?")
    shoot(home.inbox, JUNE)
    assert threaded.until_it_says("paused", "Is its disk mounted?")["photos"] == 6
    assert os.listdir(home.library) == []

    bring_back()
    threaded.until(photos=12)
    assert "deleted" not in [change["kind"] for change in threaded.call("changes")["changes"]]
    assert {path: path.stat().st_ino for path in before} == before
    (home.library / "2024/2024-05-03").rename(home.library / "2024/Lake")  # it is watched again
    assert wait_for(lambda: threaded.call("events")["events"][0]["name"] == "Lake")


def test_commands_name_a_missing_library_and_make_no_new_one(home, share):
    drop, bring_back = share
    drop()
    shoot(home.card, JUNE)
    assert "Is its disk mounted?" in home.cli("import", home.card, "--mode", "move", expect=1).stderr
    assert "Is its disk mounted?" in home.cli_json("status")[0]["paused"]
    assert os.listdir(home.library) == [] and len(contents(home.card)) == 6
    bring_back()
    with files_opened(home.inbox) as read:
        assert home.take(home.card, home.inbox)["filed"] == 6
    assert read == set()


@pytest.mark.parametrize(("name", "path"), [("write", "-3"), ("rename_exclusive", "3.JPG"), ("rename", "3.JPG")])
def test_a_share_that_drops_off_in_the_middle_of_a_move_loses_nothing(home, share, name, path):
    drop, bring_back = share
    shoot(home.card, JUNE)
    photos = contents(home.card)

    def on_call(call, proceed):
        if not dropped and call.name == name and any(each.endswith(path) for each in call.paths):
            dropped.append(drop())
        return proceed()

    dropped = []
    with intercepting(home.root, on_call):
        summary = home.take(mode="move")
    assert dropped and "Is its disk mounted?" in summary["paused"] and not summary["safe"]
    assert os.listdir(home.library) == []
    bring_back()
    assert home.take(mode="move")["safe"]
    assert holds_exactly(home, photos, contents(home.inbox)) and contents(home.card) == {}


@pytest.mark.parametrize("mode", ["copy", "move"])
def test_copies_that_vanish_before_they_are_filed_are_not_called_safe(home, mode):
    shoot(home.card, MAY)
    photos = contents(home.card)

    def empty():
        for path in (home.library / INCOMING).iterdir():
            path.unlink()

    with meanwhile(home.library, "rename_exclusive", ".JPG", empty, number=3):
        summary = home.take(mode=mode)
    assert not summary["safe"] and "4 copies vanished" in summary["paused"]
    assert contents(home.card) == photos
    summary = home.take(mode=mode)
    assert summary["safe"] and summary["filed"] == 4
    assert holds_exactly(home, photos)


def test_a_nas_may_keep_its_own_folder_among_the_waiting_copies(home):
    home.take()
    thumbnail = put(home.library / INCOMING / "@eaDir" / "thumbnail.jpg", b"x")
    shoot(home.card, MAY)
    assert home.take()["safe"] and thumbnail.exists()


def test_a_file_in_a_folders_way_is_named_and_kept(home):
    home.take()
    obstacle = put(home.library / "2024", b"my list")
    shoot(home.card, MAY)
    assert str(obstacle) in home.cli("import", home.card, "--mode", "move", expect=1).stderr
    obstacle.rename(home.root / "list")
    assert home.take(mode="move")["safe"] and home.sizes() == {"2024/2024-05-03": 6}


def test_exfat_keeps_names_that_differ_in_case_and_gets_names_that_it_can_hold(home):
    names = ["Picnic.jpg", "picnic.jpg", "what?.jpg", "what*.jpg", os.fsdecode(b"f\xeate.jpg")]
    for minute, name in enumerate(names):
        put(home.card / name, samples.jpeg(datetime(2024, 5, 3, 10, minute)))
    photos = contents(home.card)
    with disks.like_exfat(home.library):
        summary = home.take(mode="move")
        assert summary["safe"] and summary["notes"] == []
        assert holds_exactly(home, photos)
        assert len({name.lower() for name in home.files()}) == 5

        event = home.events()[0]["id"]
        for name in ("lake", "Lake"):
            home.call("rename", id=event, name=name)
            assert home.sizes() == {f"2024/2024-05-03 {name}": 5}
        assert holds_exactly(home, photos)


@pytest.mark.parametrize("code", [errno.EPERM, errno.ENOTSUP, errno.ENOSYS])
def test_a_disk_that_refuses_permissions_and_times_takes_the_photos_with_one_warning(home, monkeypatch, code):
    shoot(home.card, MAY)
    for path in home.card.iterdir():
        os.utime(path, (10**9, 10**9))
    for name in ("utime", "chmod", "fchmod"):
        monkeypatch.setattr(os, name, disks.refusal(code))
    assert home.cli("import", home.card).stdout.count("refuses to keep") == 1
    assert holds_exactly(home, contents(home.card))
    assert home.take(mode="move")["duplicate"] == 6 and contents(home.card) == {}


def test_a_file_too_large_for_the_disk_fails_alone(home):
    shoot(home.card, MAY)
    with meanwhile(home.library, "write", "-2", disks.refusal(errno.EFBIG)):
        summary = home.take(mode="move")
    assert (summary["filed"], summary["failed"], len(contents(home.card))) == (5, 1, 1)


def test_files_and_folders_cross_mounts_inside_the_library(home, mounts):
    home.take()
    mounts.tmpfs(home.library / "2024")
    shoot(home.card, "2024-01-01T00:10")
    home.take()
    put(home.library / "2024/2024-01-01/drafts/notes.txt", b"notes")
    os.mkfifo(home.library / "2024/2024-01-01/pipe")
    shoot(home.card, "2023-12-31T23:30")
    times = {path.name: path.stat().st_mtime_ns for path in home.card.iterdir()}
    assert home.take(mode="move")["safe"]
    folder = "2023/2023-12-31 to 2024-01-01"
    assert home.sizes() == {folder: 12, f"{folder}/drafts": 1}
    assert {path.name: path.stat().st_mtime_ns for path in home.library.rglob("*.JPG")} == times
    assert home.problems() == []


def test_a_copied_library_becomes_one_of_its_own(home):
    shoot(home.card, MAY)
    home.take()
    original = home.library
    home.library = shutil.copytree(original, home.root / "copy")
    shoot(home.inbox, JUNE)
    home.take(home.inbox)
    assert holds_exactly(home, contents(home.card), contents(home.inbox))
    assert (home.library / MARKER / "id").read_text() != (original / MARKER / "id").read_text()
    home.library = original
    assert holds_exactly(home, contents(home.card))
    assert home.take(home.inbox)["filed"] == 6


def test_a_moved_or_twice_mounted_library_stays_the_same_one(home, mounts):
    shoot(home.card, MAY)
    home.take()
    marker, seq = (home.library / MARKER / "id").read_text(), home.call("status")["seq"]
    home.library = home.library.rename(home.root / "moved")
    assert home.call("status")["seq"] == seq
    home.library = mounts.bind(home.library, home.root / "again")
    assert home.call("status")["seq"] == seq and (home.library / MARKER / "id").read_text() == marker
