"""What the tests of the readers share."""

import io
import os
import time
from contextlib import contextmanager
from datetime import datetime
from unittest import mock

from photoevents.media.reading import read
from tests.media import builders as build

BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"
TAKEN = datetime(2021, 7, 10, 20, 39, 25)


def read_bytes(content, name="file"):
    """With no modification time to fall back on."""
    return read(io.BytesIO(content), name, os.stat(__file__), trust_mtime=False, with_tags=True)


@contextmanager
def machine_zone(zone):
    """`zone` is in POSIX's form, which needs no zone files and counts westwards: "XYZ-2" is UTC+2."""
    try:
        with mock.patch.dict(os.environ, TZ=zone):
            time.tzset()
            yield
    finally:
        time.tzset()


def one_of_each():
    """A whole file of every format whose date is read, all taken at `TAKEN`."""
    thumbnail = build.encode(build.picture((16, 12)), "JPEG")
    return {
        "a.jpg": build.still("JPEG", TAKEN, position=(38.7, -9.1)),
        "thumbnailed.jpg": build.jpeg_with(
            build.exif_segment(details={0x9003: build.exif_time(TAKEN)}, after=thumbnail)
        ),
        "iptc.jpg": build.jpeg_with(build.iptc_segment((55, "20210710"), (60, "203925"))),
        "motion.jpg": build.motion_photo(TAKEN),
        "two.jpg": build.two_pictures(TAKEN),
        "a.png": build.png(TAKEN),
        "a.webp": build.still("WEBP", TAKEN),
        "a.avif": build.still("AVIF", TAKEN),
        "a.heic": build.heic(TAKEN),
        "a.jxl": build.jxl(TAKEN),
        "compressed.jxl": build.jxl(TAKEN, compressed=True),
        "a.tif": build.still("TIFF", TAKEN),
        "a.dng": build.dng(TAKEN),
        "a.orf": build.orf(TAKEN),
        "a.pef": build.pef(TAKEN),
        "a.rw2": build.rw2(TAKEN),
        "a.raf": build.raf(TAKEN),
        "a.cr3": build.cr3(TAKEN),
        "a.mp4": build.mp4(TAKEN, position=(38.7, -9.1)),
        "streamable.mp4": build.mp4(TAKEN, index_first=True),
        "a.mov": build.mov(TAKEN, offset="+01:00"),
        "a.avi": build.avi(TAKEN.ctime()),
        "a.mkv": build.mkv(TAKEN),
        "a.mts": build.mts(TAKEN),
        "a.xmp": build.xmp(TAKEN, tags=["lake"]),
        "a.jpg.json": build.takeout_json(TAKEN),
    }
