import random
import sqlite3

import pytest

from photoevents.media.unknown_files import head_may_hold_media, may_hold_media, media_below

NOISE = random.Random(1).randbytes(200)


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("trip.zip", b"PK\3\4" + NOISE),
        ("C0001.RSV", NOISE),  # a Sony's recording when the battery ran out
        ("12345", b"\xff\xd8\xff\xe0\0\x10JFIF"),
        ("clip.bin", bytes(4096)),
        ("scan", b"%PDF-1.4\n"),
        ("drawing.svg", b"<svg/>"),
        ("memo.m4a", b"not yet written"),
        ("song.mp1", b"\xff\xfe" + bytes(20)),
    ],
)
def test_what_may_hold_pictures_or_sound(name, head):
    assert head_may_hold_media(name, head)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["notes.txt", "track.gpx", "README", "album.json", "script.ts.txt"])
def test_text_holds_none(name, encoding):
    assert not head_may_hold_media(name, "Grüße\r\n\tand more\n".encode(encoding))


def test_an_empty_file_and_a_drones_index_hold_none(tmp_path):
    (tmp_path / "empty.zip").touch()
    database = sqlite3.connect(tmp_path / "FC8282.db")
    database.execute("CREATE TABLE clips (name)")
    database.close()
    assert not any(may_hold_media(str(path)) for path in tmp_path.iterdir())


def test_a_file_that_cannot_be_read_may_hold_anything(tmp_path):
    assert may_hold_media(str(tmp_path / "gone"))


def test_a_hidden_folder_is_searched_except_for_its_housekeeping_and_links(tmp_path):
    for name in ("a/.b/1", "a/.thumbnails/2.jpg", "._3.jpg", ".4.jpg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(NOISE)
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert sorted(media_below(str(tmp_path))) == [f"{tmp_path}/.4.jpg", f"{tmp_path}/a/.b/1"]
