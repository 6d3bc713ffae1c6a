import io
import os
import random
import struct

import pytest
from PIL import Image, ImageChops, ImageOps, ImageStat

from photoevents.media.thumbnails import open_picture, thumbnail
from tests.media import builders as build
from tests.media.fuzzing import damage
from tests.media.support import TAKEN, one_of_each
from tests.shared_data import shared

# pytest undoes the filter with which `thumbnails` silences these.
pytestmark = pytest.mark.filterwarnings("ignore:::PIL.Image", "ignore:::PIL.TiffImagePlugin")


def marked(size=(800, 400)):
    """Blue, with a red top left quarter."""
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1] // 2))
    return image


def red_quarters(image):
    return [red > 150 for red in image.resize((2, 2), Image.Resampling.BOX).getchannel("R").tobytes()]


@pytest.fixture
def shown(tmp_path):
    def show(content, name="photo", edge=320):
        (tmp_path / name).write_bytes(content)
        encoded = thumbnail(str(tmp_path / name), edge=edge)
        return encoded and Image.open(io.BytesIO(encoded), formats=["JPEG"])

    return show


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_scaled_and_upright(shown, image_format, orientation):
    image = marked((400, 200))
    image.getexif()[0x0112] = orientation
    expected = ImageOps.exif_transpose(image)
    result = shown(build.encode(image, image_format, exif=image.getexif()))
    assert result.size == ((320, 160) if orientation < 5 else (160, 320))
    assert red_quarters(result) == red_quarters(expected)
    assert not result.getexif()


@pytest.mark.parametrize(
    ("mode", "colour", "image_format", "grey"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", 255),
        ("I;16", 0x8000, "TIFF", 128),
        ("L", 90, "GIF", 90),
        ("CMYK", 0, "JPEG", 255),
    ],
)
def test_other_modes_become_rgb_and_small_pictures_keep_their_size(shown, mode, colour, image_format, grey):
    result = shown(build.encode(Image.new(mode, (40, 30), colour), image_format))
    assert result.size == (40, 30)
    assert result.getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=3)


def test_a_raw_files_preview_is_turned_as_the_raw_file_says(shown):
    result = shown(build.raw(TAKEN, preview=build.encode(marked(), "JPEG"), extra={0x0112: 6}), "a.nef")
    assert (result.size, red_quarters(result)) == ((160, 320), [False, True, False, False])


def test_an_orf_preview_is_found_in_the_makers_note(shown):
    preview = build.encode(marked(), "JPEG")
    header = b"OLYMPUS\0II\3\0" + build.directory({0x2020: {0x0101: 100, 0x0102: len(preview)}}, 12)
    content = build.tiff({0x8769: {0x927C: header.ljust(100, b"\0") + preview}}, magic=b"IIRO")
    assert shown(content).size == (320, 160)


@pytest.mark.parametrize("make", [build.raf, build.rw2])
def test_other_raw_previews(shown, make):
    assert shown(make(TAKEN)).size == (48, 32)


@pytest.mark.parametrize(
    ("path", "is_upright"),
    [
        ("heif/pillowheif_arrow.heic", True),
        ("raw/nomexif_canon-r6.cr3", False),
        ("raw/pigallery_test.dng", None),
    ],
)
def test_real_files(path, is_upright):
    picture = open_picture(str(shared("media", path)), edge=320)
    assert (picture.mode, max(picture.size)) == ("RGB", 320)
    assert is_upright in (None, picture.height > picture.width)


@pytest.mark.parametrize("name", ["pillowheif_arrow.heic", "immich_IMG_2682.heic", "lychee_sewing-threads.heic"])
def test_a_heics_own_thumbnail_shows_what_the_full_picture_does(name):
    small, large = (open_picture(str(shared("media", "heif", name)), edge=edge) for edge in (320, 2048))
    assert max(large.size) == 2048
    difference = ImageChops.difference(small.resize((16, 16)), large.resize((16, 16)))
    assert max(ImageStat.Stat(difference).mean) < 15


def test_what_cannot_be_shown_gives_none(shown, tmp_path):
    whole = build.encode(build.picture((400, 400)), "JPEG")
    for content in (b"", b"text", build.mp4(TAKEN), build.encode(marked(), "BMP"), whole[:20_000]):
        assert shown(content, "a.jpg") is None
    os.mkfifo(tmp_path / "pipe.jpg")
    assert thumbnail(str(tmp_path / "pipe.jpg"), edge=320) is None
    assert thumbnail(str(tmp_path / "missing.jpg"), edge=320) is None


@pytest.mark.parametrize("side", [12_000, 17_000, 60_000])
def test_an_oversized_picture_is_not_decoded(shown, monkeypatch, side):
    loads = []
    content = build.png()
    monkeypatch.setattr("PIL.ImageFile.ImageFile.load", loads.append)
    header = build.png_chunk(b"IHDR", struct.pack(">II", side, side) + content[24:29])
    assert shown(content[:8] + header + content[33:]) is None
    assert loads == []


def test_damaged_files_give_a_small_picture_or_none(shown):
    rng = random.Random(3)
    for name, content in one_of_each().items():
        for _ in range(8):
            result = shown(damage(content, rng), name, edge=40)
            assert result is None or max(result.size) <= 40
