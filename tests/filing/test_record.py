import shutil
from pathlib import Path

import msgspec
import pytest

from photoevents.errors import Paused
from photoevents.filing import first_record, marker, record
from photoevents.filing.first_record import EventLine, FileLine, PhotosLine
from tests.harness import shoot

OLD, NEW = "a" * 32, "b" * 32


def write(disk, *lines, after=""):
    addition = record.Addition(lines, after=after)
    return addition, record.append(disk, addition, at=record.size(disk))


def test_a_token_stands_for_a_write_and_for_all_before_it(disk):
    first, end = write(disk, {"about": "events", "name": "f\udceate"})
    second, _ = write(disk, {"about": "events", "name": "f\udceate"}, after=first.token)
    assert record.tokens(disk) == [None, first.token, None, second.token]
    assert record.has_write(disk, first.token, end)
    assert not record.has_write(disk, second.token, end)
    assert next(record.read(disk))["name"] == "f\udceate"


def test_a_line_with_a_flipped_bit_is_not_believed(disk):
    write(disk, {"about": "photos", "pin": 2}, {"about": "photos", "pin": 1})
    path = Path(disk.path(marker.RECORD))
    path.write_bytes(path.read_bytes().replace(b'"pin":2', b'"pin":3'))
    assert [line and line.get("pin") for line in record.read(disk)] == [None, 1, None]
    assert record.is_damaged(disk)


@pytest.mark.parametrize(
    "junk",
    [b'{"about":"event","id":1,"na', bytes(100), b"\xff\xfe", b'{"about":"later"}', b'{"x":' + b"[" * 100_000],
    ids=["cut short", "unwritten", "no text", "unknown", "deep"],
)
def test_in_format_1_the_last_good_line_about_each_thing_stands(disk, junk):
    lines = [
        EventLine(1, "Lake"),
        PhotosLine("ana", checksums=(OLD, NEW)),
        FileLine(OLD, "deleted"),
        EventLine(1, "Sea"),
        PhotosLine("ben", checksums=(NEW,)),
        FileLine(NEW, "present", (OLD,)),
    ]
    disk.append(marker.RECORD, [b"\n".join([junk, msgspec.json.encode(line), b""]) for line in lines], at=0)
    found = first_record.read(disk)
    assert found.events[1].name == "Sea"
    assert {checksum.hex(): line.owner for checksum, line in found.photos.items()} == {OLD: "ana", NEW: "ben"}
    assert list(found.files) == [bytes.fromhex(NEW)]


def test_a_photo_deleted_with_its_spare_copy_stays_deleted_after_a_rebuild(home):
    shoot(home.card, "2024-05-03T10:00")
    home.take()
    photo = next(home.library.glob("2024/*/*"))
    spare = shutil.copy2(photo, home.library / "spare.jpg")
    home.take()
    photo.unlink()
    spare.unlink()
    home.take()
    home.lose_database()
    assert home.take()["deleted"] == 1


def test_a_damaged_marker_pauses_rather_than_starts_a_new_library(home, disk):
    (home.library / marker.ID).write_bytes(b"")
    with pytest.raises(Paused, match="is damaged"):
        home.take()
