"""A generated life moves in: named folders, a phone's dump, scans, a Takeout that overlaps them, and iCloud."""

import json
import zipfile
from datetime import UTC
from itertools import permutations

import pytest

from photoevents.demo.samples import jpeg
from tests.harness import contents, put, shoot
from tests.library.support import at

FOLDERS = {
    "1998/1998-07-18 Harbour fair": 5,
    "2016/2016-05-07 to 05-10 Rom & Neapel": 12,
    "2018/2018-12-24": 6,
    "2019/2019-06-01 Garden party": 10,
    "2021/2021-03-14 Pi day": 6,
    "2022/2022-04-02": 6,
    "2022/2022-09-03": 6,
}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def takeout_json(name, taken, **more):
    return json.dumps(
        {"title": name, "photoTakenTime": {"timestamp": str(int(taken.replace(tzinfo=UTC).timestamp()))}} | more
    )


def takeout(root, party):
    """German, in two parts. Rome's photos have no EXIF, and their JSON is in the other part."""
    top, first, second = "Takeout/Google Fotos", {}, {}
    for number in range(12):
        name, taken = f"rom{number}.jpg", at("2016-05-07T10:00", days=3 * (number // 6), minutes=number)
        for folder in ("Rom _ Neapel", "Fotos von 2016"):
            first[f"{top}/{folder}/{name}"] = jpeg(None, camera="", salt=name)
            second[f"{top}/{folder}/{name}.supplemental-metadata.json"] = takeout_json(name, taken)
    second[f"{top}/Rom _ Neapel/Metadaten.json"] = json.dumps({"title": "Rom & Neapel", "access": "protected"})
    for number in range(6):
        second[f"{top}/Fotos von 2018/x{number}.jpg"] = jpeg(at("2018-12-24T18:00", minutes=number))
    for path in party[:6]:
        first[f"{top}/Fotos von 2019/{path.name}"] = first[f"{top}/Bei Anna/{path.name}"] = path.read_bytes()
    first[f"{top}/Bei Anna/Metadaten.json"] = json.dumps({"title": "Bei Anna"})
    first[f"{top}/Papierkorb/blurred.jpg"] = jpeg(at("2019-06-01T14:01"), salt="blurred")
    first[f"{top}/Papierkorb/blurred.jpg.json"] = takeout_json("blurred.jpg", at("2019-06-01T14:01"), trashed=True)
    first["Takeout/archive_browser.html"] = "<html></html>"
    return [write_zip(root / f"takeout-20240601T101500Z-00{n}.zip", files) for n, files in ((1, first), (2, second))]


def icloud(root):
    """The album's list is in the first part, and its photos and their dates in the second."""
    names = [f"IMG_04{number}0.JPG" for number in range(6)]
    rows = [f'{name},x,no,no,no,"Sunday March 14,2021 2:3{n} PM GMT",1' for n, name in enumerate(names)]
    header = "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount"
    first = {
        "Albums/Pi day.csv": "\n".join(["Images", *names]),
        "Memories/Spring.csv": "\n".join(["imageName", *names]),
    }
    second = {f"Photos/{name}": jpeg(None, camera="", salt=name) for name in names}
    second["Photos/Photo Details.csv"] = "\n".join([header, *rows])
    second["Recently Deleted/IMG_0001.JPG"] = jpeg(at("2021-03-14T14:31"), salt="deleted")
    parts = {"iCloud Photos Part 1 of 2": first, "iCloud Photos Part 2 of 2": second}
    return [write_zip(root / f"{top}.zip", {f"{top}/{n}": c for n, c in files.items()}) for top, files in parts.items()]


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    root = tmp_path_factory.mktemp("life")
    party = shoot(root / "disk" / "2019" / "Garden party", "2019-06-01T14:00", 8)
    for month in range(1, 6):
        shoot(root / "disk" / "Garden through the year", f"2020-0{month}-01T12:00", 1)
    for number in range(5):
        put(root / "disk" / "Scans" / "1998-07-18 Harbour fair" / f"s{number}.jpg", jpeg(None, camera="", salt=number))
    put(root / "disk" / "Scans" / "Grandma" / "portrait.jpg", jpeg(None, camera="", salt="portrait"))
    dump = root / "phone" / "iPhone backup" / "DCIM" / "100APPLE"
    for start, count in (("2019-06-01T14:12", 2), ("2022-04-02T10:00", 6), ("2022-09-03T10:00", 6)):
        shoot(dump, start, count, camera="iPhone 8")
    return {"disk": [root / "disk"], "phone": [root / "phone"], "takeout": takeout(root, party), "icloud": icloud(root)}


def photos_by_folder(paths):
    counts = {}
    for folder, _, name in (path.rpartition("/") for path in paths):
        counts[folder] = counts.get(folder, 0) + (not name.endswith(".json"))
    return counts


def check(home):
    counts = photos_by_folder(home.files())
    assert {folder: counts.pop(folder, None) for folder in FOLDERS} == FOLDERS
    assert counts.pop("Undated/Scans/Grandma") == 1
    assert sum(counts.pop(folder) for folder in list(counts) if folder.startswith("Trashed")) == 2
    assert counts == {f"2020/2020-0{month} Snapshots": 1 for month in range(1, 6)}
    assert {event["folder"]: event["count"] for event in home.events()} == FOLDERS | counts
    for words in ("harbour", "neapel", "garden party", "bei anna", "pi day", "through the year"):
        assert home.cli_json("events", *words.split()), words
    assert home.problems() == []


@pytest.mark.parametrize("order", list(permutations(["disk", "phone", "takeout", "icloud"])), ids="-".join)
def test_in_any_order_every_name_is_there_and_every_photo_counts_once(home, life, order):
    for source in order:
        assert "Every photo is safe" in home.cli("import", *life[source]).output
    check(home)


def test_one_command_does_it_as_its_dry_run_shows_and_a_rebuild_keeps_it(home, life):
    sources = [path for paths in life.values() for path in paths]
    shown = home.cli("import", *sources, "--dry-run").output
    assert all(f"-> {folder}/" in shown for folder in FOLDERS)
    home.cli("import", *sources)
    check(home)
    before = home.files()
    home.lose_database()
    home.cli("verify")
    check(home)
    home.cli("import", *sources)
    assert home.files() == before


def test_unpacked_side_by_side_gives_the_same_and_move_leaves_a_zip(home, life):
    for archive in life["takeout"] + life["icloud"]:
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(home.card / archive.stem)
    home.cli("import", home.card, *life["disk"], *life["phone"])
    check(home)
    downloads = contents(life["takeout"][0].parent)
    home.cli("import", *life["takeout"], "--mode", "move")
    assert contents(life["takeout"][0].parent) == downloads
    check(home)
