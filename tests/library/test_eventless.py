"""Where screenshots, trashed photos and undated ones are filed, and that those folders are known again."""

import json
import shutil

import pytest

from photoevents.demo import samples
from tests.harness import put, shoot
from tests.library.support import MAY, move, notice, outline, photo

SCREENSHOTS = "2024/2024 Screenshots"
SHOTS = [f"Screenshot_20240503-10{minute}000.jpg" for minute in range(6)]


@pytest.fixture
def filed(home):
    shoot(home.card, "2024-05-03T10:00", prefix="A")
    for name in (*SHOTS, "Scans/Box: 1/granny.jpg", "loose.jpg"):
        put(home.card / name, samples.jpeg(None, camera="", salt=name))
    photo(home.card / "blurred.jpg", "2024-05-03T10:02")
    about = {"title": "blurred.jpg", "photoTakenTime": {"timestamp": "1714730520"}, "trashed": True}
    put(home.card / "blurred.jpg.json", json.dumps(about).encode())
    home.take()
    return home.files()


def test_each_sort_has_its_folder(home, filed):
    (box,) = (folder for folder in home.sizes() if folder.startswith("Undated/Scans/Box"))
    assert home.sizes() == {MAY: 6, SCREENSHOTS: 6, "Trashed": 2, "Undated": 1, box: 1}
    assert (outline(home), ":" in box) == ([(MAY, 6)], False)


@pytest.mark.parametrize("loses_record", [False, True])
def test_a_rebuild_knows_them_and_refile_follows_new_templates(home, filed, loses_record):
    home.lose_database()
    if loses_record:
        shutil.rmtree(home.library / ".photoevents")
    notice(home)
    assert (home.files(), outline(home), home.call("refile", dry_run=True)["moves"]) == (filed, [(MAY, 6)], [])
    home.changed_settings = {"screenshots_folder": "Screens/{year}-{month}", "undated_folder": "No date/{owner}"}
    home.call("refile")
    renamed = {path.replace(SCREENSHOTS, "Screens/2024-05").replace("Undated", "No date/me") for path in filed}
    assert home.files().keys() == renamed


def test_what_is_moved_out_or_in_by_hand_stays(home, filed):
    move(home, f"{SCREENSHOTS}/{SHOTS[0]}", f"{MAY}/{SHOTS[0]}")
    move(home, f"{MAY}/A_0000.JPG", "Trashed/A_0000.JPG")
    move(home, "Undated/loose.jpg", "Undated/Attic/loose.jpg")
    arranged = home.files()
    notice(home)
    home.call("refile")
    assert (home.files(), outline(home)) == (arranged, [(MAY, 7)])
    move(home, f"{MAY}/{SHOTS[0]}", f"{SCREENSHOTS}/{SHOTS[0]}")
    notice(home)
    assert (outline(home), home.sizes()[SCREENSHOTS], home.problems()) == ([(MAY, 6)], 6, [])
