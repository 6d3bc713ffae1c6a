import json
import os
from datetime import datetime

import pytest
from click.testing import CliRunner

from photoevents.analysis.inspection import inspect
from photoevents.cli.main import main
from photoevents.demo.samples import jpeg
from tests.media import builders as build
from tests.media.support import TAKEN, machine_zone


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        with open(name, "wb") as file:
            file.write(content)


def run(*arguments):
    return CliRunner().invoke(main, ["inspect", *arguments], catch_exceptions=False)


def records(*paths):
    result = run("--json", *paths)
    assert (result.exit_code, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def times(*paths):
    return [(record["taken"], record["utc_offset"], record["time_source"]) for record in records(*paths)]


def test_json_has_every_field_and_null_where_unknown():
    write({"a.jpg": jpeg(TAKEN, position=(38.7, -9.1), offset="+01:00"), "b.png": build.png()})
    full, blank = records("a.jpg", "b.png")
    assert full == {
        "path": "a.jpg",
        "taken": "2021-07-10T20:39:25",
        "utc_offset": "+01:00",
        "lat": 38.7,
        "lon": -9.1,
        "camera": "Demo Camera",
        "time_source": "metadata",
        "problem": None,
    }
    assert blank == dict.fromkeys(full) | {"path": "b.png", "time_source": "none"}


def test_plain_output_is_a_line_a_file():
    whole = jpeg(TAKEN, position=(38.7, -9.1), offset="+01:00")
    write(
        {
            "a.jpg": whole,
            "cut.jpg": jpeg(None, camera="")[:-9],
            "IMG-20230514-WA0003.png": build.png(),
            "n": b"x",
        }
    )
    assert run("a.jpg", "cut.jpg", "IMG-20230514-WA0003.png", "n").stdout.splitlines() == [
        "a.jpg: 2021-07-10T20:39:25+01:00 (metadata)  38.70000,-9.10000  Demo Camera",
        "cut.jpg: no date  incomplete: it ends before its content does",
        "IMG-20230514-WA0003.png: 2023-05-14 (name)",
        "n: not a photo, video or sidecar",
    ]


def test_an_unreadable_file_is_named_and_the_rest_go_on():
    write({"a.jpg": jpeg(TAKEN)})
    os.mkfifo("pipe.jpg")
    result = run("missing.jpg", "pipe.jpg", "a.jpg")
    assert result.exit_code == 1
    assert result.stderr.splitlines() == [
        "Cannot read missing.jpg: No such file or directory.",
        "Cannot read pipe.jpg: Not a regular file.",
    ]
    assert result.stdout.startswith("a.jpg: 2021")


def test_odd_names_are_escaped_in_text_and_exact_in_json():
    name = os.fsdecode(b"f\xeate/\x1b[2J.jpg")
    write({name: jpeg(TAKEN)})
    assert run(".").stdout.startswith(r"./f\xeate/\x1b[2J.jpg: 2021")
    assert records(name)[0]["path"] == name


def test_a_folder_is_walked_without_housekeeping_links_or_other_files():
    photo = jpeg(TAKEN)
    write(dict.fromkeys(["in/b/2.jpg", "in/1.jpg", "in/@eaDir/1.jpg/t.jpg", "in/._1.jpg", "out/3.jpg"], photo))
    write({"in/notes.txt": b"text"})
    os.symlink("../out", "in/folder")
    os.symlink("../out/3.jpg", "in/file.jpg")
    assert [record["path"] for record in records("in/")] == ["in/1.jpg", "in/b/2.jpg"]


@pytest.mark.parametrize("zone", ["UTC0", "XYZ-1", "XYZ-2", "XYZ8"])
def test_a_photos_time_is_its_wall_clock_in_any_zone(zone):
    write(
        {
            "a.jpg": jpeg(datetime(2023, 4, 10, 8), offset="+09:00"),
            "b.jpg": jpeg(datetime(2023, 4, 10, 23, 10)),
        }
    )
    with machine_zone(zone):
        assert times(".") == [
            ("2023-04-10T08:00:00", "+09:00", "metadata"),
            ("2023-04-10T23:10:00", None, "metadata"),
        ]


def test_a_utc_video_lands_among_the_photos_of_its_evening():
    write(
        {
            "v.mp4": build.mp4(datetime(2023, 3, 4, 3, 30)),
            "p.jpg": jpeg(datetime(2023, 3, 3, 21), offset="-06:00"),
        }
    )
    with machine_zone("XYZ-1"):
        assert times("v.mp4", "p.jpg")[0] == ("2023-03-03T21:30:00", "-06:00", "metadata")
        assert times("v.mp4") == [("2023-03-04T04:30:00", "+01:00", "metadata")]


def test_an_inferred_offset_is_not_passed_on():
    write({"placed.mp4": build.mp4(TAKEN, position=(35.68, 139.69)), "plain.mp4": build.mp4(TAKEN)})
    with machine_zone("XYZ-1"):
        assert [offset for _, offset, _ in times(".")] == ["+09:00", "+01:00"]


def test_sidecars_and_companions_count_though_they_are_not_named():
    write(
        {
            "takeout.png": build.png(),
            "takeout.png.supplemental-metadata.json": build.takeout_json(TAKEN, position=(48.86, 2.29)),
            "scan.png": build.png(),
            "scan.xmp": build.xmp(TAKEN),
            "IMG_0200.HEIC": build.heic(TAKEN),
            "IMG_0200.MOV": build.mp4(None),
        }
    )
    assert times("takeout.png", "scan.png", "IMG_0200.MOV") == [
        ("2021-07-10T22:39:25", "+02:00", "sidecar"),
        ("2021-07-10T20:39:25", None, "sidecar"),
        ("2021-07-10T20:39:25", None, "companion"),
    ]


def test_each_photo_has_one_lead_with_its_companions_keywords():
    write(
        {
            "DSC_0300.xmp": build.xmp(TAKEN),
            "IMG_0001.JPG": jpeg(datetime(2023, 5, 2)),
            "IMG_0001.MOV": build.mov(datetime(2023, 6, 20)),
            "PXL_20240601_101500123.RAW-01.COVER.jpg": jpeg(datetime(2024, 6, 1, 12, 15, 0)),
            "PXL_20240601_101500123.RAW-02.ORIGINAL.dng": build.dng(datetime(2024, 6, 1, 12, 15, 2)),
            "PXL_20240601_101500123.RAW-02.ORIGINAL.xmp": build.xmp(tags=["lake"]),
        }
    )
    assert [(result.path, result.tags) for result in inspect(["."]) if result.is_lead] == [
        ("./IMG_0001.JPG", ()),
        ("./IMG_0001.MOV", ()),
        ("./PXL_20240601_101500123.RAW-01.COVER.jpg", ("lake",)),
    ]
