"""A file that is surely not whole has a problem, and a whole one never does."""

import pytest
from msgspec.structs import astuple

from photoevents.media.facts import Kind
from photoevents.times import to_seconds
from tests.media import builders as build
from tests.media.support import TAKEN, one_of_each, read_bytes

FILES = one_of_each() | {
    "a.gif": build.encode(build.picture(), "GIF"),
    "a.bmp": build.encode(build.picture(), "BMP"),
    "lzw.tif": build.encode(build.picture(), "TIFF", compression="tiff_lzw"),
    "a.aae": build.aae(),
}
STATE_NO_LENGTH = {"a.mts", "a.rw2"}
MAY_END_IN_BLACK = {"a.tif", "a.bmp"}


def unnoticed(name, contents):
    return [key for key, content in contents.items() if not read_bytes(content, name).problem]


@pytest.mark.parametrize("name", sorted(FILES.keys() - STATE_NO_LENGTH))
def test_a_cut_is_noticed_wherever_it_falls(name):
    whole = FILES[name]
    lengths = {*range(min(200, len(whole) - 16)), *range(0, len(whole) - 16, 37)}
    if name in ("motion.jpg", "two.jpg"):
        # A file cut just after its first picture can't be told from one whose extras an editor dropped.
        first_end = whole.index(b"\xff\xd9") + 2
        lengths -= set(range(first_end, first_end + 8))
    assert unnoticed(name, {length: whole[:length] for length in sorted(lengths)}) == []
    assert read_bytes(whole, name).end_checked


@pytest.mark.parametrize("name", sorted(STATE_NO_LENGTH))
def test_formats_that_state_no_length_say_so_and_still_notice_most_cuts(name):
    assert not read_bytes(FILES[name], name).end_checked
    assert unnoticed(name, {length: FILES[name][:length] for length in (10, 1000, 2048, 3500)}) == []


@pytest.mark.parametrize("name", sorted(FILES.keys() - MAY_END_IN_BLACK))
def test_a_preallocated_file_is_noticed(name):
    whole = FILES[name]
    stalled = {share: whole[: int(len(whole) * share)].ljust(len(whole), b"\0") for share in (0, 0.2, 0.4, 0.55)}
    assert unnoticed(name, stalled) == []


def test_a_video_that_stalled_within_its_index_is_noticed():
    whole = build.mp4(TAKEN)
    stalled = {length: whole[:-length].ljust(len(whole), b"\0") for length in (4, 30, 100, 200)}
    assert unnoticed("a.mp4", stalled) == []


@pytest.mark.parametrize("image_format", ["TIFF", "BMP", "PNG", "JPEG", "GIF", "WEBP", "AVIF"])
def test_a_black_picture_is_whole(image_format):
    content = build.encode(build.Image.new("RGB", (900, 700)), image_format)
    assert read_bytes(content).problem is None


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith((".mts", ".json"))])
@pytest.mark.parametrize("trailer", [bytes(5000), b"\xff" * 5000, build.noise(200_000)], ids=["zeros", "ones", "noise"])
def test_data_after_the_end_is_no_problem(name, trailer):
    assert read_bytes(FILES[name] + trailer, name).problem is None


def test_an_overstated_length_is_no_cut_where_the_pictures_size_gives_the_true_one():
    tags = {0x0100: 10, 0x0101: 10, 0x0102: 8, 0x0103: 1, 0x0111: 8, 0x0117: 35_000_000}
    assert read_bytes(build.tiff(tags, data=build.noise(100))).problem is None
    assert read_bytes(b"BM\xff\xff\xff\x7f" + FILES["a.bmp"][6:]).problem is None


def test_a_thumbnails_end_marker_is_not_the_files():
    whole = FILES["thumbnailed.jpg"]
    reading = read_bytes(whole[: whole.index(b"\xff\xd9") + 2])
    assert reading.problem
    assert reading.facts.seconds == to_seconds(TAKEN)


@pytest.mark.parametrize("name", ["motion.jpg", "two.jpg"])
def test_extras_that_an_editor_dropped_are_not_missed(name):
    picture = FILES[name][: FILES[name].index(b"\xff\xd9") + 2]
    assert read_bytes(picture).problem is None
    assert read_bytes(picture + bytes(100)).problem is None


def test_a_recording_that_was_never_closed_lacks_its_index():
    content = build.box(b"ftyp", b"isom", bytes(4)) + b"\0\0\0\0mdat" + build.noise(5000)
    assert "index is missing" in read_bytes(content).problem


def test_a_fragmented_video_is_checked_as_far_as_it_can_be():
    fragment = build.box(b"moof", bytes(16)) + build.box(b"mdat", build.noise(500))
    content = build.box(b"ftyp", b"iso5", bytes(4)) + build.box(b"moov") + fragment * 3
    assert astuple(read_bytes(content))[1:3] == (None, False)
    assert unnoticed("a.mp4", {length: content[:-length] for length in (100, 508)}) == []


@pytest.mark.parametrize(("name", "kind"), [("a.JPG", Kind.IMAGE), ("a.nef", Kind.RAW), ("a.mov", Kind.VIDEO)])
@pytest.mark.parametrize("content", [b"", bytes(9000), b"<html>Not found</html>"], ids=["empty", "zeros", "text"])
def test_a_photos_name_on_anything_else_is_held_back(name, kind, content):
    reading = read_bytes(content, name)
    assert reading.facts.kind is kind
    assert reading.problem
