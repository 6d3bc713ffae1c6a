"""A source repairs the library's damaged and lost copies, and never takes an edit for damage."""

import os
import shutil
import subprocess
from datetime import datetime

import pytest

from photoevents.filing.marker import DAMAGED
from tests.faults.injecting import files_opened
from tests.harness import contents, put
from tests.media.builders import still, xmp

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")


@pytest.fixture
def source(home):
    """One of six photos on a card that has been imported."""
    for number in range(6):
        put(home.card / f"DCIM/DSC_{number}.JPG", still("JPEG", datetime(2024, 5, 3, 10, number), salt=number))
    home.take()
    return home.card / "DCIM/DSC_2.JPG"


def copy_of(home, source):
    return next(home.library.glob(f"2024/*/{source.name}"))


def rot(path):
    """Flip a bit of the picture, and leave the size and the time."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[-40] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def set_aside(home):
    return sorted(contents(home.library / DAMAGED).values())


def exiftool(path, *words):
    subprocess.run(["exiftool", "-q", "-P", *words, path], check=True)


@pytest.mark.parametrize("mode", ["copy", "move"])
@pytest.mark.parametrize("verified", [False, True])
@pytest.mark.parametrize("harm", [rot, lambda path: os.truncate(path, 500), lambda path: os.truncate(path, 0)])
def test_a_card_repairs_a_damaged_copy_and_its_bytes_are_set_aside(home, source, harm, verified, mode):
    filed, copy, mtime_ns = home.files(), copy_of(home, source), source.stat().st_mtime_ns
    harm(copy)
    damaged = copy.read_bytes()
    if verified:
        assert str(copy) in home.cli("verify", expect=1).output

    output = home.cli("import", home.card, "--mode", mode).stdout

    assert output == "0 filed, 5 duplicate, 1 repaired, 0 ignored, 0 failed.\nEvery photo is safe in the library.\n"
    assert home.files() == filed and copy.stat().st_mtime_ns == mtime_ns
    assert set_aside(home) == [damaged]
    assert home.call("status")["warnings"] == [] and home.problems() == []
    assert len(contents(home.card)) == (0 if mode == "move" else 6)


def test_a_second_repair_keeps_both_sets_of_damaged_bytes(home, source):
    copy, damaged = copy_of(home, source), []
    for size in (500, 600):
        os.truncate(copy, size)
        damaged.append(copy.read_bytes())
        assert home.take()["repaired"] == 1
    assert set_aside(home) == sorted(damaged)


def test_a_dry_run_repairs_nothing(home, source):
    rot(copy_of(home, source))
    home.problems()
    before = home.files()
    assert "1 would be repaired" in home.cli("import", home.card, "--dry-run").stdout
    assert home.files() == before and set_aside(home) == []


def test_only_copies_that_have_changed_are_read_and_each_only_once(home, source):
    with files_opened(home.library / "2024") as read:
        assert home.take()["safe"]
    assert read == set()
    copy_of(home, source).chmod(0o600)
    for expected in ({source.name}, set()):
        with files_opened(home.library / "2024") as read:
            assert home.take()["duplicate"] == 6
        assert {name for name in read if name.endswith(".JPG")} == expected


@needs_exiftool
@pytest.mark.parametrize("from_format_1", [False, True])
@pytest.mark.parametrize("change", ["-Rating=5", "-AllDates+=0:1"], ids=["longer", "same size"])
def test_an_edit_of_the_metadata_is_never_repaired(home, source, change, from_format_1):
    if from_format_1:
        with home.opened() as library, library.store.transaction():
            library.store.db.run("UPDATE files SET picture_digest = NULL")
    copy = copy_of(home, source)
    exiftool(copy, "-overwrite_original_in_place", change)
    edited = copy.read_bytes()
    assert edited != source.read_bytes()

    reply = home.take(mode="move")

    assert (reply["edited"], reply["repaired"], reply["safe"], reply["complete"]) == (1, 0, False, True)
    assert copy.read_bytes() == edited and set_aside(home) == [] and home.problems() == []
    assert [left["path"] for left in reply["left"]] == [str(source)] and source.exists()


def test_a_damaged_sidecar_is_repaired(home, source):
    sidecar = put(source.with_suffix(".xmp"), xmp(tags=["lake"]))
    home.take()
    os.truncate(copy_of(home, sidecar), 50)
    reply = home.take()
    assert (reply["repaired"], reply["safe"]) == (1, True)
    assert copy_of(home, sidecar).read_bytes() == sidecar.read_bytes()


def test_a_lost_copy_is_filed_again_and_counts_as_repaired(home, source):
    filed = home.files()
    shutil.rmtree(home.library / "2024")
    with home.opened() as library, library.store.transaction():
        library.store.db.run("UPDATE files SET size = -1")  # as when copies vanish before they are filed
    reply = home.take()
    assert (reply["filed"], reply["repaired"], reply["safe"]) == (6, 6, True) and home.files() == filed


def test_on_a_new_computer_the_card_repairs_what_verify_has_named(home, source):
    filed = home.files()
    rot(copy_of(home, source))
    os.truncate(copy_of(home, source.with_name("DSC_3.JPG")), 500)
    copy_of(home, source.with_name("DSC_4.JPG")).unlink()
    home.lose_database()
    assert len(home.problems()) == 3
    reply = home.take()
    assert (reply["repaired"], reply["deleted"], reply["safe"]) == (2, 1, False)
    assert home.take(again=True)["safe"]
    assert home.files() == filed and home.problems() == []


def test_a_copy_on_a_second_disk_that_is_away_is_neither_safe_nor_repaired(home, source):
    year = home.root / "disk/2024"
    year.parent.mkdir()
    (home.library / "2024").rename(year)
    (home.library / "2024").symlink_to(year)
    assert home.take()["safe"]
    assert "inside the library" in home.cli("import", year, expect=2).stderr
    assert home.take(year.parent, mode="move")["duplicate"] == 0

    year.parent.rename(home.root / "unplugged")
    reply = home.take(mode="move")
    assert (reply["safe"], reply["repaired"], reply["deleted"], len(contents(home.card))) == (False, 0, 0, 6)

    (home.root / "unplugged").rename(year.parent)
    reply = home.take()
    assert (reply["duplicate"], reply["safe"], home.call("status")["held"]) == (6, True, 0)


@needs_exiftool
@pytest.mark.parametrize("way", ["-overwrite_original", "-overwrite_original_in_place"])
@pytest.mark.parametrize("mode", ["copy", "link", "copy of a hard link"])
def test_a_source_that_is_edited_under_its_old_time_is_read_again(home, mode, way):
    source = put(home.card / "DSC_1.JPG", still("JPEG", datetime(2024, 5, 3, 10)))
    exiftool(source, "-overwrite_original", "-Artist=Ann")
    if mode == "copy of a hard link":
        os.link(source, home.root / "snapshot")
    home.take(mode=mode[:4])
    size = source.stat().st_size
    exiftool(source, way, "-Artist=Bob")
    assert source.stat().st_size == size

    assert home.take(mode=mode[:4])["safe"]

    assert list(home.files().values()).count(source.read_bytes()) == 1 and home.problems() == []
