"""The setting `file_name`, and the fields of folder templates, through the commands."""

import re

import pytest

from photoevents.demo import samples
from tests.harness import put, shoot
from tests.library.support import LISBON, MAY, PARIS, arrive, at, move, notice, outline, photo
from tests.library.test_newer_saves import xmp
from tests.media import builders
from tests.test_docs import text

STAMPED = "{date}_{time}_{original}"
SNAPSHOTS = "2024/2024-05 Snapshots"


def names(home):
    return sorted(name for listed in home.folders().values() for name in listed)


def family(folder, taken="2024-05-03T09:30"):
    photo(folder / "DSC_0412.JPG", taken)
    photo(folder / "DSC_0412-edited.jpg", taken)
    put(folder / "DSC_0412.JPG.xmp", xmp(1))
    put(folder / "DSC_0412_01.JPG.xmp", xmp(2))


def family_named(base):
    return sorted(base + ending for ending in (".JPG", "-edited.jpg", ".JPG.xmp", "_01.JPG.xmp"))


@pytest.mark.parametrize(
    ("template", "base"),
    [
        (STAMPED, "2024-05-03_093000_DSC_0412"),
        ("{original} ({owner})", "DSC_0412 (me)"),
        ("{date} {time} {camera}", "2024-05-03 093000 Demo Camera"),
    ],
)
def test_companions_get_matching_names_and_duplicates_are_still_known(home, template, base):
    home.changed_settings = {"file_name": template}
    family(home.card)
    home.take()
    assert names(home) == family_named(base)
    home.lose_database()
    family(home.inbox)
    assert home.take(home.inbox)["duplicate"] == 4
    put(home.card / "DSC_0412.xmp", xmp(3))
    home.take()
    assert names(home) == sorted([*family_named(base), f"{base}.xmp"])
    assert (home.call("status")["photos"], home.problems()) == (1, [])


def test_a_new_template_waits_for_refile_which_can_be_undone(home):
    family(home.card)
    home.take()
    home.changed_settings = {"file_name": STAMPED}
    put(home.card / "DSC_0412.xmp", xmp(3))
    home.take()
    before = home.files()
    assert names(home) == sorted([*family_named("DSC_0412"), "DSC_0412.xmp"])
    assert len(home.call("refile", dry_run=True)["moves"]) == 5
    for _ in range(2):
        home.call("refile")
        assert all(name.startswith("2024-05-03_093000_DSC_0412") for name in names(home))
    home.call("undo"), home.call("undo")
    assert home.files() == before
    home.call("refile")
    home.changed_settings = {}
    home.call("refile")
    assert (home.files(), home.problems()) == (before, [])


def test_refile_keeps_what_the_user_named_and_takes_along_what_an_editor_made(home):
    home.changed_settings = {"file_name": STAMPED}
    shoot(home.card, "2024-05-03T10:00", 2, prefix="A")
    home.take()
    move(home, f"{SNAPSHOTS}/2024-05-03_100000_A_0000.JPG", f"{SNAPSHOTS}/Beach.JPG")
    put(home.library / SNAPSHOTS / "2024-05-03_100500_A_0001.JPG.xmp", xmp(1))
    photo(home.library / SNAPSHOTS / "2024-05-03_100500_A_0001-edit.jpg", "2024-05-03T10:05")
    home.changed_settings = {"file_name": "{original}_{date}"}
    home.call("refile")
    edits = ["A_0001_2024-05-03-edit.jpg", "A_0001_2024-05-03.JPG", "A_0001_2024-05-03.JPG.xmp"]
    assert names(home) == [*edits, "Beach.JPG"]
    home.changed_settings = {}
    home.call("refile")
    assert names(home) == [*(name.replace("_2024-05-03", "") for name in edits), "Beach.JPG"]


def test_names_follow_a_shift_even_where_they_change_hands(home):
    home.changed_settings = {"file_name": "{date}_{time}"}
    paths = shoot(home.card, "2024-05-03T10:00", minutes=60)
    home.take()
    before = home.files()
    home.cli("shift", "--camera", "Demo Camera", "--by", "+1h")
    assert home.files() == {f"{MAY}/2024-05-03_{11 + n}0000.JPG": path.read_bytes() for n, path in enumerate(paths)}
    home.call("undo")
    assert (home.files(), home.problems()) == (before, [])


def test_frames_of_one_second_and_undated_photos_keep_names_of_their_own(home):
    home.changed_settings = {"file_name": "{date}_{time}"}
    shoot(home.card, "2024-05-03T10:00", 3, minutes=0)
    put(home.card / "scan.jpg", samples.jpeg(None, camera=""))
    home.take()
    assert [name[:17] for name in names(home)] == ["2024-05-03_100000"] * 3 + ["scan.jpg"]
    assert home.call("refile", dry_run=True)["moves"] == []


def test_a_name_that_has_the_stamp_already_is_not_stamped_again(home):
    home.changed_settings = {"file_name": STAMPED}
    photo(home.card / "2024-05-03_093000_DSC_0412.JPG", "2024-05-03T09:30")
    home.take()
    assert names(home) == ["2024-05-03_093000_DSC_0412.JPG"]


def test_a_camera_and_an_owner_stay_one_harmless_name(home):
    home.changed_settings = {"file_name": "{camera}_{owner}_{original}", "owner": "../Ann"}
    put(home.card / "a.jpg", samples.jpeg(at("2024-05-03T09:30"), camera=".E-M5/II: " + "x" * 300))
    put(home.card / "b.jpg", samples.jpeg(at("2024-05-03T09:31"), camera=""))
    home.take()
    first, second = home.folders()[SNAPSHOTS]
    assert (first, second[:8], second[-10:]) == ("Ann_b.jpg", "E-M5-II ", "_Ann_a.jpg")


def test_refile_drops_the_suffix_of_a_clash_that_the_template_ends(home):
    photo(home.card / "DSC_0001.JPG", "2024-05-03T09:30")
    photo(home.inbox / "DSC_0001.JPG", "2024-05-03T09:40")
    home.take(home.card, home.inbox)
    assert home.call("refile", dry_run=True)["moves"] == []
    home.changed_settings = {"file_name": STAMPED}
    home.call("refile")
    assert names(home) == ["2024-05-03_093000_DSC_0001.JPG", "2024-05-03_094000_DSC_0001.JPG"]


def test_folders_by_owner_and_country(home):
    home.changed_settings = {"event_folder": "{owner}/{country}/{dates}", "snapshots_folder": "{owner}/{year} Loose"}
    arrive(home, shoot(home.card, "2024-05-03T10:00", position=LISBON), owner="Ann")
    arrive(home, shoot(home.card, "2024-06-08T10:00", position=PARIS))
    arrive(home, shoot(home.card, "2024-07-13T10:00"))
    arrive(home, shoot(home.card, "2024-09-01T10:00", 1))
    folders = ["Ann/Portugal/2024-05-03", "me/France/2024-06-08", "me/2024-07-13", "me/2024 Loose"]
    assert [folder for folder, _ in outline(home)] == folders
    before = home.files()
    home.lose_database()
    notice(home)
    assert (home.files(), [folder for folder, _ in outline(home)]) == (before, folders)


def test_unnamed_events_get_their_dates_where_the_template_has_none(home):
    home.changed_settings = {"event_folder": "{name} {year}"}
    shoot(home.card, "2025-05-03T10:00"), shoot(home.card, "2025-06-08T10:00")
    home.take()
    home.call("rename", id=home.events()[1]["id"], name="Lake")
    assert sorted(home.folders()) == ["2025-05-03", "Lake 2025"]


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("file_name", "{year}_{original}", "can't use {year}"),
        ("file_name", "{date}/{original}", "slash"),
        ("file_name", "{date}_{original}.jpg", "keeps its extension"),
        ("file_name", "{date:%Y}", "a format"),
        ("file_name", "{date}T{time}:00", "exFAT"),
        ("file_name", ".{original}", "hide"),
        ("file_name", "", "the same name"),
        ("part_folder", "days/{dates}", "one folder"),
        ("part_folder", "Day", "the same name"),
        ("screenshots_folder", "../Screenshots", "inside the library"),
        ("screenshots_folder", "{name}", "can't use {name}"),
        ("undated_folder", "{owner}", "a word of its own"),
    ],
)
def test_a_wrong_template_is_refused_before_anything_is_made(home, setting, value, cause):
    config = put(home.root / "config.toml", f'{setting} = "{value}"'.encode())
    shoot(home.card, "2024-05-03T10:00", 1)
    message = home.cli("import", home.card, "--config", config, expect=2).stderr
    assert f"`{setting}`" in message
    assert cause in " ".join(message.split())
    assert not home.library.exists()


def test_the_manuals_examples_hold(home):
    rows = re.findall(r"^\| `(\{.*)` \| `(.*)\.NEF` \|$", text("versions.md"), re.MULTILINE)
    photo(home.card / "DSC_0412.JPG", "2026-08-14T09:30", camera="NIKON Z 6")
    home.take()
    assert len(rows) == 3
    for template, base in rows:
        home.changed_settings = {"file_name": template}
        home.call("refile")
        assert names(home) == [f"{base}.JPG"]


def test_an_undated_photo_gets_its_stamp_with_its_date(home):
    home.changed_settings = {"file_name": STAMPED}
    put(home.card / "scan.jpg", samples.jpeg(None, camera=""))
    home.take()
    put(home.card / "scan.jpg.xmp", builders.xmp(at("1994-07-02T15:00")))
    home.take()
    assert names(home) == ["1994-07-02_150000_scan.jpg", "1994-07-02_150000_scan.jpg.xmp"]
