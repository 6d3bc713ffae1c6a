"""Times and companions through the whole pipeline, in either order of arrival and in any machine's zone."""

import os
import time

import pytest

from photoevents.demo import samples
from tests.harness import put, shoot
from tests.library.support import CHICAGO, MAY, TOKYO, all_photos, arrive, at, outline, photo, two_outings
from tests.media import builders


@pytest.fixture(params=[("Asia/Tokyo", 1), ("Europe/Berlin", -1), ("America/Los_Angeles", 1), ("UTC", -1)], ids=str)
def bring(request, home):
    """Files batches of paths, first to last or last to first, on a machine in some zone."""
    zone, direction = request.param

    def bring(*batches):
        for batch in batches[::direction]:
            arrive(home, batch)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        yield bring
    time.tzset()


def taken(home, name):
    return all_photos(home)[name]["taken"]


def chat_photo(home, modified):
    path = photo(home.card / "IMG-20230514-WA0003.jpg", None)
    os.utime(path, (at(modified).timestamp(),) * 2)
    return path


def test_a_date_from_a_name_joins_that_days_event(home, bring):
    bring([chat_photo(home, "2024-02-01T09:00")], shoot(home.card, "2023-05-14T19:00"))
    assert outline(home) == [("2023/2023-05-14", 7)]
    assert taken(home, "IMG-20230514-WA0003.jpg").startswith("2023-05-14T19:")


def test_a_modification_time_on_the_named_day_gives_the_time_of_day(home, bring):
    bring([chat_photo(home, "2023-05-14T17:42")], shoot(home.card, "2023-05-14T18:00"))
    assert taken(home, "IMG-20230514-WA0003.jpg") == "2023-05-14T17:42:00"


@pytest.mark.parametrize("position", [None, CHICAGO])
def test_a_video_in_utc_is_filed_with_its_evening(home, bring, position):
    video = put(home.card / "clip.mp4", builders.mp4(at("2024-03-04T03:30"), position=position))
    bring([video], shoot(home.card, "2024-03-03T21:00", offset=None if position else "-06:00"))
    assert outline(home) == [("2024/2024-03-03" + " Chicago" * bool(position), 7)]
    assert taken(home, "clip.mp4") == "2024-03-03T21:30:00"


def test_a_wall_clock_is_never_converted(home, bring):
    def exif(name, details, gps=None, *segments):
        return put(home.card / name, builders.jpeg_with(builders.exif_segment(None, details, gps), *segments))

    bring(
        [photo(home.card / "trip.jpg", "2024-04-10T08:00", offset="+09:00", position=TOKYO)],
        [photo(home.card / "night.jpg", "2024-04-30T23:10")],
        [exif("edited.jpg", {0x9003: "2024:07:31 23:30:00", 0x9010: "+01:00", 0x9011: "+02:00"})],
        [exif("gps.jpg", {0x9003: "2019:05:01 10:00:00"}, {0x1D: "0119:05:01"})],
        [exif("iptc.jpg", {0x9003: "2022:05:01 10:00:00"}, None, builders.iptc_segment((60, "14:06:09")))],
    )
    assert {name: (p["taken"][:16], p["utc_offset"]) for name, p in all_photos(home).items()} == {
        "trip.jpg": ("2024-04-10T08:00", "+09:00"),
        "night.jpg": ("2024-04-30T23:10", None),
        "edited.jpg": ("2024-07-31T23:30", "+02:00"),
        "gps.jpg": ("2019-05-01T10:00", None),
        "iptc.jpg": ("2022-05-01T10:00", None),
    }
    assert home.folders()["2024/2024-04 Snapshots"] == ["night.jpg", "trip.jpg"]


def test_a_camera_kept_on_utc_falls_in_step_with_the_phone(home, bring):
    bring(
        shoot(home.card, "2024-05-03T15:00", 3, prefix="PHONE", offset="+02:00", camera="Phone"),
        shoot(home.card, "2024-05-03T13:01", 3, prefix="CAMERA", offset="+00:00", camera="Reflex"),
    )
    (event,) = home.events()
    assert [(p["camera"], p["taken"][11:16]) for p in home.photos(event)[:3]] == [
        ("Phone", "15:00"),
        ("Reflex", "15:01"),
        ("Phone", "15:05"),
    ]


def test_the_video_of_a_live_photo_goes_wherever_its_still_goes(home, bring):
    moment = at("2024-05-03T10:02")
    still = put(home.card / "IMG_0200.HEIC", builders.heic(moment, offset="+02:00"))
    bring([still], [put(home.card / "IMG_0200.MOV", builders.mov(moment, offset="+02:00"))])
    assert outline(home) == [("2024/2024-05 Snapshots", 1)]
    _, june = two_outings(home)
    assert {"IMG_0200.HEIC", "IMG_0200.MOV"} <= set(home.folders()[MAY])
    home.call("move", photos=[f"{MAY}/IMG_0200.HEIC"], event=june["id"])
    assert {"IMG_0200.HEIC", "IMG_0200.MOV"} <= set(home.folders()[june["folder"]])


def test_a_shared_name_is_not_enough(home, bring):
    video = put(home.card / "IMG_0001.MOV", builders.mov(at("2024-06-20T10:00"), offset="+02:00"))
    bring([photo(home.card / "IMG_0001.JPG", "2024-05-02T10:00")], [video])
    assert home.folders() == {"2024/2024-05 Snapshots": ["IMG_0001.JPG"], "2024/2024-06 Snapshots": ["IMG_0001.MOV"]}


def test_a_pixels_raw_and_jpeg_count_once(home, bring):
    stem = "PXL_20240601_101500123"
    raw = put(home.card / f"{stem}.RAW-02.ORIGINAL.dng", builders.dng(at("2024-06-01T10:15:02")))
    cover = photo(home.card / f"{stem}.RAW-01.COVER.jpg", "2024-06-01T10:15:00")
    bring([raw], [cover], shoot(home.card, "2024-06-01T10:20", 3))
    assert outline(home) == [("2024/2024-06 Snapshots", 4)]
    assert home.sizes() == {"2024/2024-06 Snapshots": 5}


def test_a_lone_sidecar_is_reported_and_filed_once_its_photo_turns_up(home):
    put(home.card / "DSC_0300.xmp", builders.xmp(tags=["cake"]))
    assert "DSC_0300.xmp" in home.cli("import", home.card).output
    assert home.files() == {}
    arrive(home, [photo(home.card / "DSC_0300.JPG", "2024-05-03T10:00")])
    assert home.folders() == {"2024/2024-05 Snapshots": ["DSC_0300.JPG", "DSC_0300.xmp"]}
    assert home.call("status")["held"] == 0


def test_a_takeout_sidecar_dates_its_photo_and_lies_beside_it(home, bring):
    sidecar = put(home.card / "IMG_0400.jpg.json", builders.takeout_json(at("2024-04-09T23:00"), position=TOKYO))
    bring([put(home.card / "IMG_0400.jpg", samples.jpeg(None))], [sidecar])
    assert home.folders() == {"2024/2024-04 Snapshots": ["IMG_0400.jpg", "IMG_0400.jpg.json"]}
    assert taken(home, "IMG_0400.jpg") == "2024-04-10T08:00:00"
    assert not (home.library / "Undated").exists()
