from PIL import Image, ImageEnhance

from photoevents.demo.samples import jpeg
from photoevents.thumbnails.copies import find_originals, looks_of
from tests.shared_data import shared


def test_copies_find_their_original_and_other_shots_do_not(tmp_path):
    original, other = (str(shared("media", "jpeg", f"exifpy_DSCN00{number}.jpg")) for number in (10, 21))
    picture = Image.open(original)
    changed = picture.copy()
    changed.paste(picture.crop((100, 100, 130, 130)), (400, 300))
    pictures = {
        "half": picture.resize((320, 240)),
        "recompressed": picture,
        "sideways": picture.resize((480, 360)).rotate(90, expand=True),
        "bracket": ImageEnhance.Brightness(picture).enhance(1.1),
        "burst": picture.resize(picture.size, box=(4, 0, 640, 477)),
        "something moved": changed,
    }
    for name, version in pictures.items():
        version.save(tmp_path / f"{name}.jpg", quality=60)
    Image.new("RGB", (400, 300), "grey").save(tmp_path / "blank.jpg")
    Image.new("RGB", (200, 150), "grey").save(tmp_path / "small blank.jpg")
    (tmp_path / "gradient.jpg").write_bytes(jpeg(None))
    (tmp_path / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    made = [str(path) for path in tmp_path.glob("*.jpg")]
    originals = [other, original, *(str(tmp_path / f"{name}.jpg") for name in ("blank", "gradient", "broken"))]
    paths = [original, other, *made]
    found = find_originals(dict.fromkeys(made, originals), dict(zip(paths, looks_of(paths), strict=True)))
    assert found == {str(tmp_path / f"{name}.jpg"): original for name in ("half", "recompressed", "sideways")}
