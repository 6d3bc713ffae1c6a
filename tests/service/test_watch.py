"""Watched inboxes: files that arrive slowly or strangely, and watches that go deaf."""

import errno
import logging
import os
import zipfile
from datetime import datetime

import pytest
from watchdog.observers.inotify_c import InotifyConstants, InotifyEvent, InotifyFD

from photoevents import system
from photoevents.demo import samples
from photoevents.service.daemon import writer
from photoevents.service.daemon.backlog import Backlog
from photoevents.service.daemon.folder_watches import InboxWatch
from photoevents.service.daemon.inotify import _PrunedGroup
from photoevents.service.reading import examination
from tests.faults.conftest import mounts, threaded  # noqa: F401
from tests.faults.disks import refusal
from tests.harness import contents, put, shoot, wait_for
from tests.media.builders import mp4

# ruff: noqa: F811 (fixtures that are imported)

MAY, JUNE = "2024-05-03T10:00", "2024-06-08T10:00"


@pytest.fixture
def watched(monkeypatch):
    """The folders for which a watch is asked. Those named `beyond` meet the account's limit."""
    folders, add_callback = [], InotifyFD.add_callback

    def add(self, path, *arguments):
        folders.append(os.fsdecode(path))
        is_refused = b"/beyond" in path  # an event's folder may end in that word too
        return (refusal(errno.ENOSPC) if is_refused else add_callback)(self, path, *arguments)

    monkeypatch.setattr(InotifyFD, "add_callback", add)
    return folders


def test_a_growing_file_is_filed_once_and_whole(home, threaded, monkeypatch):
    monkeypatch.setattr(examination, "_STALL_SECONDS", 0)
    clip = mp4(datetime(2024, 5, 3, 10))
    threaded.start(mode="move").until()
    with (home.inbox / "clip.mp4").open("wb", buffering=0) as file:
        file.write(clip[:100])
        threaded.until_it_says("held_files", "still being written")
        file.write(clip[100:])
        shoot(home.inbox, JUNE, 1)
        threaded.until(photos=1, held=1)  # it looks whole, but its writer hasn't finished
    threaded.until(photos=2, held=0)
    assert list(home.files().values()).count(clip) == 1 and contents(home.inbox) == {}


def test_a_cut_off_file_is_held_back_until_it_is_whole_or_gone(home, threaded):
    whole = samples.jpeg(datetime(2024, 5, 3, 10), size=50_000)
    threaded.start(mode="move")
    resumed, abandoned = (put(home.inbox / name, whole[:20_000]) for name in ("IMG_0100.JPG", "IMG_0101.JPG"))
    threaded.until(photos=0, held=2)
    resumed.write_bytes(whole)
    abandoned.unlink()
    threaded.until(photos=1, held=0)
    assert list(home.files().values()) == [whole]


def test_files_that_give_no_close_notice_are_filed_and_links_are_not(home, threaded):
    moved, linked, private, synced = shoot(home.card, MAY, 4)
    threaded.start(mode="move").until()
    (home.inbox / "link.jpg").symlink_to(private)
    (home.inbox / "folder").symlink_to(home.card)
    os.mkfifo(home.inbox / "pipe.jpg")
    synced.rename(home.inbox / ".syncthing.a.jpg.tmp").rename(home.inbox / "a.jpg")
    moved.rename(home.inbox / moved.name)
    os.link(linked, home.inbox / linked.name)
    shoot(home.inbox / "new/deep/folder", JUNE, 1)
    threaded.until(photos=4, held=0)
    assert private.read_bytes() not in home.files().values()


def test_a_sync_share_keeps_its_files_under_run(home, threaded):
    (home.inbox / ".stfolder").mkdir(parents=True)
    shoot(home.inbox / "Camera", MAY)
    threaded.start(mode="move").until(photos=6)
    assert len(contents(home.inbox)) == 6 and (home.inbox / ".stfolder").exists()


def test_ignored_folders_and_the_library_are_not_watched_as_an_inbox(home, threaded, watched):
    home.library = home.inbox / "Sorted"
    shoot(home.inbox / "old/@eaDir/IMG.JPG", JUNE, 1)
    threaded.start(mode="move").until()
    shoot(home.inbox / "new/@eaDir/IMG.JPG", JUNE, 1)
    shoot(home.inbox / "old/.hidden", JUNE, 1)
    shoot(home.inbox / "new", MAY)
    threaded.until(photos=6)
    assert str(home.inbox / "new") in watched and watched.count(str(home.library)) == 1
    assert [folder for folder in watched if "@" in folder or "/." in folder or not os.path.isdir(folder)] == []
    assert home.sizes() == {"2024/2024-05-03": 6}


def test_what_the_setting_ignores_and_a_drones_thumbnails_are_neither_watched_nor_filed(home, threaded, watched):
    home.changed_settings = {"ignore": ("Drafts/",)}
    (home.inbox / "MISC").mkdir(parents=True)
    threaded.start().until()
    shoot(home.inbox / "Drafts", JUNE, 1)
    shoot(home.inbox / "MISC/THM", JUNE, 2)
    shoot(home.inbox, MAY)
    threaded.until(photos=6)
    assert [folder for folder in watched if folder.endswith(("Drafts", "THM"))] == []
    assert home.sizes() == {"2024/2024-05-03": 6}


def test_polls_of_an_inbox_on_exfat_read_no_file_again(home, threaded, mounts, monkeypatch):
    shoot(mounts.exfat(home.root / "disk.img", home.inbox), MAY)
    threaded.start().until(photos=6)
    scans, queued, scan = [], [], writer.Writer._scan
    monkeypatch.setattr(Backlog, "add_files", lambda _, paths, source: queued.extend(paths))
    monkeypatch.setattr(writer.Writer, "_scan", lambda *arguments: scans.append(scan(*arguments)))
    wait_for(lambda: len(scans) >= 3)
    assert queued == []


@pytest.mark.parametrize("when", ["at the top", "at start", "later"])
def test_exhausted_watches_warn_once_and_polling_carries_on(home, threaded, watched, caplog, when):
    inbox = home.root / "beyond" if when == "at the top" else home.inbox
    folders = [inbox / f"beyond {number}" for number in range(3)]
    if when == "later":
        threaded.start(inbox).until()
    for folder in folders:
        folder.mkdir(parents=True)
    if when != "later":
        threaded.start(inbox)
    threaded.until_it_says("warnings", "max_user_watches")
    shoot(folders[2], MAY)
    threaded.until(photos=6)
    assert len([record for record in caplog.records if record.levelno >= logging.WARNING]) == 1


def test_of_the_files_that_stay_in_an_inbox_only_a_zip_is_logged(home, threaded, caplog):
    put(home.inbox / "notes.txt", b"Buy milk.")
    with zipfile.ZipFile(home.inbox / "export.zip", "w") as archive:
        archive.writestr("A.JPG", samples.jpeg(datetime(2024, 5, 3, 10)))
    threaded.start().until()
    (message,) = wait_for(lambda: [text for text in caplog.messages if text.startswith("Passing over")])
    assert f"`photoevents import {home.inbox}/export.zip` takes it in" in message


def test_a_network_share_is_polled(home, threaded, monkeypatch):
    monkeypatch.setattr(system, "is_local", lambda path: False)
    monkeypatch.setattr(_PrunedGroup, "on_event", lambda *_: None)
    threaded.start().until()
    shoot(home.inbox, MAY)
    threaded.until(photos=6)


def test_an_overflow_of_the_kernels_queue_brings_a_scan(home, threaded, monkeypatch):
    threaded.start().until()
    lost, handle = [], InotifyFD.handle_event

    def overflowing(self, notice):
        lost.append(notice.name)
        if notice.name == b"last":
            monkeypatch.setattr(InotifyFD, "handle_event", handle)
            handle(self, InotifyEvent(-1, InotifyConstants.IN_Q_OVERFLOW, 0, b""))

    monkeypatch.setattr(InotifyFD, "handle_event", overflowing)
    shoot(home.inbox / "new", MAY)
    put(home.inbox / "last", b"")
    threaded.until(photos=6)
    shoot(home.inbox / "new", JUNE)  # the folder that came meanwhile is watched now
    threaded.until(photos=12)
    assert b"new" in lost


@pytest.mark.parametrize("below", ["", "Import"], ids=["mount point", "folder on the disk"])
def test_an_inbox_that_is_unmounted_is_reported_and_watched_again(home, threaded, mounts, below):
    disk = home.root / "disk"
    shoot(disk / below, MAY)
    mounts.bind(disk, home.inbox)
    threaded.start(home.inbox / below).until(photos=6)
    mounts.unmount(home.inbox)
    threaded.until_it_says("warnings", "isn't there")
    shoot(disk / below, JUNE)
    mounts.bind(disk, home.inbox)
    threaded.until(photos=12, warnings=[])
    shoot(home.inbox / below, "2024-07-01T10:00")
    threaded.until(photos=18)


def test_a_used_inbox_that_is_missing_at_start_is_not_made_again(home, threaded):
    shoot(home.inbox, MAY)
    home.take(home.inbox)
    away = home.inbox.rename(home.root / "away")
    threaded.start().until_it_says("warnings", "isn't there")
    assert not home.inbox.exists()
    shoot(away, JUNE)
    away.rename(home.inbox)
    threaded.until(photos=12, warnings=[])


def test_a_card_that_is_mounted_inside_the_inbox_is_filed(home, threaded, mounts):
    (home.inbox / "CARD").mkdir(parents=True)
    shoot(home.card, MAY)
    threaded.start().until()
    mounts.bind(home.card, home.inbox / "CARD")
    threaded.until(photos=6)


def test_a_disk_that_is_back_before_the_next_check_is_watched_again(home, threaded, mounts, monkeypatch):
    monkeypatch.setattr(InboxWatch, "identify", lambda watch: (1, 1))  # the same disk has the same numbers
    mounts.tmpfs(home.inbox)
    threaded.start().until()
    mounts.unmount(home.inbox)
    shoot(mounts.tmpfs(home.inbox), MAY)
    threaded.until(photos=6)


def test_an_unreadable_folder_shows_in_status_until_it_can_be_read(home, threaded, monkeypatch):
    shoot(home.inbox / "locked", MAY)
    shoot(home.inbox / "open", JUNE)
    locked, scandir = {str(home.inbox / "locked")}, os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: (refusal(errno.EACCES) if path in locked else scandir)(path))
    threaded.start().until(photos=6)
    threaded.until_it_says("warnings", "locked: the folder can't be read")
    locked.clear()
    (home.inbox / "locked").chmod(0o700)
    threaded.until(photos=12, warnings=[])
