"""Zips as sources, and exports whose parts are one tree."""

import os
import zipfile
from datetime import datetime

import pytest

from photoevents.demo import samples
from photoevents.service.reading import examination
from tests.harness import contents, put
from tests.media.builders import mp4, takeout_json

YEAR = "Takeout/Google Photos/Photos from 2019"
BEACH = samples.jpeg(None, salt="beach")
PARTS = {
    "takeout-20240601T101500Z-001": {f"{YEAR}/beach.jpg": BEACH},
    "takeout-20240601T101500Z-002": {f"{YEAR}/beach.jpg.json": takeout_json(datetime(2019, 7, 4, 12))},
}
PAIRED = {"2019/2019-07 Snapshots": ["beach.jpg", "beach.jpg.json"]}


def write_zip(path, files, *, packed=(2024, 6, 1, 10, 15, 0), method=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, packed), content, method)
    return path


def write_part(folder, name, *, zipped):
    if zipped:
        return write_zip(folder / f"{name}.zip", PARTS[name])
    for path, content in PARTS[name].items():
        os.utime(put(folder / name / path, content), (1_717_236_900, 1_717_236_900))
    return folder / name


def photos(count=6, **details):
    return {f"IMG_{n}.JPG": samples.jpeg(datetime(2024, 5, 3, 10, n), salt=n, **details) for n in range(count)}


@pytest.mark.parametrize("mode", ["copy", "move", "link"])
def test_a_zip_is_filed_and_never_removed_and_not_read_again(home, monkeypatch, mode):
    files = photos(size=600_000) | {"clip.mp4": mp4(datetime(2024, 5, 3, 10))}
    archive = write_zip(home.root / "some.zip", files | {"__MACOSX/._IMG_1.JPG": b"\0\5\26\7", "read me.txt": b"hi"})
    before = archive.read_bytes()
    (reply,) = home.cli_json("import", archive, "--mode", mode)
    assert (reply["filed"], reply["safe"]) == (7, True)
    assert [each["path"] for each in reply["left"]] == [f"{archive}/read me.txt"]
    assert home.files() == {f"2024/2024-05-03/{name}": content for name, content in files.items()}
    assert next(home.library.glob("2024/*/*")).stat().st_mtime == datetime(2024, 6, 1, 10, 15).timestamp()
    monkeypatch.delattr(examination, "_examine_member")
    assert home.take(archive, mode=mode)["duplicate"] == 7
    assert archive.read_bytes() == before and home.problems() == []


def test_another_zip_under_the_same_name_is_read(home):
    for salt in ("one", "two"):
        files = {"IMG_1.JPG": samples.jpeg(datetime(2024, 5, 3), salt=salt, size=9000)}
        assert home.take(write_zip(home.root / "some.zip", files))["filed"] == 1


@pytest.mark.parametrize("zipped", [True, False], ids=["zips", "unpacked"])
@pytest.mark.parametrize("way", ["together", "by their folder", "in turn", "in reverse"])
def test_a_photo_finds_its_json_in_another_part(home, zipped, way):
    parts = [write_part(home.root / "Downloads", name, zipped=zipped) for name in PARTS]
    imports = {
        "together": [parts],
        "by their folder": [[home.root / "Downloads"]],
        "in turn": [[part] for part in parts],
        "in reverse": [[part] for part in reversed(parts)],
    }[way]
    for sources in imports:
        (reply,) = home.cli_json("import", *sources)
    assert home.folders() == PAIRED and (reply["safe"], reply["left"]) == (True, [])
    assert home.call("status")["held"] == 0 and home.take(*parts)["duplicate"] == 2


def test_moving_one_part_removes_nothing_from_another(home):
    photo_part, json_part = (write_part(home.root / "Downloads", name, zipped=False) for name in PARTS)
    home.take(json_part)
    home.take(photo_part, mode="move")
    assert home.folders() == PAIRED and contents(photo_part) == {} and len(contents(json_part)) == 1


def test_icloud_dates_a_photo_by_its_csv(home):
    details = b'imgName,deleted,originalCreationDate\nIMG_0420.JPG,no,"Sunday March 14,2021 2:30 PM GMT"\n'
    files = {"IMG_0420.JPG": BEACH, "Photo Details.csv": details}
    inner = "iCloud Photos Part 1 of 1"
    archive = write_zip(home.root / f"{inner}.zip", {f"{inner}/Photos/{name}": each for name, each in files.items()})
    (reply,) = home.cli_json("import", archive)
    assert home.folders() == {"2021/2021-03 Snapshots": ["IMG_0420.JPG"]} and reply["left"] == []


@pytest.mark.parametrize("fault", ["cut off", "leads outside"])
def test_a_bad_zip_is_refused_alone_and_fails_within_a_folder(home, fault):
    archive = write_zip(home.card / "takeout-001.zip", {"../up.jpg": BEACH} if fault == "leads outside" else photos())
    if fault == "cut off":
        os.truncate(archive, 1000)
    assert fault in home.cli("import", archive, expect=2).stderr and not home.library.exists()
    put(home.card / "other.jpg", BEACH)
    assert f"Failed: {archive}: " in home.cli("import", home.card, expect=1).stderr and len(home.files()) == 1
    assert fault in home.cli("import", archive, expect=2).stderr


def test_a_damaged_member_fails_and_the_others_are_filed(home):
    files = photos(size=5000)
    archive = write_zip(home.root / "some.zip", files, method=zipfile.ZIP_STORED)
    content = bytearray(archive.read_bytes())
    content[content.index(files["IMG_3.JPG"]) + 2500] ^= 1
    archive.write_bytes(content)
    (reply,) = home.cli_json("import", archive, expect=1)
    assert reply["filed"] == 5 and [each["path"] for each in reply["problems"]] == [f"{archive}/IMG_3.JPG"]


def test_ignore_reaches_into_a_zip_and_a_zip_in_a_zip_is_not_safe(home):
    inner = write_zip(home.root / "inner.zip", photos(1)).read_bytes()
    archive = write_zip(home.root / "some.zip", photos() | {"Memes/cat.jpg": BEACH, "inner.zip": inner})
    reply = home.take(archive, ignore=["/Memes"])
    assert (reply["filed"], reply["complete"], len(reply["left"])) == (6, False, 2)
    assert "photoevents import" not in str(reply["left"])


def test_folders_date_their_files_and_undated_ones_keep_their_folders(home):
    put(home.card / "1998-07-18 Fair/scan.jpg", samples.jpeg(None, salt=1))
    put(home.card / "Scans/Box 1/scan.jpg", samples.jpeg(None, salt=2))
    put(home.card / "scan.jpg", samples.jpeg(None, salt=3))
    archive = write_zip(home.root / "download-2024-06-01.zip", {"Slides/a.jpg": BEACH}, packed=(1980, 1, 1, 0, 0, 0))
    home.take(home.card, archive)
    assert set(home.folders()) == {"1998/1998-07 Snapshots", "Undated", "Undated/Scans/Box 1", "Undated/Slides"}
