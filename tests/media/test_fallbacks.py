"""Dates from a file's name and from its modification time."""

import os
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from photoevents.demo import samples
from photoevents.media import mtimes
from photoevents.media.facts import Clock, TimeSource
from photoevents.media.namedates import stamp_in_name
from photoevents.media.reading import read, read_path
from photoevents.times import DAY, HOUR, to_seconds
from tests.media.support import machine_zone

MOMENT = to_seconds(datetime(2023, 5, 14, 17, 42, 9))
MIDNIGHT = to_seconds(datetime(2023, 5, 14))


@pytest.mark.parametrize(
    "name",
    [
        "IMG_20230514_174209.jpg",
        "IMG_20230514_174209123_HDR.jpg",
        "20230514_174209(0).jpg",
        "VID20230514174209.mp4",
        "DJI_20230514174209_0001_D.JPG",
        "00000IMG_00000_BURST20230514174209123_COVER.jpg",
        "WP_20230514_17_42_09_Pro.jpg",
        "2023-05-14 17.42.09-1.jpg",
        "Screenshot_20230514-174209_Maps.png",
        "Screenshot_2023-05-14-17-42-09-123_com.example.app.jpg",
        "Screenshot from 2023-05-14 17-42-09.png",
        "Screenshot 2023-05-14 174209.png",
        "Screenshot 2023-05-14 at 5.42.09\u202fPM.png",
        "Bildschirmfoto 2023-05-14 um 17.42.09.png",
        "Captura de pantalla 2023-05-14 a las 17.42.09.png",
        "WhatsApp Image 2023-05-14 at 17.42.09 (1).jpeg",
        "PHOTO-2023-05-14-17-42-09.jpg",
        "signal-2023-05-14-174209_002.jpeg",
        "signal-2023-05-14-17-42-09-123.jpg",
        "photo_2023-05-14_17-42-09.jpg",
        "photo_12@14-05-2023_17-42-09.jpg",
        "vlcsnap-2023-05-14-17h42m09s123.png",
        "2023_0514_174209_001F.MP4",
        "NO20230514-174209-000123F.MP4",
        "FILE230514-174209F.MOV",
        "230514174209.jpg",
        "14052023_174209.jpg",
        "23-05-14 17-42-09 1234.jpg",
        "2023-5-14 17.42.09.jpg",
        "14.05.2023 17.42.09.jpg",
        "Photo 14-05-2023, 17 42 09.jpg",
        "Photo May 14 2023, 5 42 09 PM.jpg",
        "2023年5月14日 17時42分09秒.jpg",
        "Skärmavbild 2023-05-14 kl. 17.42.09.png",
        "Captura de pantalla 2023-05-14 a la(s) 5.42.09 p.\u00a0m..png",
        "Bildschirmfoto 2023-05-14 um 5.42.09 nachm..png",
        "截屏2023-05-14 下午5.42.09.png",
        "スクリーンショット 2023-05-14 午後5.42.09.png",
        "스크린샷 2023-05-14 오후 5.42.09.png",
        "Στιγμιότυπο 2023-05-14, 5.42.09 μμ.png",
        "Ekran Resmi 2023-05-14 ÖS 5.42.09.png",
        "IMG_20230514_174209_AM.jpg",
    ],
)
def test_names_with_a_local_time(name):
    assert stamp_in_name(name) == (MOMENT, Clock.LOCAL, None)


@pytest.mark.parametrize(
    "name",
    [
        "PXL_20230514_174209123.MP.jpg",
        "20230514_174209000_iOS.heic",
        "2023-05-14_17-42-09_UTC.jpg",
        f"FB_IMG_{MOMENT}123.jpg",
        f"mmexport{MOMENT}123.jpg",
        f"{MOMENT}123.jpg",
    ],
)
def test_names_in_utc(name):
    assert stamp_in_name(name) == (MOMENT, Clock.UTC, None)


@pytest.mark.parametrize(
    "name",
    ["IMG-20230514-WA0003.jpg", "2023.05.14 picnic.png", "IMG_20230514_0412.jpg", "14 mai 2023.jpg", "5-14-2023.jpg"],
)
def test_names_with_only_a_day(name):
    assert stamp_in_name(name) == (MIDNIGHT, Clock.DAY, None)


@pytest.mark.parametrize(
    "name",
    [
        "DSC_2023.JPG",
        "230514.jpg",
        "Wedding 2015-0312.jpg",
        "IMG_230514_0412.jpg",
        "05-06-2023.jpg",
        "Photo on 10-11-12 at 5.42 PM.jpg",
        "IMG_20231399_174209.jpg",
        "52023051417_b2c4.jpg",
        "20110512_10155123456789012_123456789_n.jpg",
        "20230514-AB12-4C3D-9E8F-0123456789AB.jpg",
        "f20230514e9b1c4d7a0b3c6d9e2f5a8b.jpg",
        "received_1684086129123456.jpeg",
    ],
)
def test_numbers_that_are_no_dates(name):
    assert stamp_in_name(name) is None


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("1965-07-12 wedding.jpg", "1965-07-12"),
        ("19650712_003.tif", "1965-07-12"),
        ("1898-03-02 mill.tif", "1898-03-02"),
        ("202305141742.jpg", "2023-05-14T17:42"),
        ("截屏2023-05-14 上午12.05.09.png", "2023-05-14T00:05:09"),
    ],
)
def test_old_years_and_other_times(name, moment):
    assert stamp_in_name(name).seconds == to_seconds(datetime.fromisoformat(moment))


def undated(tmp_path, name, mtime=None):
    path = tmp_path / name
    path.write_bytes(samples.jpeg(None))
    if mtime is not None:
        os.utime(path, (mtime, mtime))
    return str(path)


def time_of(path):
    facts = read_path(path).facts
    return facts.seconds, facts.clock, facts.time_source


def test_a_chat_download_copied_later_is_dated_by_its_name(tmp_path):
    path = undated(tmp_path, "IMG-20230514-WA0003.jpg", datetime(2024, 2, 1, tzinfo=UTC).timestamp())
    assert time_of(path) == (MIDNIGHT, Clock.DAY, TimeSource.NAME)


def test_a_modification_time_on_the_named_day_gives_the_time_of_day(tmp_path):
    path = undated(tmp_path, "IMG-20230514-WA0003.jpg", MOMENT + 8 * HOUR)
    with machine_zone("XYZ8"):
        assert time_of(path) == (MOMENT, Clock.LOCAL, TimeSource.NAME)


def test_a_preserved_modification_time_dates_a_file_unless_it_is_distrusted(tmp_path):
    path = undated(tmp_path, "scan.jpg", MOMENT)
    assert time_of(path) == (MOMENT, Clock.UTC, TimeSource.MTIME)
    with open(path, "rb") as file:
        assert read(file, path, os.stat(path), trust_mtime=False).facts.seconds is None


@pytest.mark.parametrize("mtime", [None, 0, 315_532_800])
def test_the_time_of_a_copy_and_a_zero_time_date_nothing(tmp_path, mtime):
    assert time_of(undated(tmp_path, "scan.jpg", mtime)) == (None, Clock.LOCAL, TimeSource.NONE)


def stat_with(*, mtime_ns, ctime_ns, inode=0):
    return SimpleNamespace(st_mtime_ns=mtime_ns, st_ctime_ns=ctime_ns, st_ctime=ctime_ns / 1e9, st_ino=inode, st_dev=0)


def test_a_later_chmod_or_rename_does_not_make_a_copys_time_real(tmp_path):
    path = undated(tmp_path, "scan.jpg")
    copied = os.stat(path)
    if mtimes._birth_seconds(path, copied) is None:
        pytest.skip("this file system keeps no birth times")
    next_week_ns = time.time_ns() + 7 * DAY * 10**9
    changed = stat_with(mtime_ns=copied.st_mtime_ns, ctime_ns=next_week_ns, inode=copied.st_ino)
    assert mtimes.real_mtime(path, changed) is None


@pytest.mark.parametrize(
    ("mount", "hours"),
    [("vfat /dev/sdb1 rw,time_offset=120", 2), ("vfat /dev/sdb1 tz=UTC", 0), ("exfat /dev/sdb1 rw", 0)],
)
def test_on_a_cameras_card_the_time_of_writing_is_the_cameras_wall_clock(monkeypatch, tmp_path, mount, hours):
    (tmp_path / "mountinfo").write_text(f"36 25 0:0 / /card rw shared:1 - {mount}\n")
    monkeypatch.setattr(mtimes, "_MOUNTS", tmp_path / "mountinfo")
    monkeypatch.setattr(os.path, "ismount", lambda path: path == "/card")
    written_ns = (MOMENT - hours * HOUR) * 10**9
    written = stat_with(mtime_ns=written_ns, ctime_ns=written_ns)
    with machine_zone("XYZ-9"):
        assert mtimes.real_mtime("/card/DCIM/100MSDCF/MOV00001.MPG", written) == (MOMENT, Clock.LOCAL, None)
        assert mtimes.real_mtime("/card/backup/DCIM/100MSDCF/MOV00001.MPG", written) is None


@pytest.mark.parametrize("name", ["Foto 01.06.19, 14 30 12.jpg", "Photo 01-06-19, 14 30 12.jpg"])
def test_a_countrys_short_date_is_not_read_with_the_year_first(name):
    assert stamp_in_name(name) is None
