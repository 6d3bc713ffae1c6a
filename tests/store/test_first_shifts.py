"""The shifts in a format 1 folder count from the times, and name the lead files, of release 0.1.0."""

import io
import json
import tarfile
from pathlib import Path

from photoevents.demo import samples
from photoevents.filing.marker import RECORD
from photoevents.service.reading.checksums import digest_of
from tests.harness import put
from tests.library.support import all_photos, at
from tests.media import builders
from tests.media.support import BERLIN, machine_zone

WRONG, RIGHT = at("2009-03-01T10:00"), at("2013-06-30T22:45")


def test_each_photo_stays_where_its_shift_put_it(home):
    with tarfile.open(Path(__file__).with_name("formats") / "1.tar.xz") as archive:
        archive.extractall(home.root, filter="data")
    folder, years = home.library / "2013/2013-06 Snapshots", int((RIGHT - WRONG).total_seconds())
    put(folder / "P100.JPG.xmp", builders.xmp(RIGHT))
    put(folder / "DSC_1.DNG", builders.dng(WRONG))
    shifts = {
        put(folder / "P100.JPG", samples.jpeg(WRONG)): years,
        put(folder / "DSC_1-Edit.jpg", samples.jpeg(WRONG, salt="edit")): years,
        put(folder / "VID_20130630_224500.mp4", builders.mp4(RIGHT)): -7200,
    }
    with (home.library / RECORD).open("a") as record:
        for path, seconds in shifts.items():
            checksums = [digest_of(io.BytesIO(path.read_bytes())).hex()]
            print(
                json.dumps({"about": "photos", "owner": "me", "shift_seconds": seconds, "checksums": checksums}),
                file=record,
            )
    with machine_zone(BERLIN):
        photos = all_photos(home)
    assert {photos[name]["taken"] for name in ("P100.JPG", "DSC_1.DNG", "VID_20130630_224500.mp4")} == {
        RIGHT.isoformat()
    }
