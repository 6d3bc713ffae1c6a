"""One right time for each photo, through the commands: corrections, zones, wrong clocks and the upgrade."""

import shlex
import sqlite3
from contextlib import closing

import pytest

from photoevents.demo import samples
from photoevents.service.location import locate
from tests.harness import put, shoot
from tests.library.support import TOKYO, all_photos, arrive, at, edit, notice, outline, photo
from tests.media import builders
from tests.media.support import BERLIN, machine_zone

WRONG, RIGHT = "2009-03-01T10:00:00", "2023-08-12T14:20:00"


@pytest.fixture(autouse=True)
def in_berlin():
    with machine_zone(BERLIN):
        yield


def times(home):
    return {name: found["taken"] for name, found in all_photos(home).items()}


def filed(home, name):
    (path,) = (home.library / path for path in home.files() if path.endswith(f"/{name}"))
    return path


def flags(home):
    return home.cli_json("status")[0]["wrong_clocks"]


def follow_advice(home, word):
    """Run the command with that word, exactly as `status` prints it."""
    (line,) = (line for line in home.cli("status").stdout.splitlines() if "photoevents shift" in line and word in line)
    home.cli(*shlex.split(line)[1:])


def write_sidecar(home, taken):
    path = filed(home, "P100.JPG").with_suffix(".JPG.xmp")
    edit(path, builders.xmp(at(taken))) if path.exists() else put(path, builders.xmp(at(taken)))
    notice(home, str(path.parent.relative_to(home.library)))


def fix_exif(home, taken):
    path = filed(home, "P100.JPG")
    edit(path, samples.jpeg(at(taken), salt="P100.JPG"))
    notice(home, str(path.parent.relative_to(home.library)))


@pytest.fixture
def misdated(home):
    photo(home.card / "P100.JPG", WRONG)
    home.cli("import", home.card)
    return home


def test_a_date_corrected_in_a_sidecar_wins(home):
    photo(home.card / "P100.JPG", WRONG)
    put(home.card / "P100.JPG.xmp", builders.xmp(at(RIGHT)))
    home.cli("import", home.card)
    assert home.folders() == {"2023/2023-08 Snapshots": ["P100.JPG", "P100.JPG.xmp"]}
    home.lose_database()
    assert times(home) == {"P100.JPG": RIGHT}


@pytest.mark.parametrize("days_later", [0, 60])
def test_a_sidecar_written_in_the_library_later_corrects_it_too(misdated, days_later):
    misdated.days_later = days_later
    write_sidecar(misdated, RIGHT)
    assert misdated.folders() == {"2023/2023-08 Snapshots": ["P100.JPG", "P100.JPG.xmp"]}


@pytest.mark.parametrize(
    "sidecar", [builders.xmp(at("2009-03-01T01:00"), offset="Z"), builders.xmp(attributes=f'xmp:CreateDate="{RIGHT}"')]
)
def test_the_same_instant_in_utc_or_a_later_create_date_corrects_nothing(misdated, sidecar):
    put(misdated.card / "P100.JPG.xmp", sidecar)
    misdated.cli("import", misdated.card)
    assert times(misdated) == {"P100.JPG": WRONG}


def test_a_date_corrected_in_google_photos_wins(home):
    photo(home.card / "scan.jpg", "2020-04-02T11:11:11")
    put(home.card / "scan.jpg.json", builders.takeout_json(at("1994-06-03T10:00")))
    home.cli("import", home.card)
    assert home.folders() == {"1994/1994-06 Snapshots": ["scan.jpg", "scan.jpg.json"]}


@pytest.mark.parametrize("is_later", [False, True])
def test_a_sidecar_stays_with_its_raw_file_and_the_export_joins_them(home, is_later):
    put(home.card / "DSC_1.DNG", builders.dng(at(WRONG)))
    put(home.card / "DSC_1.xmp", builders.xmp(at(RIGHT)))
    if is_later:
        home.cli("import", home.card)
    photo(home.card / "DSC_1-Edit.jpg", RIGHT)
    home.cli("import", home.card)
    assert times(home) == {"DSC_1.DNG": RIGHT}
    assert home.sizes() == {"2023/2023-08 Snapshots": 3}


def test_a_stale_sidecar_never_overrides_a_shift(misdated):
    misdated.cli("shift", "--photo", filed(misdated, "P100.JPG"), "--taken", RIGHT)
    write_sidecar(misdated, WRONG)
    assert times(misdated) == {"P100.JPG": RIGHT}
    misdated.lose_database()
    assert times(misdated) == {"P100.JPG": RIGHT}


def test_a_sidecar_that_goes_back_to_the_cameras_time_leaves_a_later_shift(misdated):
    write_sidecar(misdated, "2023-08-12T13:20")
    misdated.cli("shift", "--photo", filed(misdated, "P100.JPG"), "--by", "+1h")
    write_sidecar(misdated, WRONG)
    assert times(misdated) == {"P100.JPG": RIGHT}


@pytest.mark.parametrize("correct", [write_sidecar, fix_exif])
def test_a_later_correction_replaces_a_shift(misdated, correct):
    misdated.cli("shift", "--photo", filed(misdated, "P100.JPG"), "--by", "+14y")
    correct(misdated, RIGHT)
    assert times(misdated) == {"P100.JPG": RIGHT}


@pytest.mark.parametrize("in_sidecar", [WRONG, "2015-05-05T12:00"])
def test_an_earlier_sidecar_never_overrides_an_exif_fix(misdated, in_sidecar):
    write_sidecar(misdated, in_sidecar)
    fix_exif(misdated, RIGHT)
    assert misdated.folders() == {"2023/2023-08 Snapshots": ["P100.JPG", "P100.JPG.xmp"]}
    misdated.lose_database()
    assert times(misdated) == {"P100.JPG": RIGHT}


def test_a_videos_name_and_header_give_its_local_time(home):
    put(home.card / "VID_20230901_063000.mp4", builders.mp4(at("2023-08-31T21:30:12")))
    put(home.card / "VID_20230630_224500.mp4", builders.mp4(at("2023-06-30T22:45")))
    home.cli("import", home.card)
    assert times(home) == {
        "VID_20230901_063000.mp4": "2023-09-01T06:30:12",
        "VID_20230630_224500.mp4": "2023-06-30T22:45:00",
    }


def test_editors_versions_follow_their_photo_past_a_clash_and_a_move(home):
    shoot(home.card / "other", "2024-06-08T10:00")
    photo(home.card / "other/DSC_0007.JPG", "2024-06-08T10:01", camera="Another")
    photo(home.card / "DSC_0007.JPG", "2024-05-03T10:00")
    put(home.card / "DSC_0007_01.JPG.xmp", builders.xmp())
    photo(home.card / "DSC_0007_v1.JPG", "2024-05-03T10:00")
    put(home.card / "darktable_exported/DSC_0007.png", builders.png())
    home.cli("import", home.card)
    assert [count for _, count in outline(home)] == [1, 7]
    home.cli("move", "2024/2024-05 Snapshots/DSC_0007.JPG", "--to", home.events()[1]["id"])
    assert home.sizes() == {"2024/2024-06-08": 11}
    (sidecar,) = (name for name in home.folders()["2024/2024-06-08"] if name.endswith(".xmp"))
    assert filed(home, sidecar.replace("_01.JPG.xmp", ".JPG")).read_bytes() == (home.card / "DSC_0007.JPG").read_bytes()
    home.lose_database()
    assert outline(home) == [("2024/2024-06-08", 8)]


def test_a_360_cameras_card_with_footage_and_a_memo_is_safe(home):
    put(home.card / "VID_20240601_101500_00_001.insv", builders.mp4(at("2024-06-01T08:15")))
    put(home.card / "LRV_20240601_101500_01_001.lrv", builders.mp4(at("2024-06-01T08:15"), salt=1))
    photo(home.card / "DSC_0001.JPG", "2024-06-01T10:20")
    put(home.card / "DSC_0001.WAV", builders.wav())
    put(home.card / "A001_C001_0601AB_001.R3D", b"\0\0\2\0RED2" + builders.noise(900))
    assert "is safe" in home.cli("import", home.card).stdout
    assert home.sizes() == {"2024/2024-06 Snapshots": 4, "Undated": 1}
    assert outline(home) == [("2024/2024-06 Snapshots", 2)]


def test_scans_take_the_date_of_their_folder(home):
    for number in range(6):
        photo(home.card / f"1998-07-18 Harbour fair/scan{number}.jpg", None)
    home.cli("import", home.card)
    for _ in range(2):
        assert {(p["taken"][:10], p["time_source"]) for p in all_photos(home).values()} == {("1998-07-18", "folder")}
        home.lose_database()


def test_a_cut_name_and_its_twin_are_both_dated_by_one_json(home):
    stem = "A walk in the hills above the old town in spring"[:47]
    for number in ("", "(1)"):
        photo(home.card / f"{stem}{number}.jpg", None)
    put(home.card / f"{stem[:46]}.json", builders.takeout_json(at("2019-04-06T10:00")))
    home.cli("import", home.card)
    assert home.sizes() == {"2019/2019-04 Snapshots": 3}


def test_a_london_christmas_stays_where_it_is(home):
    for camera in ("Canon", "Nikon"):
        shoot(home.card, "2023-12-25T18:00", prefix=camera, camera=camera, offset="+00:00")
    photo(home.card / "tokyo.jpg", "2023-12-27T20:00", camera="Phone", offset="+09:00", position=TOKYO)
    home.cli("import", home.card)
    assert (home.events()[0]["start"], home.events()[0]["count"], flags(home)) == ("2023-12-25T18:00:00", 12, [])


def in_tokyo(home, camera_time):
    phone = shoot(home.card, "2024-06-08T15:00", prefix="PHONE", camera="Phone", offset="+09:00")
    return [phone, shoot(home.card, camera_time, prefix="REFLEX", camera="Reflex", offset="+02:00")]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("camera_time", ["2024-06-08T08:01", "2024-06-08T15:01"])
def test_a_camera_on_home_time_or_with_only_its_clock_changed_joins_the_phone(home, camera_time, order):
    for batch in in_tokyo(home, camera_time)[::order]:
        arrive(home, batch)
    assert [(event["start"], event["count"]) for event in home.events()] == [("2024-06-08T15:00:00", 12)]
    assert flags(home) == []


def test_the_camera_goes_back_when_the_phones_photos_are_taken_out(home):
    phone, camera = in_tokyo(home, "2024-06-08T08:01")
    home.take(*camera)
    home.take(*phone)
    home.cli("undo")
    assert min(times(home).values()) == "2024-06-08T08:01:00"


def test_where_it_is_unclear_status_offers_the_shift(home):
    in_tokyo(home, "2024-06-08T12:00")
    home.cli("import", home.card)
    assert times(home)["REFLEX_0000.JPG"] == "2024-06-08T12:00:00"
    assert [(flag["camera"], flag["count"], flag["by"]) for flag in flags(home)] == [("Reflex", 6, "+7h")]
    follow_advice(home, "--by")
    assert (times(home)["REFLEX_0000.JPG"], flags(home)) == ("2024-06-08T19:00:00", [])


@pytest.mark.parametrize("start", ["2015-01-01T00:05", "2099-05-01T10:00", None])
def test_a_notice_outlasts_a_rename_and_ends_when_the_clock_is_said_to_be_right(home, start):
    shoot(home.card, start) if start else in_tokyo(home, "2024-06-08T12:00")
    home.cli("import", home.card)
    home.cli("rename", home.events()[0]["id"], "Party")
    (flag,), before = flags(home), (times(home), home.folders())
    follow_advice(home, "--right")
    assert (flags(home), times(home), home.folders()) == ([], *before)
    home.cli("undo")
    assert flags(home) == [flag]
    follow_advice(home, "--right")
    home.lose_database()
    home.events()
    assert flags(home) == []


@pytest.mark.parametrize("has_position", [False, True])
def test_a_library_that_begins_in_january_shows_no_reset(home, has_position):
    photo(home.card / "2015/DSC_0412.JPG", "2015-01-06T17:00", position=TOKYO if has_position else None)
    photo(home.card / "2017/DSC_0411.JPG", "2017-05-03T10:00")
    if not has_position:  # then the counter, which has come round again, must show it
        photo(home.card / "2017/DSC_0412.JPG", "2017-05-03T10:01")
    home.cli("import", home.card)
    assert flags(home) == []


def test_a_shift_into_the_future_is_flagged(misdated):
    misdated.cli("shift", "--photo", filed(misdated, "P100.JPG"), "--by", "+90y")
    assert [flag["problem"] for flag in flags(misdated)] == ["is set in the future"]
    misdated.cli("undo")
    assert flags(misdated) == []


def as_release_0_1_0_left_it(home, *statements):
    with closing(sqlite3.connect(locate(str(home.library)).database)) as database, database:
        for statement in ("UPDATE photos SET old_rules = 1", *statements):
            database.execute(statement)


def test_a_time_that_only_the_new_rules_change_waits_for_refile(home):
    in_tokyo(home, "2024-06-08T08:01")
    put(home.card / "VID_20230630_224500.mp4", builders.mp4(at("2023-06-30T22:45")))
    home.cli("import", home.card)
    as_release_0_1_0_left_it(
        home,
        "UPDATE photos SET taken = seconds, offset_seconds = 7200, inferred = 0 WHERE camera = 'Reflex'",
        "UPDATE photos SET taken = seconds + 7200, offset_seconds = 7200, clock = 1, inferred = 1 WHERE camera IS NULL",
        "UPDATE files SET clock = 1 WHERE camera IS NULL",
    )
    before = times(home)
    arrive(home, [photo(home.inbox / "late.jpg", "2024-06-08T15:40", camera="Phone", offset="+09:00")])
    assert before.items() <= times(home).items()
    home.cli("refile")
    assert times(home)["REFLEX_0000.JPG"] == "2024-06-08T15:01:00"
    assert times(home)["VID_20230630_224500.mp4"] == "2023-06-30T22:45:00"


def test_refile_leaves_a_video_where_an_old_shift_put_it(home):
    put(home.card / "VID_20230630_224500.mp4", builders.mp4(at("2023-06-30T22:45")))
    home.cli("import", home.card)
    as_release_0_1_0_left_it(
        home,
        "UPDATE photos SET shift_seconds = -7200, offset_seconds = 7200, clock = 1, inferred = 1",
        "UPDATE files SET clock = 1",
    )
    home.cli("refile")
    assert times(home) == {"VID_20230630_224500.mp4": "2023-06-30T22:45:00"}


def test_new_evidence_does_change_an_old_time(home):
    phone, camera = in_tokyo(home, "2024-06-08T08:01")
    arrive(home, camera)
    as_release_0_1_0_left_it(home)
    arrive(home, phone)
    assert times(home)["REFLEX_0000.JPG"] == "2024-06-08T15:01:00"
