"""A smaller or recompressed copy is a version of its original, whichever comes first."""

import io
import os
from datetime import datetime

import pytest
from PIL import Image, ImageEnhance

from photoevents.demo import samples
from photoevents.service.intake import smaller_copies
from photoevents.thumbnails import copies
from tests.harness import put
from tests.library.support import MAY, at, notice, outline
from tests.shared_data import shared

SCENES = (10, 21)
SNAPSHOTS = "2024/2024-05 Snapshots"


def scene(number):
    return Image.open(shared("media", "jpeg", f"exifpy_DSCN00{SCENES[number % 2]}.jpg")).effect_spread(0)


def encoded(picture, taken=None, *, scale=1, quality=92):
    content, exif = io.BytesIO(), samples.exif_block(at(taken)) if taken else b""
    picture = picture.resize((int(picture.width * scale), int(picture.height * scale)), Image.Resampling.LANCZOS)
    picture.save(content, "JPEG", quality=quality, exif=exif)
    return content.getvalue()


def time_of(number):
    return f"2024-05-03T10:0{number}"


def originals(folder):
    return [put(folder / f"IMG_000{n}.JPG", encoded(scene(n), time_of(n))) for n in range(2)]


COPIES = {
    "same name": lambda n: (f"IMG_000{n}.JPG", encoded(scene(n), time_of(n), scale=0.5)),
    "renamed": lambda n: (f"export-{n}.jpg", encoded(scene(n), time_of(n), scale=0.5)),
    "recompressed": lambda n: (f"IMG_000{n}.JPG", encoded(scene(n), time_of(n), quality=55)),
    "chat": lambda n: (f"IMG-20240507-WA000{n}.jpg", encoded(scene(n), scale=0.75, quality=70)),
    "stripped": lambda n: (f"IMG_000{n}.JPG", encoded(scene(n), scale=0.5)),
}


def smaller(folder, sort):
    return [put(folder / name, content) for name, content in map(COPIES[sort], range(2))]


def check_joined(home, best, lesser):
    (event,) = home.events()
    assert [os.path.basename(photo["path"]) for photo in home.photos(event)] == [path.name for path in best]
    files = home.files()
    assert [files[f"{SNAPSHOTS}/{path.name}"] for path in best] == [path.read_bytes() for path in best]
    assert sorted(files.values()) == sorted(path.read_bytes() for path in best + lesser)
    assert (home.sizes(), home.problems()) == ({SNAPSHOTS: 4}, [])


@pytest.mark.parametrize("order", ["copies later", "copies first", "together"])
@pytest.mark.parametrize("sort", COPIES)
def test_the_original_leads_and_has_the_plain_name(home, sort, order):
    best, lesser = originals(home.card), smaller(home.inbox, sort)
    imports = {"copies later": [[home.card], [home.inbox]], "copies first": [[home.inbox], [home.card]]}
    for sources in imports.get(order, [[home.inbox, home.card]]):
        assert home.take(*sources)["safe"]
    check_joined(home, best, lesser)


@pytest.mark.parametrize("sort", ["same name", "chat"])
def test_a_rebuild_keeps_them_together_without_decoding(home, sort, monkeypatch):
    best, lesser = originals(home.card), smaller(home.inbox, sort)
    home.take(home.inbox)
    home.days_later = 30
    home.take()
    home.lose_database()
    monkeypatch.delattr(copies, "looks_of")
    notice(home)
    check_joined(home, best, lesser)


@pytest.mark.parametrize("sort", ["same name", "chat"])
def test_undo_gives_the_copies_their_places_back(home, sort):
    originals(home.card), smaller(home.inbox, sort)
    home.take(home.inbox)
    before = home.files()
    home.take()
    home.call("undo")
    assert (home.files(), home.problems()) == (before, [])


@pytest.mark.parametrize("sort", ["same name", "chat"])
def test_a_copy_that_was_indexed_where_it_lay_stays(home, sort):
    lesser = smaller(home.library / "Misc", sort)
    before = home.files()
    originals(home.card)
    home.take()
    assert before.items() <= home.files().items()
    assert home.call("status")["photos"] == len(lesser)


def test_a_card_of_bursts_and_brackets_is_never_decoded(home, monkeypatch):
    monkeypatch.delattr(copies, "looks_of")
    for number, brightness in enumerate((1, 1, 0.9, 1.1, 1)):
        frame = ImageEnhance.Brightness(scene(0).rotate(number / 10)).enhance(brightness)
        put(home.card / f"IMG_000{number}.JPG", encoded(frame, time_of(0)))
    home.take()
    assert home.call("status")["photos"] == 5


def test_a_copy_joins_its_own_frame_of_a_burst(home):
    frames = [scene(0).resize((640, 480), box=(6 * n, 0, 600 + 6 * n, 450)) for n in range(3)]
    for number, frame in enumerate(frames):
        put(home.card / f"IMG_000{number}.JPG", encoded(frame, time_of(0)))
    put(home.inbox / "export.jpg", encoded(frames[1], time_of(0), scale=0.5))
    put(home.inbox / "blank.jpg", encoded(Image.new("RGB", (320, 240), "grey"), time_of(0)))
    home.take(home.card, home.inbox)
    versions = [[os.path.basename(v["path"]) for v in photo["versions"]] for photo in home.photos(home.events()[0])]
    assert sorted(versions) == [["IMG_0000.JPG"], ["IMG_0001.JPG", "export.jpg"], ["IMG_0002.JPG"], ["blank.jpg"]]


def test_a_download_is_matched_by_when_it_was_saved(home):
    home.changed_settings = {"min_photos": 2}
    originals(home.card)
    saved = datetime(2024, 5, 9).timestamp()
    os.utime(put(home.inbox / "download.jpg", encoded(scene(1), scale=0.5)), (saved, saved))
    home.take(home.inbox)
    home.take()
    assert (outline(home), home.sizes()) == ([(MAY, 2)], {MAY: 3})


def test_a_smaller_copy_that_is_saved_over_its_source_does_not_displace_it(home):
    best = originals(home.card)
    home.take()
    kept = [put(home.root / "kept" / path.name, path.read_bytes()) for path in best]
    lesser = smaller(home.card, "same name")
    home.take()
    check_joined(home, kept, lesser)


def test_a_cameras_thumbnails_spare_all_but_the_original_from_being_decoded(home, monkeypatch):
    decoded, looks_of = [], smaller_copies.looks_of
    monkeypatch.setattr(smaller_copies, "looks_of", lambda paths: decoded.extend(paths) or looks_of(paths))
    for number in SCENES:
        put(home.card / f"{number}.JPG", shared("media", "jpeg", f"exifpy_DSCN00{number}.jpg").read_bytes())
    home.take()
    for number in range(2):
        put(home.inbox / f"IMG-20081025-WA000{number}.jpg", encoded(scene(number).rotate(90, expand=True), scale=0.75))
        home.take(home.inbox)
        assert (home.call("status")["photos"], len(decoded)) == (2, 2 * (number + 1))
