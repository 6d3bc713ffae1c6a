"""A year on a second disk is part of the library. While it is away, nothing is written there or counts as deleted."""

import shutil
import subprocess

import pytest

from photoevents.service.intake.reasons import COPY_AWAY
from tests.harness import contents, shoot, wait_for
from tests.library.support import JUNE, MAY, outline, two_outings

OLD = "2023/2023-03-04"


class Linked:
    """The year is a link. Its disk leaves an empty mount point behind, or nothing."""

    def __init__(self, home, *, leaves_folder):
        self.disk, self.leaves_folder = home.root / "second disk", leaves_folder
        (home.library / "2024").rename(self.disk)
        (home.library / "2024").symlink_to(self.disk)

    def unplug(self):
        self.disk.rename(self.disk.with_name("drawer"))
        if self.leaves_folder:
            self.disk.mkdir()

    def plug(self):
        self.disk.with_name("drawer").rename(self.disk)  # fails if anything was written there


class Mounted:
    def __init__(self, home, mounts):
        self.mounts, self.point = mounts, home.library / "2024"
        self.disk = mounts.tmpfs(home.root / "second disk") / "2024"
        shutil.move(self.point, self.disk)
        self.plug()

    def unplug(self):
        self.mounts.unmount(self.point)

    def plug(self):
        assert not list(self.point.glob("*"))
        self.mounts.bind(self.disk, self.point)


@pytest.fixture(params=["link", "link to a mount point", "mount"])
def second(request, home, mounts):
    shoot(home.card, "2023-03-04T10:00", prefix="C")
    two_outings(home)
    second = Mounted(home, mounts) if request.param == "mount" else Linked(home, leaves_folder=request.param != "link")
    assert home.take()["duplicate"] == 20
    return second


def test_it_is_filed_into_and_a_rebuild_stores_nothing_twice(home, second):
    shoot(home.card, "2024-06-08T11:00", 2)
    assert home.take()["filed"] == 2
    for lost in ([], [".photoevents/record.jsonl"]):
        home.lose_database()
        for path in lost:
            (home.library / path).unlink()
        assert home.take()["duplicate"] == 22
        assert (outline(home), home.problems()) == ([(OLD, 6), (MAY, 8), (JUNE, 8)], [])
    assert len(contents(second.disk)) == 16


@pytest.mark.parametrize("rebuilt", [False, True])
def test_while_it_is_away_nothing_is_written_there_or_deleted_and_other_years_go_on(home, second, rebuilt):
    second.unplug()
    if rebuilt:
        home.lose_database()
    shoot(home.root / "new", "2024-07-13T10:00")
    output = home.cli("import", home.root / "new", "--mode", "move", expect=1).output
    assert f"{home.library}/2024 isn't there" in output
    assert "Every photo is safe" not in output + home.cli("import", home.card, expect=1).output
    assert [problem["kind"] for problem in home.problems()] == ["unreadable"]
    shoot(home.root / "old", "2023-08-05T10:00")
    assert home.take(home.root / "old")["safe"]
    assert len(home.cli_json("events")) == 4
    second.plug()
    summary = home.take(home.card, home.root / "new")
    assert (summary["filed"], summary["duplicate"], summary["safe"], home.problems()) == (6, 20, True, [])


def test_deleting_its_events_while_it_is_there_stands(home, second):
    for folder in (MAY, JUNE):
        shutil.rmtree(home.library / folder)
    assert home.take()["deleted"] == 14


def test_a_year_that_is_given_up_or_moved_back_is_on_the_librarys_own_disk_again(home):
    shoot(home.card, "2023-03-04T10:00", prefix="C")
    two_outings(home)
    files, second = home.files(), Linked(home, leaves_folder=False)
    home.take()
    second.unplug()
    (home.library / "2024").unlink()
    assert home.take()["safe"]
    assert home.files() == files
    for folder in (MAY, JUNE):
        shutil.rmtree(home.library / folder)
    assert home.take()["deleted"] == 14
    shoot(home.card, "2024-07-13T10:00")
    assert home.take()["filed"] == 6


@pytest.mark.parametrize(("name", "target"), [("Pictures", "card"), ("2025", "card/DCIM"), ("2026", "library/2024")])
def test_other_links_are_not_followed(home, name, target):
    two_outings(home)
    shoot(home.card / "DCIM", "2024-07-13T10:00")
    (home.library / name).symlink_to(home.root / target)
    assert (len(home.cli_json("events")), home.problems()) == (2, [])


def test_a_daemon_at_rest_lets_the_librarys_disk_be_ejected(home, mounts, daemon):
    mounts.tmpfs(home.library)
    shoot(home.inbox, "2024-05-03T10:00")
    daemon.start().until(photos=6)
    subprocess.run(["umount", home.library], check=True)
    mounts.points.remove(home.library)
    daemon.stop()


def test_verify_reads_a_backup_on_a_read_only_disk(home, mounts):
    mounts.tmpfs(home.library)
    two_outings(home)
    (home.library / MAY / "A_0001.JPG").write_bytes(b"")
    mounts.remount(home.library, "ro")
    home.lose_database()
    for _ in range(2):
        assert [problem["kind"] for problem in home.problems()] == ["damaged"]


def test_two_computers_take_turns_on_a_real_exfat_disk(home, mounts, monkeypatch):
    home.library = mounts.exfat(home.root / "disk.img", home.root / "disk") / "Events"
    may, june = two_outings(home)
    with monkeypatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home.root / "other computer"))
        home.cli("rename", may["id"], "Zoo")
        (home.library / JUNE / "B_0001.JPG").unlink()
        home.cli("events")
        with home.opened():
            patch.undo()
            assert "Another computer" in home.cli("rename", june["id"], "Lake", expect=2).output
    assert home.take()["deleted"] == 1
    assert (outline(home), home.problems()) == ([(f"{MAY} Zoo", 8), (JUNE, 5)], [])


def test_a_second_disk_is_no_source(home, second):
    assert "inside the library" in home.cli("import", second.disk, "--mode", "move", expect=2).output


def test_a_daemon_warns_while_it_is_away_and_files_when_it_is_back(home, second, daemon):
    second.unplug()
    daemon.start().until(photos=20)
    wait_for(lambda: any("2024 isn't there" in warning for warning in daemon.call("status")["warnings"]))
    shoot(home.inbox, "2024-07-13T10:00")
    wait_for(lambda: daemon.call("status")["paused"])
    shoot(home.inbox / "new folder", "2023-08-05T10:00")
    wait_for(lambda: daemon.call("status")["photos"] == 26)
    second.plug()
    daemon.until(photos=32, paused=None, warnings=[])
    daemon.stop()
    assert len(contents(second.disk)) == 20


def test_photos_of_other_years_pass_those_that_wait_for_it(home, second):
    second.unplug()
    assert home.cli("status").stdout.count("2024 isn't there") == 1
    waiting = shoot(home.root / "new", "2024-07-13T10:00")
    shoot(home.root / "new", "2023-08-05T10:00")
    summary = home.take(home.root / "new", mode="move")
    assert (summary["filed"], summary["held"], summary["safe"]) == (6, 6, False)
    assert [left["path"] for left in summary["left"]] == [*map(str, waiting)]
    assert sorted((home.root / "new").iterdir()) == waiting
    assert {left["reason"] for left in home.take()["left"]} == {COPY_AWAY}


def test_a_photo_there_can_be_named_by_its_path(home, second):
    home.cli("shift", "--photo", home.library / MAY / "A_0001.JPG", "--by", "+1h")
    assert home.events()[1]["start"] == "2024-05-03T11:00:00"


def test_refile_sorts_a_folder_that_lies_on_it(home, second):
    shoot(home.library / "2024/iPhone backup", "2024-07-13T10:00")
    assert home.call("refile", folders=["2024/iPhone backup"])["moved"] == 6
    assert outline(home)[-1] == ("2024/2024-07-13", 6)
