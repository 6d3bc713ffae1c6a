"""What can go wrong with the files that arrive, and when a source may be removed."""

import errno
import os
import shutil
import stat
from contextlib import suppress
from datetime import datetime

import pytest

from photoevents import system
from photoevents.demo import samples
from photoevents.settings import Inbox
from tests.faults.disks import refusal
from tests.faults.injecting import Crash, crash, files_opened, intercepting, meanwhile
from tests.harness import contents, put, shoot
from tests.intake.test_repairs import rot

MAY = "2024-05-03T10:00"
SIDECAR = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- %s --></x:xmpmeta>'


def jpeg(minute=0, **details):
    return samples.jpeg(datetime(2024, 5, 3, 10, minute), **details)


def copy_of(home, source):
    return next(home.library.glob(f"2024/*/{source.name}"))


def rewrite(path, *, keep_time):
    """Change one byte of the padding, in place."""
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(file.read().index(b"\xff\xfe") + 6)
        byte = file.read(1)
        file.seek(-1, os.SEEK_CUR)
        file.write(bytes([byte[0] ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (0 if keep_time else 10**10)))


@pytest.mark.parametrize(
    ("size", "written"), [(100_000, 0), (3_000_000, 0), (3_000_000, 1)], ids=["whole", "header", "copy"]
)
def test_a_card_that_is_pulled_during_a_read_is_not_safe(home, size, written):
    *_, pulled = shoot(home.card, MAY, 2, size=size)
    writes = []

    def pull(call, proceed):
        if call.name == "write" and call.paths[0].endswith("-1"):
            writes.append(call)
        is_pulled = call.name == "read" and call.paths == (str(pulled),) and len(writes) >= written
        return refusal(errno.EIO)() if is_pulled else proceed()

    with intercepting(home.root, pull):
        result = home.cli("import", home.card, "--mode", "move", expect=1)
    assert f"{pulled}: it can't be read: Input/output error" in result.stderr and "not safe" in result.stdout
    assert len(home.files()) == 1 and list(contents(home.card)) == [pulled.name]
    assert home.cli_json("status")[0]["held_files"][0]["path"] == str(pulled)
    assert home.take(mode="move")["safe"] and len(home.files()) == 2 and home.call("status")["held"] == 0


@pytest.mark.parametrize(("name", "path"), [("scandir", "101"), ("open", "0003.JPG")])
def test_a_card_that_is_unmounted_during_an_import_is_not_safe(home, mounts, name, path):
    shoot(home.root / "real/100", MAY)
    shoot(home.root / "real/101", "2024-05-03T11:00")
    mounts.bind(home.root / "real", home.card)
    with meanwhile(home.card, name, path, lambda: mounts.unmount(home.card)):
        assert "not safe" in home.cli("import", home.card, "--mode", "move", expect=1).stdout
    mounts.bind(home.root / "real", home.card)
    assert home.take(mode="move")["safe"] and len(home.files()) == 12 and contents(home.card) == {}


def test_a_read_only_card_is_filed_and_said_to_keep_its_files(home, mounts):
    shoot(mounts.tmpfs(home.card), MAY)
    mounts.remount(home.card, "ro")
    assert "filed but not removed: Read-only file system" in home.cli("import", home.card, "--mode", "move").stdout
    assert len(home.files()) == 6


@pytest.mark.parametrize("change", [lambda path: rewrite(path, keep_time=False), lambda path: os.truncate(path, 99)])
def test_a_source_that_changes_during_its_copy_is_not_filed(home, change):
    source, *_ = shoot(home.card, MAY, 1, size=3_000_000)
    with meanwhile(home.library, "write", "-0", lambda: change(source), number=2):
        assert not home.take(mode="move")["safe"]
    assert home.files() == {} and source.exists()


@pytest.mark.parametrize("way", ["edited", "replaced", "edited through a hard link", "opened for writing"])
def test_a_source_that_changes_before_its_removal_stays_and_is_not_safe(home, way):
    source, *_ = shoot(home.card, MAY, 1)
    writers = []
    if "link" in way:
        os.link(source, home.root / "link")
    change = {
        "edited": lambda: rewrite(source, keep_time=False),
        "replaced": lambda: put(home.root / "new", jpeg(9)).replace(source),
        "edited through a hard link": lambda: rewrite(home.root / "link", keep_time=True),
        "opened for writing": lambda: writers.append(os.open(source, os.O_WRONLY)),
    }[way]
    with meanwhile(home.library, "rename_exclusive", source.name, change):
        summary = home.take(mode="move")
    assert (summary["safe"], summary["filed"], summary["duplicate"], summary["failed"]) == (False, 0, 0, 1)
    for descriptor in writers:
        os.close(descriptor)
    changed = source.read_bytes()
    assert home.take(mode="move")["safe"]
    assert changed in home.files().values() and not source.exists()


@pytest.mark.parametrize("way", ["edited", "replaced"])
def test_a_source_that_changes_at_the_very_moment_of_its_removal_stays(home, way):
    (source,) = shoot(home.card, MAY, 1)
    filed = source.read_bytes()
    change = {
        "edited": lambda: rewrite(source, keep_time=False),
        "replaced": lambda: put(home.root / "new", jpeg(9)).replace(source),
    }[way]
    with meanwhile(home.card, "rename", source.name, change):
        assert not home.take(mode="move")["safe"]
    assert os.listdir(home.card) == [source.name] and source.read_bytes() != filed


def test_a_new_file_under_the_name_of_one_that_is_being_removed_stays(home):
    (source,) = shoot(home.card, MAY, 1)
    with meanwhile(home.card, "unlink", "", lambda: put(source, jpeg(9))):
        home.take(mode="move")
    assert contents(home.card) == {source.name: jpeg(9)}


def test_a_removal_that_a_crash_cuts_short_is_finished(home):
    shoot(home.card, MAY)
    dead = []

    def die_at_unlink(call, proceed):
        dead.extend([call] if call.name == "unlink" else [])
        return crash() if dead else proceed()

    with pytest.raises(Crash), intercepting(home.card, die_at_unlink):
        home.take(mode="move")
    assert len(contents(home.card)) == 5
    assert home.problems() == [] and os.listdir(home.card) == []


def test_an_unreadable_library_copy_keeps_the_source_until_it_can_be_read(home):
    source, *_ = shoot(home.card, MAY)
    home.take()
    library = str(home.library)

    def fail(call, proceed):
        is_copy = call.name == "read" and call.paths[0].startswith(library) and call.paths[0].endswith(source.name)
        return refusal(errno.EIO)() if is_copy else proceed()

    with intercepting(home.root, fail):
        summary = home.take(mode="move")
    assert not summary["safe"] and [problem["path"] for problem in summary["problems"]] == [str(source)]
    assert list(contents(home.card)) == [source.name]
    assert home.take(mode="move")["safe"] and contents(home.card) == {}


@pytest.mark.parametrize("fate", ["edited", "deleted"])
def test_the_source_of_an_edited_or_deleted_photo_is_never_removed(home, fate):
    source, *_ = shoot(home.card, MAY)
    home.take()
    rewrite(copy_of(home, source), keep_time=False) if fate == "edited" else copy_of(home, source).unlink()
    for _ in range(2):
        summary = home.take(mode="move")
        assert (summary[fate], summary["filed"], summary["safe"], summary["complete"]) == (1, 0, False, True)
        assert list(contents(home.card)) == [source.name]


def test_a_link_to_the_source_is_no_copy_of_it(home):
    """Tools that remove duplicates leave such links."""
    source, *_ = shoot(home.card, MAY, 1)
    home.take()
    copy = copy_of(home, source)
    with meanwhile(home.library, "open", copy.name, lambda: (copy.unlink(), copy.symlink_to(source))):
        assert not home.take(mode="move")["safe"]
    assert source.exists()


def test_duplicates_on_one_card_are_stored_once_and_all_removed(home):
    first = put(home.card / "a/IMG_1.JPG", jpeg())
    put(home.card / "b/IMG_2.JPG", jpeg())
    os.link(first, home.card / "IMG_3.JPG")
    summary = home.take(mode="move")
    assert (summary["filed"], summary["duplicate"], summary["safe"]) == (1, 2, True)
    assert list(home.files().values()) == [jpeg()] and contents(home.card) == {}


def test_link_mode_shares_the_bytes_and_a_later_move_or_undo_keeps_them(home):
    sources = shoot(home.card, MAY)
    photos = contents(home.card)
    home.take(mode="link")
    assert all(source.samefile(copy_of(home, source)) for source in sources)
    home.call("undo")
    assert home.files() == {} and contents(home.card) == photos
    home.take(mode="link")
    with files_opened(home.card) as read:
        assert home.take(mode="link")["duplicate"] == 6
    assert read == set()
    assert home.take(mode="move")["safe"] and contents(home.card) == {}
    assert sorted(home.files().values()) == sorted(photos.values())


def test_link_mode_copies_from_another_disk_and_says_so(home, mounts):
    shoot(mounts.tmpfs(home.card), MAY)
    assert "can't be hard-linked" in home.cli("import", home.card, "--mode", "link").stdout
    assert len(home.files()) == 6


def test_links_pipes_and_devices_lead_nowhere(home):
    outside, *_ = shoot(home.root / "private", "2020-01-01T10:00", 1)
    shoot(home.card, MAY)
    for name, target in {"file.jpg": outside, "folder": outside.parent, "loop": home.card, "no.jpg": "gone"}.items():
        (home.card / name).symlink_to(target)
    os.mkfifo(home.card / "pipe.jpg")
    os.mknod(home.card / "socket.jpg", stat.S_IFSOCK)
    with suppress(PermissionError):  # only root makes devices
        os.mknod(home.card / "zero.jpg", stat.S_IFCHR | 0o600, os.makedev(1, 5))
    odd = {path.name for path in home.card.iterdir() if not path.name.startswith("P")}
    summary = home.take(mode="move")
    assert (summary["filed"], summary["ignored"], summary["complete"]) == (6, len(odd), True)
    assert set(os.listdir(home.card)) == odd and outside.exists()
    assert home.take(home.card / "pipe.jpg", mode="move")["ignored"] == 1


def test_a_cut_off_file_is_held_back_and_only_the_whole_one_is_filed(home):
    whole = jpeg(size=50_000)
    source = put(home.card / "IMG_0100.JPG", whole[:20_000])
    assert str(source) in home.cli("import", home.card, "--mode", "move", expect=1).stderr
    assert home.files() == {} and source.exists() and home.call("status")["held"] == 1
    source.write_bytes(whole)
    home.cli("import", home.card, "--mode", "move")
    assert list(home.files().values()) == [whole] and home.call("status")["held"] == 0


def test_a_sidecar_waits_for_its_own_photo(home):
    put(home.card / "IMG_0.JPG", jpeg())
    home.take(mode="move")
    put(home.card / "IMG_0.JPG", jpeg(30, size=50_000)[:20_000])
    sidecar = put(home.card / "IMG_0.xmp", SIDECAR % b"of the second")
    home.take(mode="move")
    assert sidecar.exists() and len(home.files()) == 1


@pytest.mark.parametrize("asked", ["not at all", "option", "general setting", "option, above", "option, inside", "own"])
def test_only_a_sync_shares_own_setting_moves_its_files(home, asked):
    share = home.card / "Phone"
    shoot(share / "Camera", MAY)
    (share / ".stfolder").mkdir()
    markers = [share / ".stfolder", put(share / ".stignore", b""), put(share / ".stversions/old.jpg", jpeg(50))]
    home.changed_settings = {
        "general setting": {"mode": "move", "inbox": (Inbox(str(share)),)},
        "own": {"inbox": (Inbox(str(share), mode="move"),)},
    }.get(asked, {})
    source = {"option, above": home.card, "option, inside": share / "Camera"}.get(asked, share)
    summary = home.take(source, **({"mode": "move"} if "option" in asked else {}))
    assert summary["filed"] == 6 and all(marker.exists() for marker in markers)
    assert len(contents(share)) == (0 if asked == "own" else 6)
    assert any("sync tool" in note for note in summary["notes"]) == (asked not in ("own", "not at all"))


def test_a_nas_thumbnail_folder_is_skipped_and_left(home):
    put(home.card / "IMG_0101.JPG", jpeg())
    thumbnail = put(home.card / "@eaDir/IMG_0101.JPG/SYNOPHOTO_THUMB_XL.jpg", jpeg(salt="small"))
    assert home.take(mode="move")["filed"] == 1 and thumbnail.exists()


def test_latin_1_names_are_filed_remembered_and_shown_escaped(home):
    folder = home.card / os.fsdecode(b"f\xeate")
    put(folder / os.fsdecode(b"\xe9t\xe9.jpg"), jpeg())
    put(folder / "empty.jpg", b"")
    shoot(home.card / "DCIM", MAY)
    result = home.cli("import", home.card, expect=1)
    assert "f\\xeate/empty.jpg" in result.stderr
    assert os.fsdecode(b"\xe9t\xe9.jpg") in home.folders()["2024/2024-05-03"]
    with files_opened(home.card) as read:
        assert home.take()["duplicate"] == 7
    assert read == set() and home.problems() == []


@pytest.mark.parametrize("spelling", ["plain", "dots", "linked library", "linked source", "second mount"])
def test_a_library_inside_the_source_is_never_its_own_duplicate(home, mounts, spelling):
    shoot(home.card, MAY)
    photos, source = contents(home.card), home.card
    home.library = home.card / "Sorted"
    home.take()
    if spelling == "dots":
        home.library = home.card / ".." / "card" / "Sorted"
    elif spelling == "linked library":
        (home.root / "link").symlink_to(home.library)
        home.library = home.root / "link"
    elif spelling == "linked source":
        (source := home.root / "link").symlink_to(home.card)
    elif spelling == "second mount":
        source = mounts.bind(home.card, home.root / "again")
    assert [home.take(source, mode="move")["duplicate"] for _ in range(2)] == [6, 0]
    assert sorted(contents(home.card).values()) == sorted(photos.values())
    assert "inside the library" in home.cli("import", source / "Sorted/2024", "--mode", "move", expect=2).stderr


@pytest.mark.parametrize("is_local", [True, False], ids=["bind mount", "second mount of a share"])
def test_a_second_way_into_an_event_folder_removes_nothing(home, mounts, monkeypatch, is_local):
    shoot(home.card, MAY)
    home.take(mode="move")
    filed = home.files()
    again = mounts.bind(home.library / "2024", home.root / "again")
    if not is_local:
        monkeypatch.setattr(system, "is_local", lambda path: False)
        monkeypatch.setattr(os.path, "samefile", lambda one, other: False)
    home.take(again, mode="move")
    assert home.files() == filed
    home.take(again)
    home.call("undo")
    assert sorted(home.files().values()) == sorted(filed.values())


def test_a_backup_of_the_library_is_a_source(home):
    source, *_ = shoot(home.inbox, MAY)
    home.take(home.inbox)
    shutil.copytree(home.library, home.card / "backup")
    put(home.card / "other/.photoevents/id", b"damaged")
    copy_of(home, source).unlink()
    summary = home.take(again=True)
    assert (summary["filed"], summary["duplicate"]) == (1, 5)


def test_a_mount_of_the_library_that_passes_for_a_backup_removes_nothing(home, mounts, monkeypatch):
    """A mount that caches its listings doesn't show the file by which we probe."""
    shoot(home.card, MAY)
    home.take(mode="move")
    filed = home.files()
    mounts.bind(home.library, home.card / "again")
    monkeypatch.setattr(os.path, "samefile", lambda one, other: False)
    assert home.take(mode="move")["duplicate"] == 6
    assert sorted(home.files().values()) == sorted(filed.values())
    home.call("undo")
    assert sorted(home.files().values()) == sorted(filed.values())


def test_a_damaged_namesake_never_replaces_a_filed_photo(home):
    source = put(home.card / "IMG_0500.JPG", jpeg())
    home.take()
    rot(source)
    home.take()
    assert copy_of(home, source).read_bytes() == jpeg()
    assert sorted(home.files().values()) == sorted([jpeg(), source.read_bytes()])


def test_namesakes_from_two_cameras_both_stay_with_their_sidecars(home):
    cards = [home.root / name for name in ("one", "two")]
    for minute, card in enumerate(cards):
        put(card / "DSC_0001.JPG", jpeg(minute))
        put(card / "DSC_0001.xmp", SIDECAR % card.name.encode())
        home.take(card)
    filed = home.files()
    pairs = {content: filed[path.replace(".JPG", ".xmp")] for path, content in filed.items() if ".JPG" in path}
    assert pairs == {jpeg(0): SIDECAR % b"one", jpeg(1): SIDECAR % b"two"}
    for card in cards:
        assert home.take(shutil.copytree(card, home.card / card.name))["filed"] == 0
    assert home.files() == filed


def test_clashing_names_do_not_depend_on_the_listing_order_and_stay(home):
    results = []
    for number, folders in enumerate(["abc", "cba", "bca"]):
        home.library, card = home.root / f"library{number}", home.root / f"card{number}"
        for minute, folder in enumerate(folders):
            put(card / folder / "clip.jpg", jpeg(minute))
        home.take(card)
        results.append(home.files())
    assert results[0] == results[1] == results[2]
    put(home.card / "clip.jpg", jpeg(4))
    home.take()
    assert results[2].items() < home.files().items()
