"""Work that mustn't grow with a folder or with a series of names, counted rather than timed."""

import pytest

from photoevents.demo import samples
from photoevents.filing.disk import Disk
from photoevents.service.catalog import admission
from photoevents.service.folders import listings
from tests.harness import put, shoot
from tests.library.support import MAY, arrive, at, move, photo
from tests.library.test_newer_saves import xmp


@pytest.fixture
def _large(home, monkeypatch):
    monkeypatch.setattr(listings, "_SMALL_FOLDER", 8)
    shoot(home.card, "2024-05-03T10:00", 40, prefix="A")
    photo(home.card / "Café.JPG", "2024-05-03T10:01")
    home.take()


@pytest.mark.usefixtures("_large")
@pytest.mark.parametrize("name", ["new.JPG", "a_0007.jpg", "café.jpg", "foreign.JPG"])
def test_an_arrival_finds_a_free_name_without_a_listing(home, monkeypatch, name):
    put(home.library / MAY / "foreign.JPG", b"not ours")
    before, listed, names = home.files(), [], Disk.names
    monkeypatch.setattr(Disk, "names", lambda disk, folder: listed.append(folder) or names(disk, folder))
    arrive(home, [photo(home.inbox / name, "2024-05-03T11:02")])
    (added,) = home.files().keys() - before.keys()
    assert (added == f"{MAY}/{name}") == (name == "new.JPG")
    assert before.items() <= home.files().items()
    assert MAY not in listed


@pytest.mark.usefixtures("_large")
def test_an_arrival_follows_a_large_folder_that_was_renamed_by_hand(home):
    move(home, MAY, "2024/Fair")
    arrive(home, [photo(home.inbox / "new.JPG", "2024-05-03T11:02")])
    assert home.sizes() == {"2024/Fair": 42}


@pytest.mark.parametrize("pattern", ["timelapse_of_the_harbour_from_the_north_tower_{:06}.JPG", "{}/image.jpg"])
def test_only_companions_are_compared(home, monkeypatch, pattern):
    compared, pairing = [], admission.pairing
    monkeypatch.setattr(admission, "pairing", lambda *both: compared.append(both) or pairing(*both))
    for number in range(60):
        put(home.card / pattern.format(number), samples.jpeg(at("2024-05-03T10:00", seconds=number), salt=number))
        put(home.card / f"{pattern.format(number)}.xmp", xmp(number))
    home.take()
    assert (home.call("status")["photos"], len(compared)) == (60, 60)
    assert all(f"{path}.xmp" in home.files() for path in home.files() if not path.endswith("xmp"))
