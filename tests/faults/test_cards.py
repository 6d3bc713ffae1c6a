"""Camera cards: their layouts, and file systems whose inodes and change times prove nothing."""

import os
from datetime import datetime

import pytest

from photoevents import system
from photoevents.demo import samples
from photoevents.service.daemon import writer
from photoevents.service.reading import workers
from tests.harness import contents, put, shoot, wait_for
from tests.intake.test_repairs import copy_of, exiftool, needs_exiftool, rot
from tests.media.builders import mp4, still


@pytest.mark.parametrize("mode", ["copy", "move"])
def test_a_reformatted_card_with_the_same_names_sizes_and_times_is_read_again(home, mounts, mode):
    shot = []
    for take in ("first", "second"):
        mounts.exfat(home.root / f"{take}.img", home.card)
        shot += write_card(home.card, take)
        reply = home.take(mode="copy" if take == "first" else mode)
        mounts.unmount(home.card)
        assert (reply["filed"], reply["safe"]) == (6, True)
    assert sorted(home.files().values()) == sorted(shot)


def test_a_source_is_read_before_it_is_removed_even_if_it_seems_unchanged(home, monkeypatch):
    monkeypatch.setattr(system, "keeps_change_times", lambda path: True)
    monkeypatch.setattr(os.stat_result, "st_ctime_ns", property(lambda found: found.st_mtime_ns))
    (source,) = shoot(home.card, "2024-05-03T10:00", 1, size=9000)
    home.take()
    before = source.stat()
    other = samples.jpeg(datetime(2024, 5, 3, 10), salt="another", size=9000)
    source.write_bytes(other)
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert not home.take(mode="move")["safe"]
    assert source.read_bytes() == other
    assert home.take(mode="move")["safe"]
    assert other in home.files().values()


def test_videos_in_panasonics_private_folder_are_filed(home):
    put(home.card / "PRIVATE/PANA_GRP/001RAQAM/A001C001_240503_E1AB.MOV", mp4(datetime(2024, 5, 3, 10)))
    assert home.take()["filed"] == 1


def test_a_library_on_exfat_has_its_copies_read_since_nothing_shows_a_change(home, mounts):
    home.library = mounts.exfat(home.root / "disk.img", home.root / "disk") / "library"
    source = put(home.card / "DSC_1.JPG", still("JPEG", datetime(2024, 5, 3, 10)))
    home.take()
    rot(copy_of(home, source))
    assert home.take()["repaired"] == 1 and copy_of(home, source).read_bytes() == source.read_bytes()


def write_card(card, salt):
    for number in range(6):
        photo = samples.jpeg(datetime(2024, 5, 3, 10, number), salt=(salt, number), size=9000)
        os.utime(put(card / f"DCIM/DSC_{number:04}.JPG", photo), (1_700_000_000, 1_700_000_000))
    return list(contents(card).values())


def test_a_watched_card_is_read_once_for_each_mount_and_not_at_each_scan(home, mounts, threaded, monkeypatch):
    read, scans = [], []
    examine, walk = workers.examine, writer.walk
    monkeypatch.setattr(workers, "examine", lambda disk, jobs: read.extend(j.path for j in jobs) or examine(disk, jobs))
    monkeypatch.setattr(writer, "walk", lambda *words, **options: scans.append(1) or walk(*words, **options))
    shot = write_card(mounts.exfat(home.root / "first.img", home.inbox), "first")
    threaded.start().until(photos=6)
    read.clear()
    scans.clear()
    wait_for(lambda: len(scans) > 3)
    assert read == []

    shot += write_card(mounts.exfat(home.root / "second.img", home.root / "elsewhere"), "second")
    mounts.unmount(home.inbox)
    mounts.bind(home.root / "elsewhere", home.inbox)
    wait_for(lambda: len(home.files()) == 12)
    threaded.until()
    assert sorted(home.files().values()) == sorted(shot)


@needs_exiftool
@pytest.mark.parametrize("mode", ["copy", "move"])
def test_a_photo_on_a_card_that_is_edited_under_its_old_size_and_time_is_filed(home, mounts, mode):
    mounts.exfat(home.root / "card.img", home.card)
    source = put(home.card / "DSC_1.JPG", still("JPEG", datetime(2024, 5, 3, 10)))
    exiftool(source, "-overwrite_original", "-Artist=Ann")
    home.take()
    exiftool(source, "-overwrite_original_in_place", "-Artist=Bob")
    edited = source.read_bytes()
    assert home.take(mode=mode)["safe"] and edited in home.files().values()
    assert os.listdir(home.card) == ([] if mode == "move" else [source.name])
