import shutil

import pytest

from photoevents.errors import Paused
from photoevents.filing import marker, record
from photoevents.filing.record import EventLine, FileLine, PhotosLine
from tests.harness import shoot

OLD, NEW = "a" * 32, "b" * 32


def test_the_last_line_about_each_thing_stands(disk):
    record.append(disk, [EventLine(1, "Lake"), PhotosLine("ana", checksums=(OLD, NEW)), FileLine(OLD, "deleted")])
    record.append(disk, [EventLine(1, "Sea"), PhotosLine("ben", checksums=(NEW,)), FileLine(NEW, "present", (OLD,))])
    found = record.read(disk)
    assert found.events[1].name == "Sea"
    assert {checksum.hex(): line.owner for checksum, line in found.photos.items()} == {OLD: "ana", NEW: "ben"}
    assert list(found.files) == [bytes.fromhex(NEW)]


@pytest.mark.parametrize(
    "junk",
    [b'{"about":"event","id":1,"na', bytes(100), b"\xff\xfe", b'{"about":"later"}', b'{"x":' + b"[" * 100_000],
    ids=["cut short", "unwritten", "no text", "unknown", "deep"],
)
def test_a_bad_line_spoils_no_other(disk, junk):
    record.append(disk, [EventLine(1, "Lake")])
    disk.append(marker.RECORD, junk)
    record.append(disk, [EventLine(2, "Sea")])
    assert [line.name for line in record.read(disk).events.values()] == ["Lake", "Sea"]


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
