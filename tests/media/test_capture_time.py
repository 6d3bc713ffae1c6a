"""The time that `inspect` gives real files, where their metadata, names, folders and sidecars disagree."""

import json
import os
import struct
from datetime import UTC, datetime, timedelta

import pytest

from photoevents.analysis.inspection import inspect
from photoevents.demo import samples
from photoevents.media.folderdates import without_date
from photoevents.times import format_offset, format_time
from tests.harness import put
from tests.media import builders as build
from tests.media.support import BERLIN, machine_zone

at = datetime.fromisoformat
SHOT, CORRECTED = at("2009-01-01T10:00:37"), at("2023-08-12T14:20")


@pytest.fixture
def photos(tmp_path):
    """Writes the files, and returns each photo's time and source by its lead's name."""

    def inspected(files, *, mtime=None):
        for name, content in files.items():
            path = put(tmp_path / "card" / name, content)
            if mtime:
                os.utime(path, (at(mtime).replace(tzinfo=UTC).timestamp(),) * 2)
        with machine_zone(BERLIN):
            leads = [result for result in inspect([str(tmp_path / "card")]) if result.is_lead]
        assert not any(lead.problem for lead in leads)
        return {
            os.path.basename(lead.path): f"{format_time(lead.taken_seconds)}{format_offset(lead.offset_seconds) or ''}"
            f" {lead.facts.time_source}"
            for lead in leads
        }

    return inspected


@pytest.mark.parametrize(
    ("sidecar", "expected"),
    [
        (build.xmp(CORRECTED), "2023-08-12T14:20:00 sidecar"),
        (build.xmp(SHOT + timedelta(hours=7)), "2009-01-01T17:00:37 sidecar"),
        (build.xmp(attributes='photoshop:DateCreated="1994-06-03"'), "1994-06-03T00:00:00 sidecar"),
        (build.xmp(attributes='xmp:CreateDate="1994-06-03T12:00:00"'), "1994-06-03T12:00:00 sidecar"),
        (build.xmp(attributes='xmp:CreateDate="2023-08-12T14:20:00"'), None),
        (build.xmp(attributes='photoshop:DateCreated="2009-01-01"'), None),
        (build.xmp(attributes='exif:DateTimeOriginal="2009-01-01T10:00"'), None),
        (build.xmp(SHOT - timedelta(hours=9), offset="Z"), None),
        (build.xmp(SHOT + timedelta(hours=3, minutes=30), offset="+00:00"), None),
    ],
    ids=range(9),
)
def test_an_xmp_sidecar_wins_only_with_a_correction(photos, sidecar, expected):
    found = photos({"P100.JPG": samples.jpeg(SHOT), "P100.JPG.xmp": sidecar})
    assert found == {"P100.JPG": expected or "2009-01-01T10:00:37 metadata"}


@pytest.mark.parametrize(
    ("utc", "expected"),
    [
        ("1994-06-03T10:00", "1994-06-03T12:00:00+02:00 sidecar"),
        ("2009-01-01T09:43", "2009-01-01T10:43:00+01:00 sidecar"),
        ("2009-01-01T04:15:37", None),
        ("2009-01-01T18:00:37", None),
    ],
)
def test_takeout_wins_unless_a_zone_explains_it(photos, utc, expected):
    found = photos({"scan.jpg": samples.jpeg(SHOT), "scan.jpg.json": build.takeout_json(at(utc))})
    assert found == {"scan.jpg": expected or "2009-01-01T10:00:37 metadata"}


@pytest.mark.parametrize("sidecar", ["DSC_1.xmp", "DSC_1.DNG.xmp"])
@pytest.mark.parametrize("edit", ["DSC_1-Edit.jpg", "DSC_1.jpg"])
def test_a_corrected_raw_file_and_its_export_are_one_photo(photos, sidecar, edit):
    files = {"DSC_1.DNG": build.dng(SHOT), sidecar: build.xmp(CORRECTED), edit: samples.jpeg(CORRECTED)}
    assert [time[:19] for time in photos(files).values()] == ["2023-08-12T14:20:00"]


def test_a_raw_files_correction_holds_for_its_jpeg(photos):
    files = {"a.DNG": build.dng(SHOT), "a.DNG.xmp": build.xmp(CORRECTED), "a.JPG": samples.jpeg(SHOT)}
    assert photos(files | {"a.JPG.xmp": build.xmp(SHOT)}) == {"a.JPG": "2023-08-12T14:20:00 sidecar"}


def test_a_sidecar_from_before_an_exif_fix_does_not_undo_it(photos):
    fixed = build.jpeg_with(
        build.exif_segment(details={0x9003: build.exif_time(CORRECTED), 0x9004: build.exif_time(SHOT)})
    )
    assert photos({"a.jpg": fixed, "a.xmp": build.xmp(SHOT)}) == {"a.jpg": "2023-08-12T14:20:00 metadata"}


def test_the_sidecar_of_an_edit_or_a_duplicate_does_not_redate_the_original(photos):
    files = {"a.jpg": samples.jpeg(SHOT), "a-EFFECTS.jpg": samples.jpeg(None, camera="")}
    files |= {"a-EFFECTS.jpg.json": build.takeout_json(CORRECTED), "a_01.jpg.xmp": build.xmp(CORRECTED)}
    assert photos(files) == {"a.jpg": "2009-01-01T10:00:37 metadata"}


@pytest.mark.parametrize(
    ("name", "header", "seconds", "expected"),
    [
        ("VID_20230901_063000.mp4", "2023-08-31T21:30:12", 1, "2023-09-01T06:30:12+09:00 metadata"),
        ("VID_20230901_063000.mp4", "2023-08-31T21:47:01", 1020, "2023-09-01T06:30:01+09:00 metadata"),
        ("VID_20230901_063000.mp4", "2023-09-01T01:00:00", 1, "2023-09-01T06:30:00+05:30 metadata"),
        ("VID_20230901_063000.mp4", "2023-08-31T21:30:00", 3600, "2023-09-01T06:30:00 metadata"),
        ("VID_20230630_224500.mp4", "2023-06-30T22:45:00", 1, "2023-06-30T22:45:00 metadata"),
        ("VID_20230630_224500.mp4", "2023-06-30T23:00:00", 900, "2023-06-30T22:45:00 metadata"),
        ("VID_20230630_224500.mp4", "2024-02-01T09:00:00", 1, "2023-06-30T22:45:00 name"),
        ("VID-20230630-WA0001.mp4", "2024-02-01T09:00:00", 1, "2023-06-30T00:00:00 name"),
        ("VID-20230630-WA0001.mp4", "2023-06-30T09:00:00", 1, "2023-06-30T11:00:00+02:00 metadata"),
        ("PXL_20230630_090000123.mp4", "2024-02-01T09:00:00", 1, "2023-06-30T11:00:00+02:00 name"),
        ("export 2024-02-01.mp4", "2023-06-30T09:00:00", 1, "2023-06-30T11:00:00+02:00 metadata"),
    ],
)
def test_a_videos_name_and_header(photos, name, header, seconds, expected):
    assert photos({name: build.mp4(at(header), duration_seconds=seconds)}) == {name: expected}


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("2023-08-31T21:35:00", "2023-09-01T06:30:00+09:00 metadata"),
        ("2023-09-01T06:30:00", "2023-09-01T06:30:00 metadata"),
        ("2024-02-01T09:00:00", "2023-09-01T06:30:00 sidecar"),
    ],
)
def test_a_videos_thm_and_header(photos, header, expected):
    files = {
        "MVI_1.MOV": build.mp4(at(header), duration_seconds=300),
        "MVI_1.THM": samples.jpeg(at("2023-09-01T06:30")),
    }
    assert photos(files) == {"MVI_1.MOV": expected}


def test_a_rewritten_header_loses_to_takeout_and_rejoins_its_still(photos):
    files = {"IMG_1.MP4": build.mp4(at("2024-02-01")), "IMG_1.MP4.json": build.takeout_json(at("2023-06-30T09:00"))}
    assert photos(files) == {"IMG_1.MP4": "2023-06-30T11:00:00+02:00 sidecar"}
    assert photos({"IMG_1.JPG": samples.jpeg(at("2023-06-30T11:00"))}) == {"IMG_1.JPG": "2023-06-30T11:00:00 metadata"}


@pytest.mark.parametrize("start", [0x4068, 0x200080])
def test_the_exif_in_a_panasonic_video(photos, start):
    note = build.box(b"PANA", bytes(start), samples.jpeg(SHOT, offset="+09:00"))
    video = build.mp4(CORRECTED, notes=[build.box(b"udta", note)])
    assert photos({"P1.MOV": video}) == {"P1.MOV": "2009-01-01T10:00:37+09:00 metadata"}


def test_the_gps_date_is_the_last_thing_that_a_file_says(photos):
    fix = build.jpeg_with(build.exif_segment(gps={7: [(9, 1), (30, 1), (5, 1)], 29: "2019:06:01"}))
    no_fix = build.jpeg_with(build.exif_segment(gps={7: [(0, 1)] * 3, 29: "1980:01:06"}))
    assert photos({"a.jpg": fix, "20190603_120000.jpg": fix, "c.jpg": no_fix}) == {
        "a.jpg": "2019-06-01T11:30:05+02:00 metadata",
        "20190603_120000.jpg": "2019-06-03T12:00:00 name",
        "c.jpg": "None none",
    }


@pytest.mark.parametrize(
    ("path", "mtime", "expected"),
    [
        ("1998-07-18 Harbour fair/scan.jpg", "2024-03-01", "1998-07-18T00:00:00 folder"),
        ("Scans 2024-03-01/Hafenfest 18.7.1998/roll 2/scan.jpg", "2024-03-01", "1998-07-18T00:00:00 folder"),
        ("1998/07/18/scan.jpg", "2024-03-01", "1998-07-18T00:00:00 folder"),
        ("July 1962/scan.jpg", None, "1962-07-01T00:00:00 folder"),
        ("1998-07-18/1998-07-20 boats.jpg", "2024-03-01", "1998-07-20T00:00:00 name"),
        ("2019-06-01/a.jpg", "2019-06-01T10:00", "2019-06-01T12:00:00+02:00 mtime"),
        ("Photos from 2019/a.jpg", "2019-06-01T10:00", "2019-06-01T12:00:00+02:00 mtime"),
        ("takeout-20240101T120000Z-001/a.jpg", None, "None none"),
        ("Backup 2024-01-05/100_1907/a.jpg", "2019-06-01T10:00", "2019-06-01T12:00:00+02:00 mtime"),
        ("Summer 1998/scan.jpg", "2024-03-01", "None none"),
        ("Nikon D2000/10190601/a.jpg", "2019-06-01T10:00", "2019-06-01T12:00:00+02:00 mtime"),
    ],
)
def test_a_folders_date_ranks_between_the_name_and_the_modification_time(photos, path, mtime, expected):
    assert list(photos({path: samples.jpeg(None)}, mtime=mtime).values()) == [expected]


@pytest.mark.parametrize(
    "name",
    [
        "1998-07-18 Harbour fair",
        "Harbour fair (18 July 1998)",
        "1998_07 - Harbour fair",
        "1998 Harbour fair",
        "1998-07-18--20 Harbour fair",
        "1998-07-18 to 1998-08-02 Harbour fair",
    ],
)
def test_a_folders_name_without_its_date(name):
    assert without_date(name) == "Harbour fair"


@pytest.mark.parametrize(
    ("name", "sidecar"),
    [
        ("a.jpg", "a.jpg.metadati supplementari.json"),
        ("a(2).jpg", "a.jpg.ergänzende-Metadaten(2).json"),
        ("x" * 42 + ".jpeg", "x" * 42 + ".jpe.json"),
        ("x" * 45 + ".jpg", "x" * 45 + "..json"),
        ("x" * 44 + "_01.jpg", "x" * 44 + "_0.json"),
        ("x" * 43 + "-mod.jpg", "x" * 43 + "-mo.json"),
        ("ж" * 47 + "(2).jpg", "ж" * 46 + "(2).json"),
        ("\N{GRINNING FACE}" * 24 + ".jpg", "\N{GRINNING FACE}" * 23 + ".json"),
    ],
)
def test_takeouts_ways_to_cut_a_name(photos, name, sidecar):
    found = photos({name: samples.jpeg(None), sidecar: build.takeout_json(at("2019-01-05T10:00"))})
    assert found == {name: "2019-01-05T11:00:00+01:00 sidecar"}


@pytest.mark.parametrize(
    ("name", "edit", "sidecar"),
    [("x" * 47, "x" * 47 + "(1)", "x" * 46), ("x" * 41, "x" * 41 + "-bearb", "x" * 41 + ".jpg.")],
)
def test_an_edit_whose_mark_takeout_cut_is_dated_with_its_original(photos, name, edit, sidecar):
    files = {f"{name}.jpg": samples.jpeg(None), f"{edit}.jpg": samples.jpeg(None, salt=1)}
    found = photos(files | {f"{sidecar}.json": build.takeout_json(at("2019-01-05T10:00"))})
    assert found == {f"{name}.jpg": "2019-01-05T11:00:00+01:00 sidecar"}


def test_a_twin_with_its_own_json_is_another_photo(photos):
    files = {"x" * 47 + f"{number}.jpg": samples.jpeg(None, salt=number) for number in ("", "(1)")}
    files |= {"x" * 46 + f"{n}.json": build.takeout_json(at(f"2019-01-05T10:0{len(n)}")) for n in ("", "(1)")}
    assert sorted(time[11:16] for time in photos(files).values()) == ["11:00", "11:03"]


def test_a_name_alone_does_not_pair_files_that_are_years_apart(photos):
    files = {"IMG_1.JPG": samples.jpeg(CORRECTED), "IMG_1.MPG": b"\0\0\1\xba" + build.noise(99)}
    assert list(photos(files, mtime="2008-05-01")) == ["IMG_1.JPG", "IMG_1.MPG"]
    assert list(photos(files, mtime="2023-08-13")) == ["IMG_1.JPG"]


def test_takeouts_trash_is_a_fact_of_the_photo(tmp_path):
    put(tmp_path / "a.jpg", samples.jpeg(SHOT))
    put(tmp_path / "a.jpg.json", json.dumps(json.loads(build.takeout_json(SHOT)) | {"trashed": True}).encode())
    assert [result.facts.trashed for result in inspect([str(tmp_path)])] == [True, True]


def test_footage_and_sound_are_read_and_memos_go_with_their_photos(photos):
    entries = struct.pack(">HH", 19, 0x1005) + b"20240601101500\0"
    footage = b"\0\0\2\0RED2" + build.noise(120) + entries + build.noise(2000)
    files = {"A001_C001_0601AB_001.R3D": footage, "A001_C001_0601AB_002.R3D": footage + b"\1"}
    files |= {"DSC_0001.JPG": samples.jpeg(SHOT), "DSC_0001.WAV": build.wav(SHOT + timedelta(minutes=9))}
    files |= {"ZOOM0001.WAV": build.wav(CORRECTED), "B001.braw": build.noise(500), "memo.m4a": build.mp4(None)}
    song = build.mp4(None, notes=[build.box(b"udta", build.text_note(b"\xa9alb", "Greatest hits"))])
    assert photos(files | {"song.m4a": song}) == {
        "A001_C001_0601AB_002.R3D": "2024-06-01T10:15:00 metadata",
        "B001.braw": "None none",
        "DSC_0001.JPG": "2009-01-01T10:00:37 metadata",
        "ZOOM0001.WAV": "2023-08-12T14:20:00 metadata",
        "memo.m4a": "None none",
    }
