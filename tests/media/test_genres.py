"""Screenshots, chat downloads and exports, and the sizes that tell an original from a copy."""

import pytest

from photoevents.demo import samples
from photoevents.media.facts import Genre
from photoevents.media.reading import read_path
from tests.harness import put
from tests.media import builders as build
from tests.media.support import TAKEN, read_bytes

BARE = build.jpeg_with()


def facts_at(tmp_path, path, content=BARE):
    return read_path(str(put(tmp_path / path, content)), folders=path.split("/")[:-1]).facts


@pytest.mark.parametrize(
    ("genre", "path"),
    [
        (Genre.SCREENSHOT, "Screenshot_20230514-174209_Maps.jpg"),
        (Genre.SCREENSHOT, "Screenshot from 2023-05-14 17-42-09.png"),
        (Genre.SCREENSHOT, "Screenshot (12).png"),
        (Genre.SCREENSHOT, "Bildschirm\N{SOFT HYPHEN}foto 2023-05-14 um 17.42.09.png"),
        (Genre.SCREENSHOT, "Capture d\N{RIGHT SINGLE QUOTATION MARK}e\u0301cran 2023-05-14 à 17.42.09.png"),
        (Genre.SCREENSHOT, "截屏2023-05-14 下午5.42.09.png"),
        (Genre.SCREENSHOT, "Pictures/Screenshots/a.png"),
        (Genre.CHAT, "IMG-20230514-WA0003.jpg"),
        (Genre.CHAT, "WhatsApp Image 2023-05-14 at 17.42.09.jpeg"),
        (Genre.CHAT, "Imagen de WhatsApp 2023-05-14 a las 17.42.09_ab12cd.jpg"),
        (Genre.CHAT, "signal-2023-05-14-174209.jpg"),
        (Genre.CHAT, "photo_2023-05-14_17-42-09.jpg"),
        (Genre.CHAT, "WhatsApp Images/Sent/a.jpg"),
        (Genre.PHOTO, "Screenshot party.jpg"),
        (Genre.PHOTO, "Signal Hill/photo_12.jpg"),
        (Genre.PHOTO, "scan.png"),
    ],
)
def test_by_name_and_folder(tmp_path, genre, path):
    assert facts_at(tmp_path, path).genre is genre


@pytest.mark.parametrize("path", ["IMG-20230514-WA0003.jpg", "Screenshots/a.jpg", "Telegram/a.jpg"])
def test_what_names_its_camera_is_a_photo(tmp_path, path):
    assert facts_at(tmp_path, path, samples.jpeg(TAKEN)).genre is Genre.PHOTO


def test_an_iphones_screenshot_is_known_by_its_comment_or_as_a_png():
    comment = "<exif:UserComment><rdf:Alt><rdf:li>Screenshot</rdf:li></rdf:Alt></exif:UserComment>"
    for segment in (
        build.exif_segment(details={0x9286: b"ASCII\0\0\0Screenshot"}),
        build.xmp_segment(build.xmp(elements=comment)),
    ):
        assert read_bytes(build.jpeg_with(segment), "IMG_0001.JPG").facts.genre is Genre.SCREENSHOT
    assert read_bytes(build.encode(build.picture((640, 1136)), "PNG"), "IMG_0001.PNG").facts.genre is Genre.SCREENSHOT


def test_an_export_is_known_by_its_editor_or_its_folder(tmp_path):
    assert facts_at(tmp_path, "a.jpg", build.jpeg_with(build.exif_segment({0x0131: "darktable 4.6"}))).edited
    assert facts_at(tmp_path, "darktable_exported/a.jpg").edited
    assert not facts_at(tmp_path, "b.jpg", build.jpeg_with(build.exif_segment({0x0131: "Ver.1.10"}))).edited


@pytest.mark.parametrize(
    ("image_format", "options"),
    [
        *((name, {}) for name in ("JPEG", "PNG", "TIFF", "AVIF", "WEBP")),
        ("WEBP", {"lossless": True}),
        ("WEBP", {"exif": samples.exif_block(TAKEN)}),
    ],
)
def test_the_size_in_pixels(image_format, options):
    facts = read_bytes(build.encode(build.picture((300, 70)), image_format, **options)).facts
    assert (facts.width, facts.height) == (300, 70)


@pytest.mark.parametrize(("text", "milliseconds"), [("5", 500), ("05", 50), ("123456", 123), ("  ", None)])
def test_the_fraction_of_a_second(text, milliseconds):
    segment = build.exif_segment(details={0x9003: build.exif_time(TAKEN), 0x9291: text})
    assert read_bytes(build.jpeg_with(segment)).facts.milliseconds == milliseconds
