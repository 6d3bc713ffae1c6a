import errno
import os

import pytest

from photoevents import system
from photoevents.filing.plan import Phase, Step
from photoevents.filing.steps import carry_out
from tests.faults import disks
from tests.harness import put


@pytest.fixture(params=[None, disks.without_exclusive_rename, disks.without_links, disks.with_a_mount_per_folder])
def any_disk(request, disk, monkeypatch):
    if request.param:
        request.param(monkeypatch)
    return disk


def lay_out(home, files):
    for path, content in files.items():
        put(home.library / path, content)


def run_twice(disk, step):
    """As after a crash just before the commit. Returns the step as it was last recorded."""
    recorded = [step]
    for _ in range(2):
        assert carry_out(disk, [recorded[-1]], recorded.append) == []
    return recorded[-1]


def test_a_file_that_appeared_at_the_target_is_not_replaced(home, any_disk):
    lay_out(home, {"a/x.jpg": b"ours", "b/x.jpg": b"theirs", "b/x_2.jpg": b"more"})
    assert run_twice(any_disk, Step(Phase.FILE, "a/x.jpg", "b/x.jpg", 1)).target == "b/x_3.jpg"
    assert home.files() == {"b/x.jpg": b"theirs", "b/x_2.jpg": b"more", "b/x_3.jpg": b"ours"}


def test_a_link_at_the_target_does_not_pass_for_the_file(home, any_disk):
    lay_out(home, {"a/x.jpg": b"ours", "b/other": b""})
    (home.library / "b/x.jpg").symlink_to("../a/x.jpg")
    run_twice(any_disk, Step(Phase.FILE, "a/x.jpg", "b/x.jpg", 1))
    assert home.files()["b/x_2.jpg"] == b"ours"


@pytest.mark.parametrize("phase", [Phase.FOLDER, Phase.DRAIN])
def test_a_folder_that_meets_another_is_merged_into_it(home, any_disk, phase):
    lay_out(home, {"a/notes.txt": b"a", "a/raw/x.txt": b"x", "b/notes.txt": b"b", "b/raw/y.txt": b"y"})
    run_twice(any_disk, Step(phase, "a", "b"))
    assert home.files() == {"b/notes.txt": b"b", "b/notes_2.txt": b"a", "b/raw/x.txt": b"x", "b/raw/y.txt": b"y"}
    assert not (home.library / "a").exists()


@pytest.mark.parametrize("step", [Step(Phase.FILE, "Trip/x.jpg", "trip/x.jpg", 1), Step(Phase.DRAIN, "Trip", "trip")])
def test_another_spelling_of_a_file_is_no_second_copy(home, disk, step):
    lay_out(home, {"Trip/x.jpg": b"only copy"})
    with disks.like_exfat(home.library):
        run_twice(disk, step)
    assert home.files() == {"Trip/x.jpg": b"only copy"}


@pytest.mark.parametrize(("name", "plain"), [("été 🌞.jpg", "_t___.jpg"), ("x" * 200 + ".jpg", "x" * 100 + ".jpg")])
def test_a_name_that_the_disk_refuses_becomes_plain(home, disk, monkeypatch, name, plain):
    lay_out(home, {"a/x.jpg": b"ours"})
    rename, refuse = system.rename_exclusive, disks.refusal(errno.EILSEQ)
    monkeypatch.setattr(system, "rename_exclusive", lambda old, new: (refuse if name in new else rename)(old, new))
    run_twice(disk, Step(Phase.FILE, "a/x.jpg", f"b/{name}", 1))
    assert home.files() == {f"b/{plain}": b"ours"}


def test_a_file_that_is_nowhere_is_reported(disk):
    step = Step(Phase.FILE, "a/x.jpg", "b/x.jpg", 1)
    assert carry_out(disk, [step], pytest.fail) == [step]


@pytest.mark.parametrize("witness", ["equal", "different", "missing", "link to it", "itself"])
def test_a_file_is_discarded_only_for_an_equal_witness(home, disk, witness):
    ours, path = put(home.library / "a/x.jpg", b"photo"), home.root / "x.jpg"
    if witness in ("equal", "different"):
        path.write_bytes(b"photo" if witness == "equal" else b"PHOTO")
    elif witness == "link to it":
        path.symlink_to(ours)
    elif witness == "itself":
        path = ours
    run_twice(disk, Step(Phase.DISCARD, "a/x.jpg", "Undone/x.jpg", witness=str(path)))
    assert home.files() == ({} if witness == "equal" else {"Undone/x.jpg": b"photo"})


def test_only_empty_folders_are_pruned(home, disk):
    (home.library / "a/b/c").mkdir(parents=True)
    put(home.library / "a/.hidden", b"")
    run_twice(disk, Step(Phase.PRUNE, "a/b/c"))
    assert os.listdir(home.library / "a") == [".hidden"]
