"""The readers against files from real cameras and programs."""

import csv

import pytest

from photoevents.analysis.inspection import inspect
from photoevents.media.reading import read_path
from photoevents.times import format_offset, format_time
from tests.media.support import machine_zone, read_bytes
from tests.shared_data import shared

# The expected values are ExifTool's. It drops the seconds that this file spells out: "2009/10/27 12:14:34".
CORRECTIONS = {"video/exiftool_Pentax.avi": {"taken": "2009-10-27T12:14:34"}}

# Their publishers kept the metadata and dropped most or all of the picture data.
INCOMPLETE = {
    "exifpy_sony_alpha_a7iii_raw_image.ARW",
    "exiftool_Matroska.mkv",
    "exiftool_Panasonic.rw2",
    "exiftool_Pentax.avi",
    "exiftool_RIFF.avi",
    "nomexif_canon-r6.cr3",
}


def as_row(result, *, utc_only):
    facts = result.facts
    row = {
        "lat": "" if facts.lat is None else f"{facts.lat:.5f}",
        "lon": "" if facts.lon is None else f"{facts.lon:.5f}",
        "camera": facts.camera or "",
    }
    if utc_only:
        return row | {"utc": format_time(result.taken_seconds - result.offset_seconds)}
    if facts.time_source == "mtime":  # which depends on how these files came to this machine
        return row | {"taken": "", "utc_offset": ""}
    return row | {
        "taken": format_time(result.taken_seconds) or "",
        "utc_offset": format_offset(result.offset_seconds) or "",
    }


@pytest.mark.parametrize("zone", ["UTC0", "XYZ8", "XYZ-5:45", "XYZ-13"])
def test_every_time_place_and_camera_is_as_expected(zone):
    with shared("media", "expected.csv").open(newline="") as file:
        rows = [row | CORRECTIONS.get(row["path"], {}) for row in csv.DictReader(file)]
    with machine_zone(zone):
        results = list(inspect([str(shared("media", row["path"])) for row in rows]))
    actual = {r["path"]: as_row(result, utc_only=r["utc"]) for r, result in zip(rows, results, strict=True)}
    assert len(actual) > 100
    assert actual == {row["path"]: {field: row[field] for field in actual[row["path"]]} for row in rows}


def test_only_the_files_without_their_pictures_are_incomplete():
    assert {path.name for path in shared("media").glob("*/*") if read_path(str(path)).problem} == INCOMPLETE


def test_the_extension_makes_no_difference():
    for path in shared("media").glob("*/*"):
        if path.suffix not in (".xmp", ".json") and path.name not in INCOMPLETE:
            content = path.read_bytes()
            assert read_bytes(content, "a.jpg") == read_bytes(content, "a" + path.suffix), path.name


def test_the_first_tenth_of_a_file_is_incomplete():
    for path in shared("media").glob("*/*"):
        content = path.read_bytes()
        assert read_bytes(content[: len(content) // 10], path.name).problem, path.name


def test_a_live_photo_is_one_photo():
    paths = [str(shared("media", "other", f"lychee_train.{extension}")) for extension in ("mov", "jpg")]
    assert [result.is_lead for result in inspect(paths)] == [False, True]
