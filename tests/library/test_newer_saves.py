"""A file that changes at a source's path: the newest save has the name, and no bytes are lost."""

import os

import pytest

from photoevents.demo import samples
from photoevents.service.intake import versions
from tests.harness import put, shoot
from tests.library.support import MAY, at, edit, move, notice, photo

FIRST = f"{MAY}/A_0000.JPG"


def xmp(rating):
    return f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><a xmp:Rating="{rating}"/></rdf:RDF></x:xmpmeta>'.encode()


def set_aside(home):
    return sorted(path.read_bytes() for path in (home.library / ".photoevents/replaced").rglob("*") if path.is_file())


def save(home, name, content, **fields):
    put(home.card / name, content)
    return home.take(**fields)


def retouched(number, taken="2024-05-03T10:00", **details):
    return samples.jpeg(at(taken), salt=number, **details)


@pytest.fixture
def filed(home):
    shoot(home.card, "2024-05-03T10:00", prefix="A")
    home.take()
    return home.files()


@pytest.mark.parametrize("mode", ["copy", "move"])
def test_the_newest_sidecar_has_the_name(home, filed, mode):
    for rating in (1, 2, 3):
        assert save(home, "A_0000.JPG.xmp", xmp(rating), mode=mode)["filed"] == 1
    assert home.files() == filed | {f"{FIRST}.xmp": xmp(3)}
    assert set_aside(home) == [xmp(1), xmp(2)]
    assert home.problems() == []


@pytest.mark.parametrize("size", [None, 400_000])
def test_a_retouched_picture_is_the_same_photo_also_when_it_is_reverted(home, filed, size):
    saves = [retouched(number, size=size) for number in (1, 2, 1)]
    for content in saves:
        assert save(home, "A_0000.JPG", content)["safe"]
        assert home.files() == filed | {FIRST: content}
    assert set_aside(home) == sorted([filed[FIRST], *saves[:2]])
    assert [event["count"] for event in home.events()] == [6]
    assert home.problems() == []


def test_a_corrected_date_moves_the_photo_under_its_name(home, filed):
    corrected = filed[FIRST].replace(b"2024:05:03", b"2019:05:03")
    save(home, "A_0000.JPG", corrected)
    assert home.files()["2019/2019-05 Snapshots/A_0000.JPG"] == corrected
    assert (len(home.files()), set_aside(home)) == (6, [filed[FIRST]])


def test_a_reused_card_brings_new_photos_with_their_own_sidecars(home, filed):
    save(home, "A_0000.JPG.xmp", xmp(1))
    before, other = home.files(), photo(home.card / "A_0000.JPG", "2024-07-13T09:00").read_bytes()
    save(home, "A_0000.JPG.xmp", xmp(2))
    july = "2024/2024-07 Snapshots/A_0000.JPG"
    assert home.files() == before | {july: other, f"{july}.xmp": xmp(2)}


def test_a_clock_that_starts_again_shows_no_sameness(home):
    for number in (1, 2):
        save(home, "DSC_0001.JPG", retouched(number, "2015-01-01T00:00:07"))
    assert (home.call("status")["photos"], len(home.files()), set_aside(home)) == (2, 2, [])


@pytest.mark.parametrize("how", ["noticed", "unnoticed", "disguised"])
def test_an_edit_in_the_library_is_never_displaced(home, filed, how):
    save(home, "A_0000.JPG.xmp", xmp(1))
    sidecar = home.library / f"{FIRST}.xmp"
    before = sidecar.stat()
    edit(sidecar, xmp(5))
    if how == "noticed":
        notice(home, MAY)
    if how == "disguised":
        os.utime(sidecar, ns=(before.st_atime_ns, before.st_mtime_ns))
    for rating in (2, 3):
        save(home, "A_0000.JPG.xmp", xmp(rating))
    assert home.files() == filed | {f"{FIRST}.xmp": xmp(5), f"{MAY}/A_0000~2.JPG.xmp": xmp(3)}
    assert set_aside(home) == [xmp(2)]
    for rating in range(6, 10):  # whichever checksum sorts first
        save(home, "A_0000.JPG.xmp", xmp(rating))
        assert home.call("refile", dry_run=True)["moves"] == []


def test_a_newer_save_takes_the_name_that_the_user_gave(home, filed):
    move(home, FIRST, f"{MAY}/Beach.JPG")
    save(home, "A_0000.JPG", retouched(1))
    assert (home.files()[f"{MAY}/Beach.JPG"], len(home.files())) == (retouched(1), 6)


def test_a_file_that_was_placed_by_hand_stays(home, filed):
    move(home, FIRST, "Portfolio/A_0000.JPG")
    notice(home)
    for number in (1, 2):
        save(home, "A_0000.JPG", retouched(number))
    portfolio = {path: content for path, content in home.files().items() if path.startswith("Portfolio")}
    assert portfolio == {"Portfolio/A_0000.JPG": filed[FIRST], "Portfolio/A_0000~2.JPG": retouched(2)}


def test_a_deleted_photo_stays_away_when_its_source_is_saved_again(home, filed):
    (home.library / FIRST).unlink()
    notice(home)
    assert save(home, "A_0000.JPG", retouched(1))["deleted"] == 1
    assert len(home.files()) == 5
    assert home.take(again=True)["filed"] == 1


def test_undo_gives_each_earlier_save_its_name_back(home, filed):
    for number in (1, 2):
        save(home, "A_0000.JPG", retouched(number))
    for content in (retouched(1), filed[FIRST]):
        home.call("undo")
        assert {path: data for path, data in home.files().items() if path.startswith(MAY)} == filed | {FIRST: content}
    assert (set_aside(home), home.problems()) == ([], [])
    home.take()
    assert home.files()[FIRST] == retouched(2)
    assert home.call("status")["photos"] == 6


def test_a_dry_run_shows_the_succession_and_changes_nothing(home, filed):
    moves = save(home, "A_0000.JPG", retouched(1), dry_run=True)["moves"]
    assert [move["from"] for move in moves] == [FIRST, str(home.card / "A_0000.JPG")]
    assert home.files() == filed


def test_after_a_rebuild_earlier_saves_stay_away_and_newer_ones_take_the_name(home, filed):
    save(home, "A_0000.JPG", retouched(1))
    home.lose_database()
    put(home.root / "backup/A_0000.JPG", filed[FIRST])
    assert home.take(home.card, home.root / "backup")["filed"] == 0
    save(home, "A_0000.JPG", retouched(2))
    assert home.files() == filed | {FIRST: retouched(2)}
    assert home.problems() == []


def test_the_next_save_takes_the_name_from_the_oldest_where_they_were_numbered(home, filed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(versions, "with_earlier_saves", lambda catalog, disk, arrivals: arrivals)
        for rating in (1, 2):
            save(home, "A_0000.JPG.xmp", xmp(rating))
    save(home, "A_0000.JPG.xmp", xmp(3))
    assert home.files() == filed | {f"{FIRST}.xmp": xmp(3), f"{MAY}/A_0000~2.JPG.xmp": xmp(2)}
