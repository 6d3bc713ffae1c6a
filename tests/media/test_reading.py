"""Formats, and the order of trust within one file."""

import io
import os
import struct
import subprocess
import sys
import zlib
from datetime import datetime

import pytest
from msgspec.structs import astuple, replace

from photoevents.demo import samples
from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.media.reading import read, read_path
from photoevents.media.stamps import parse_stamp
from photoevents.times import HOUR, format_offset, format_time, to_seconds
from tests.media import builders as build
from tests.media.support import TAKEN, one_of_each, read_bytes

FILES = one_of_each()
EXIF_TIME = build.exif_time(TAKEN)
OTHER_TIME = datetime(2022, 12, 24, 10, 0, 0)


def facts_of(content, name="file"):
    return read_bytes(content, name).facts


def spelled(facts):
    suffix = {Clock.UTC: "Z", Clock.DAY: " day"}.get(facts.clock) or format_offset(facts.offset_seconds) or ""
    return None if facts.seconds is None else format_time(facts.seconds) + suffix


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_time(name):
    reading = read_bytes(FILES[name], name)
    is_sidecar = name.endswith((".xmp", ".json"))
    assert reading.facts.seconds == to_seconds(TAKEN)
    assert reading.facts.time_source is (TimeSource.SIDECAR if is_sidecar else TimeSource.METADATA)
    assert reading.problem is None


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((f"a.{extension}", Kind.IMAGE) for extension in ("png", "webp", "avif", "heic", "jxl", "tif")),
        *((f"a.{extension}", Kind.RAW) for extension in ("dng", "orf", "pef", "rw2", "raf", "cr3")),
        *((f"a.{extension}", Kind.VIDEO) for extension in ("mp4", "mov", "avi", "mkv", "mts")),
    ],
)
def test_formats_are_known_by_content(name, kind):
    for wrong_name in ("photo.jpg", "photo", "photo.txt"):
        assert astuple(facts_of(FILES[name], wrong_name))[:2] == (kind, to_seconds(TAKEN))


@pytest.mark.parametrize(
    ("content", "name", "kind"),
    [
        (build.encode(build.picture(), "GIF"), "gif", Kind.IMAGE),
        (build.encode(build.picture(), "BMP"), "bmp", Kind.IMAGE),
        (b"8BPS\0\1" + bytes(28) + build.noise(99), "psd", Kind.IMAGE),
        (b"\xff\x0a" + build.noise(99), "jxl", Kind.IMAGE),
        (b"FOVb" + build.noise(99), "x3f", Kind.RAW),
        (b"\0\0\1\xba" + build.noise(99), "mpg", Kind.VIDEO),
        (b"0&\xb2u\x8ef\xcf\x11" + build.noise(99), "wmv", Kind.VIDEO),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_formats_without_a_date_are_dated_by_name(content, name, kind):
    reading = read_bytes(content, f"20210710_203925.{name}")
    assert reading.facts == Facts(kind, to_seconds(TAKEN), time_source=TimeSource.NAME)
    assert reading.problem is None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes 2021-07-10.txt", b"BM is where we met"),
        ("empty.txt", b""),
        ("metadata.json", b'{"title": "Lisbon", "date": {"timestamp": "1625949565"}}'),
        ("settings.xml", b"<settings/>"),
        ("main.ts", b"G" * 2000),
        ("ringtone.m4r", build.mp4(TAKEN, brand=b"M4A ")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_have_no_facts(name, content):
    reading = read_bytes(content, name)
    assert (reading.facts, reading.problem) == (Facts(Kind.OTHER), None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2021:07:10 20:39:25", "2021-07-10T20:39:25"),
        ("2021-07-10T20:39:25.53-03:30", "2021-07-10T20:39:25-03:30"),
        ("2021-07-10T20:39+0100", "2021-07-10T20:39:00+01:00"),
        ("2021/ 7/10  8:39PM", "2021-07-10T20:39:00"),
        ("2021:07:10 24:39:25", "2021-07-10T00:39:25"),
        ("20210710T203925Z", "2021-07-10T20:39:25+00:00"),
        ("SAT JUL 10 20:39:25 2021", "2021-07-10T20:39:25"),
        ("Sat, 10 Jul 2021 20:39:25 +0200", "2021-07-10T20:39:25+02:00"),
        ("2021:07:10 20:39:25+99:00", "2021-07-10T20:39:25"),
        ("2021:07:10   :  :  ", "2021-07-10T00:00:00 day"),
        ("1952:06:01 12:00:00", "1952-06-01T12:00:00"),
    ],
)
def test_spellings_of_a_time(text, expected):
    assert spelled(parse_stamp(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("", "    :  :     :  :  ", "0000:00:00 00:00:00", "1904:01:01 00:00:00", "1970:01:01 01:00:00"),
        *("0119:07:10 20:39:25", "2021:02:30 20:39:25", "14:06:09", "2021", "2021-07"),
    ],
)
def test_blank_zero_and_impossible_dates_are_no_dates(text):
    assert facts_of(build.jpeg_with(build.exif_segment(details={0x9003: text}))) == Facts(
        Kind.IMAGE, width=64, height=48
    )


def test_places_in_a_file_are_tried_in_a_fixed_order():
    years = []
    for skipped in range(7):
        original, digitized, in_xmp, created, file_created, in_iptc = [
            f"{2020 - rank}:05:05 10:00:00" if rank >= skipped else "" for rank in (0, 1, 2, 3, 4, 5)
        ]
        packet = f'exif:DateTimeOriginal="{in_xmp}" photoshop:DateCreated="{created}"'
        content = build.jpeg_with(
            build.iptc_segment((55, in_iptc[:10].replace(":", ""))),
            build.xmp_segment(build.xmp(attributes=packet + f' xmp:CreateDate="{file_created}"')),
            build.exif_segment({0x0132: "2001:01:01 10:00:00"}, {0x9003: original, 0x9004: digitized}),
        )
        years.append(spelled(facts_of(content, "20140505_100000.jpg"))[:4])
    assert years == ["2020", "2019", "2018", "2017", "2016", "2015", "2014"]


def test_the_time_of_the_last_edit_counts_only_as_a_modification_time():
    facts = facts_of(build.jpeg_with(build.exif_segment({0x0132: EXIF_TIME})))
    assert (facts.seconds, facts.time_source) == (to_seconds(TAKEN), TimeSource.MTIME)


def test_an_edit_in_winter_keeps_the_summer_offset():
    details = {0x9003: EXIF_TIME, 0x9010: "+01:00", 0x9011: "+02:00"}
    assert facts_of(build.jpeg_with(build.exif_segment(details=details))).offset_seconds == 2 * HOUR
    del details[0x9011]
    assert facts_of(build.jpeg_with(build.exif_segment(details=details))).offset_seconds is None


def test_a_faulty_gps_date_is_ignored():
    content = build.jpeg_with(build.exif_segment(details={0x9003: EXIF_TIME}, gps={0x1D: "0119:07:10"}))
    assert facts_of(content).seconds == to_seconds(TAKEN)


def test_a_bare_time_in_iptc_is_never_a_date():
    bare = build.iptc_segment((55, "14:06:09"), (60, "14:06:09"))
    assert facts_of(build.jpeg_with(bare)).seconds is None
    dated = build.jpeg_with(bare, build.exif_segment(details={0x9003: EXIF_TIME}))
    assert facts_of(dated).seconds == to_seconds(TAKEN)


def test_iptc_alone_gives_time_offset_and_keywords():
    records = (55, "20210710"), (60, "203925+0530"), (25, "lake"), (25, "fête")
    reading = read_bytes(build.jpeg_with(build.iptc_segment(*records)))
    assert (spelled(reading.facts), reading.tags) == ("2021-07-10T20:39:25+05:30", ("lake", "fête"))


def test_a_day_takes_its_time_from_a_less_trusted_place_that_agrees():
    content = build.jpeg_with(build.iptc_segment((55, "20210710")))
    assert spelled(facts_of(content, "20210710_203925.jpg")) == "2021-07-10T20:39:25"
    assert spelled(facts_of(content, "20220101_203925.jpg")) == "2021-07-10T00:00:00 day"


def test_exif_is_found_behind_large_segments_and_stray_bytes():
    filler = [build.segment(0xE2, build.noise(65_000))] * 3
    exif = build.exif_segment(details={0x9003: EXIF_TIME})
    reading = read_bytes(build.jpeg_with(*filler, b"\0\0stray\xff\xff", exif))
    assert (reading.facts.seconds, reading.problem) == (to_seconds(TAKEN), None)


def test_the_dates_of_a_documents_ingredients_are_not_its_own():
    pantry = '<rdf:Bag><rdf:li><rdf:Description xmp:CreateDate="2001-01-01T10:00:00"/></rdf:li></rdf:Bag>'
    own = f"<xmp:CreateDate>{TAKEN.isoformat()}</xmp:CreateDate>"
    packet = build.xmp(elements=f"<xmpMM:Pantry>{pantry}</xmpMM:Pantry>{own}")
    assert facts_of(packet, "a.xmp").seconds == to_seconds(TAKEN)


def test_xmp_adds_keywords_and_a_position_to_a_dated_photo():
    packet = build.xmp(OTHER_TIME, position=(-33.9, 151.2), tags=["opera"])
    reading = read_bytes(build.jpeg_with(build.exif_segment(details={0x9003: EXIF_TIME}), build.xmp_segment(packet)))
    assert (reading.facts.seconds, reading.tags) == (to_seconds(TAKEN), ("opera",))
    assert (reading.facts.lat, reading.facts.lon) == pytest.approx((-33.9, 151.2))


@pytest.mark.parametrize(
    ("lat", "lon", "expected"),
    [
        ([(38, 1), (42, 1), (0, 0)], [(9, 1), (600, 100), (0, 0)], (-38.7, -9.1)),
        ([(0, 1)] * 3, [(9, 1), (6, 1), (0, 1)], (0, -9.1)),
        ([(0, 1)] * 3, [(0, 1)] * 3, (None, None)),
        ([(0, 0)] * 3, [(0, 0)] * 3, (None, None)),
        ([(91, 1)], [(9, 1)], (None, None)),
        ("north", "west", (None, None)),
    ],
)
def test_positions(lat, lon, expected):
    facts = facts_of(build.jpeg_with(build.exif_segment(gps={1: "S", 2: lat, 3: "W", 4: lon})))
    assert (facts.lat, facts.lon) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("make", "model", "expected"),
    [
        ("NIKON CORPORATION", "NIKON D70", "NIKON D70"),
        ("Apple  ", "iPhone 7\0junk", "Apple iPhone 7"),
        ("Evil\x1b[2J\n", b"\xff\x9b", "Evil [2J \ufffd\ufffd"),
        ("", "M" * 5000, "M" * 80),
        ("  ", "", None),
    ],
    ids=["repeated", "padded", "control codes", "long", "blank"],
)
def test_camera_names_are_clean(make, model, expected):
    assert facts_of(build.jpeg_with(build.exif_segment({0x010F: make, 0x0110: model}))).camera == expected


def hexadecimal_profile(block):
    return zlib.compress(b"\nexif\n%8d\n%b\n" % (len(block), block.hex("\n", 36).encode()))


@pytest.mark.parametrize(
    "chunk",
    [
        (b"eXIf", samples.exif_block(TAKEN)[6:]),
        (b"zTXt", b"Raw profile type exif\0\0" + hexadecimal_profile(samples.exif_block(TAKEN))),
        (b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + build.xmp(TAKEN)),
        (b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(build.xmp(TAKEN))),
        (b"tEXt", b"Creation Time\0Sat, 10 Jul 2021 20:39:25 +0200"),
    ],
    ids=["exif", "profile", "xmp", "compressed xmp", "text"],
)
def test_png_metadata_after_the_picture(chunk):
    assert facts_of(build.png(chunks=[chunk])).seconds == to_seconds(TAKEN)


def user_data(*notes):
    return build.box(b"udta", *notes)


def nikon_tag(tag, text):
    return struct.pack(">IHH", tag, 2, len(text) + 1) + text.encode() + b"\0"


LOCAL = "2021:07:10 22:39:25"
CANON = build.box(b"CNDA", build.jpeg_with(build.exif_segment({0x0110: "Canon"}, {0x9003: LOCAL})))
NIKON = build.box(b"NCTG", nikon_tag(2, "Z 6"), nikon_tag(0x12, LOCAL), nikon_tag(0x19, "+02:00"))
SONY = b'<NonRealTimeMeta><CreationDate value="2021-07-10T22:39:25+02:00"/></NonRealTimeMeta>'
VIDEO_NOTES = {
    "none": (user_data(), "2021-07-10T20:39:25Z"),
    "year only": (user_data(build.text_note(b"\xa9day", "2021")), "2021-07-10T20:39:25Z"),
    "old iPhone": (user_data(build.text_note(b"\xa9day", "2021-07-10T22:39:25+0200")), "22:39:25+02:00"),
    "Samsung": (build.keyed_notes({"com.samsung.android.utc_offset": "+0200"}), "22:39:25+02:00"),
    "GoPro": (user_data(build.box(b"FIRM", b"HD7")), "2021-07-10T20:39:25"),
    "GoPro with a zone": (user_data(build.box(b"GPMF", b"TZONs\2\0\1\0\x78\0\0")), "22:39:25+02:00"),
    "Canon": (user_data(build.box(b"CNTH", CANON)), "22:39:25"),
    "Nikon": (user_data(build.box(b"NCDT", NIKON)), "22:39:25+02:00"),
    "Fujifilm": (user_data(build.box(b"MVTG", bytes(16), build.directory({0x9003: LOCAL}, 0))), "22:39:25"),
    "Sony": (build.full_box(b"meta", build.full_box(b"xml ", SONY)), "22:39:25+02:00"),
    "XMP in UTC": (
        user_data(build.box(b"XMP_", build.xmp(attributes='xmp:CreateDate="2021-07-10T20:39:20Z"'))),
        "20:39:20Z",
    ),
}


@pytest.mark.parametrize("maker", VIDEO_NOTES)
def test_a_videos_local_time_beats_its_header(maker):
    notes, expected = VIDEO_NOTES[maker]
    assert spelled(facts_of(build.mp4(TAKEN, notes=[notes]))).endswith(expected)


@pytest.mark.parametrize("utc", [None, datetime(1970, 1, 1)])
def test_a_videos_zero_time_is_no_time(utc):
    assert facts_of(build.mp4(utc)) == Facts(Kind.VIDEO, duration_seconds=1)


@pytest.mark.parametrize("text", ["+38.7000-009.1000+012.000/", "+3842.00-00906.00/", "+384200-0090600/", "+38.7-9.1/"])
def test_a_videos_position(text):
    for content in (
        build.mp4(TAKEN, notes=[user_data(build.text_note(b"\xa9xyz", text))]),
        build.mkv(TAKEN, tags={"LOCATION": text}),
    ):
        facts = facts_of(content)
        assert (facts.lat, facts.lon) == pytest.approx((38.7, -9.1))


@pytest.mark.parametrize(
    ("zone", "offset"), [(0x02, "+01:00"), (0x2B, "-05:30"), (0x42, "+02:00"), (0x6A, "-04:00"), (0xFF, "")]
)
def test_avchd_zones(zone, offset):
    facts = facts_of(build.mts(datetime(2021, 7, 10, 0, 0, 1), zone=zone))
    assert (spelled(facts), facts.camera) == ("2021-07-10T00:00:01" + offset, "Sony")


def test_takeout_gives_the_time_taken_in_utc_and_no_position_for_zeros():
    expected = Facts(Kind.SIDECAR, to_seconds(TAKEN), Clock.UTC, time_source=TimeSource.SIDECAR)
    assert facts_of(build.takeout_json(TAKEN), "a.json") == expected
    placed = build.takeout_json(TAKEN, position=(1.5, 2.5))
    assert facts_of(placed, "a.json") == replace(expected, lat=1.5, lon=2.5)


@pytest.mark.parametrize(
    ("extension", "content"),
    [
        ("xmp", build.xmp()),
        ("aae", build.aae()),
        ("jpg.pp3", b"[Version]"),
        ("SRT", b"1"),
        ("jpg.json", b"{}"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sidecar_is_never_dated_by_its_name_or_its_modification_time(tmp_path, extension, content):
    path = tmp_path / f"20210710_203925.{extension}"
    path.write_bytes(content)
    os.utime(path, (1e9, 1e9))
    assert astuple(read_path(str(path)))[:2] == (Facts(Kind.SIDECAR), None)


def test_a_videos_thumbnail_small_copy_and_description_are_sidecars():
    for name, content in (("MVI_1.THM", FILES["a.jpg"]), ("GL01.LRV", FILES["a.mp4"]), ("C1M01.XML", SONY)):
        facts = facts_of(content, name)
        assert (facts.kind, facts.time_source) == (Kind.SIDECAR, TimeSource.SIDECAR)


def test_a_pipe_or_a_folder_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    for path in (tmp_path / "pipe.jpg", tmp_path):
        with pytest.raises(OSError, match="Not a regular file"):
            read_path(str(path))


def test_a_failing_disk_is_an_error_and_not_a_bad_file():
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError("the card is gone")
            return super().read(size)

    for name in ("a.jpg", "a.dng", "a.mp4"):
        with pytest.raises(OSError, match="card is gone"):
            read(Failing(FILES[name]), name, os.stat(__file__))


def test_a_huge_video_costs_only_a_few_small_reads(tmp_path):
    class Counting(io.FileIO):
        total = 0

        def read(self, size):
            self.total += size
            return super().read(size)

    build.write_sparse_mp4(tmp_path / "long.mp4", TAKEN, 5 * 2**30)
    with Counting(tmp_path / "long.mp4") as file:
        reading = read(file, "long.mp4", os.fstat(file.fileno()))
    assert (reading.facts.seconds, reading.problem) == (to_seconds(TAKEN), None)
    assert file.total < 10_000


def test_samples_differ_by_salt_and_have_the_size_asked_for():
    first, second = (samples.jpeg(TAKEN, offset="-03:00", salt=salt, size=200_000) for salt in (1, 2))
    assert first != second
    assert first == samples.jpeg(TAKEN, offset="-03:00", salt=1, size=200_000)
    assert len(zlib.compress(first)) == pytest.approx(200_000, rel=0.01)
    assert spelled(facts_of(first)) == "2021-07-10T20:39:25-03:00"


def test_a_cameras_jpeg_loads_no_other_formats_reader(tmp_path):
    path = tmp_path / "IMG_0001.JPG"
    path.write_bytes(samples.jpeg(TAKEN, position=(48.14, 11.58)))
    code = (
        "import sys, photoevents.media.picture_digest, photoevents.media.reading as reading\n"
        "assert reading.read_path(sys.argv[1]).facts.lat\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert not {"json", "brotli", "photoevents.media.formats.boxes"}.intersection(loaded)
