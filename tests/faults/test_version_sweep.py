"""The sweep, for the plans in which one file takes another's name."""

import pytest

from photoevents.filing.plan import REPLACED
from tests.faults import disks, test_sweep
from tests.faults.durability import Durability
from tests.faults.test_sweep import FULL, WAYS, files_in, photo, sweep
from tests.harness import put
from tests.library.test_smaller_copies import encoded, scene

pytestmark = test_sweep.pytestmark


@pytest.fixture(autouse=True)
def _count_what_is_set_aside(monkeypatch):
    def with_replaced(root):
        return files_in(root) | {f"{REPLACED}/{path}": file for path, file in files_in(root / REPLACED).items()}

    def is_kept(durability, path):
        return is_visible(durability, path) or path.parent == durability.home.library / REPLACED

    is_visible = Durability._is_visible
    monkeypatch.setattr(test_sweep, "files_in", with_replaced)
    monkeypatch.setattr(Durability, "_is_visible", is_kept)


def newer_saves(home):
    """A sidecar and a picture are saved again, an original follows its copy, and their event's folder is renamed."""
    photo(home.card, 0, sidecar=True)
    photo(home.card, 835)
    put(home.card / "small/IMG_9.JPG", encoded(scene(0), "2024-05-03T23:50", scale=0.05))
    home.take(mode="move")
    put(home.card / "IMG_0.xmp", test_sweep.SIDECAR % 1000)
    put(home.card / "IMG_835.JPG", encoded(scene(1), "2024-05-03T23:55", scale=0.05))
    put(home.card / "IMG_9.JPG", encoded(scene(0), "2024-05-03T23:50", scale=0.1))
    photo(home.card, 845)
    return "import", {"sources": [str(home.card)], "mode": "move"}


def undone_saves(home):
    route, fields = newer_saves(home)
    home.call(route, **fields)
    return "undo", {}


def names_that_change_hands(home):
    home.changed_settings["file_name"] = "{date}_{time}"
    for minutes in (0, 60, 120):
        photo(home.card, minutes, sidecar=not minutes)
    home.take(mode="move")
    return "shift", {"camera": "Demo Camera", "by": "+1h"}


def test_the_swept_import_gives_names_to_other_files(quick_home):
    test_sweep.Sweep(quick_home, newer_saves)
    assert len(files_in(quick_home.library / REPLACED)) == 2
    assert "IMG_9~2.JPG" in quick_home.folders()["2024/2024-05-03 to 05-04"]


@pytest.mark.parametrize("scenario", [newer_saves, undone_saves, names_that_change_hands])
@pytest.mark.parametrize(("kind", "after"), WAYS if FULL else [("crash", True), ("once", False)])
def test_no_fault_loses_either_file(quick_home, scenario, kind, after):
    sweep(quick_home, scenario, kind, after=after)


def test_nor_where_a_rename_is_a_link_and_a_removal(quick_home, monkeypatch):
    disks.without_exclusive_rename(monkeypatch)
    sweep(quick_home, newer_saves, "crash", after=True)
