import io
import random
import shutil
import subprocess
from datetime import datetime

import pytest

from photoevents.demo.samples import jpeg
from photoevents.media.picture_digest import PictureHasher, picture_digest
from photoevents.media.reading import read_path
from tests.shared_data import shared, unavailable

REAL = [
    *(
        "jpeg/exifpy_DSCN0010.jpg",
        "heif/immich_IMG_2682.heic",
        "other/elodie_photo.png",
        "other/immich_denali.webp",
    ),
    *("other/exifr_001.tif", "raw/pigallery_test.dng", "video/nomexif_meta.mov", "video/pigallery_video.mp4"),
]


def digest(content, chunk_bytes=1 << 18):
    hasher = PictureHasher(io.BytesIO(content))
    for start in range(0, len(content), chunk_bytes):
        hasher.update(content[start : start + chunk_bytes])
    return hasher.digest()


def test_an_edit_of_the_metadata_keeps_the_digest(tmp_path):
    if not shutil.which("exiftool"):
        unavailable("needs exiftool")
    copies = {name: shutil.copyfile(shared("media", name), tmp_path / name.partition("/")[2]) for name in REAL}
    edits = ["-AllDates=2001:02:03 04:05:06", "-XMP:Subject=" + "word" * 500, "-Comment=hello"]
    subprocess.run(["exiftool", "-q", "-m", "-overwrite_original", *edits, *copies.values()], check=True)
    for name, copy in copies.items():
        original = shared("media", name)
        assert copy.read_bytes() != original.read_bytes()
        assert picture_digest(str(copy)) == picture_digest(str(original)) is not None


@pytest.mark.parametrize("name", REAL)
def test_damage_changes_it_and_the_size_of_the_chunks_does_not(name):
    content = bytearray(shared("media", name).read_bytes())
    whole = digest(bytes(content))
    assert digest(bytes(content), 997) == whole
    assert digest(bytes(content[: len(content) // 2])) != whole
    content[{"dng": 3_400_000, "png": -20}.get(name[-3:], len(content) * 3 // 4)] ^= 1  # the rest of these is metadata
    assert digest(bytes(content)) != whole


def test_the_digest_is_stored_and_so_never_changes():
    assert picture_digest(str(shared("media", REAL[0]))).hex() == "46d3de7aafe7be13"


def test_made_up_photos_differ_in_their_picture_data():
    assert len({digest(jpeg(datetime(2024, 1, 1), salt=salt)) for salt in range(200)}) == 200


@pytest.mark.parametrize("name", REAL)
def test_a_garbled_structure_raises_nothing(name):
    rng = random.Random(name)
    whole = shared("media", name).read_bytes()[:20_000]
    for _ in range(40):
        content = bytearray(whole)
        for _ in range(8):
            content[rng.randrange(4, 600)] = rng.randrange(256)
        assert len(digest(bytes(content)) or b"") in (0, 8)


def test_other_formats_have_none():
    assert digest(b"") is digest(b"<x:xmpmeta/>") is digest(b"GIF89a" + bytes(100)) is None


def test_the_extents_that_reading_finds_give_the_same_digest():
    for path in shared("media").glob("*/*"):
        content = path.read_bytes()
        hasher = PictureHasher(io.BytesIO(content), read_path(str(path)).picture_extents)
        hasher.update(content)
        assert hasher.digest() == picture_digest(str(path)), path.name
