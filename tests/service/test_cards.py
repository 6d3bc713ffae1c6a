"""The setting `cards`, and disks that are mounted in an inbox. No daemon here takes a card from outside its test."""

import os
import subprocess
import threading

import pytest

from photoevents import system
from photoevents.service.daemon import cards, lifecycle
from photoevents.service.daemon.card_layout import is_card, may_be_card
from photoevents.service.operations import import_
from tests.faults.conftest import mounts, threaded  # noqa: F401
from tests.harness import contents, put, shoot, wait_for
from tests.service.test_hooks import Recorder, configure

# ruff: noqa: F811 (fixtures that are imported)

MAY, JUNE = "2024-05-03T10:00", "2024-06-08T10:00"


@pytest.fixture
def media(home, monkeypatch):
    """Where cards are mounted. In this process `cards` is true, and the mount table hides what isn't the test's own."""
    whole_table, own = system.mount_table, f"{home.root}/"

    def own_table():
        return {point: mount for point, mount in whole_table().items() if point == "/" or point.startswith(own)}

    monkeypatch.setattr(system, "mount_table", own_table)
    home.changed_settings = {"cards": True}
    return home.root / "media"


def card_with(home, name, start, count=6):
    shoot(home.root / name / "DCIM/100CANON", start, count)
    return home.root / name


def eject(mounts, point):
    """Unmount it as a desktop does, which fails if anything on it is open."""
    subprocess.run(["umount", point], check=True)
    mounts.points.remove(point)


def verdicts(daemon):
    return [(os.path.basename(card["path"]), card["state"]) for card in daemon.call("status")["cards"]]


def test_a_real_card_is_copied_as_it_is_mounted_can_be_ejected_and_is_an_arrival(home, mounts, daemon):
    image, point, hook = home.root / "card.img", home.root / "media/EOS DIGITAL", Recorder(home, "imported")
    staged = mounts.exfat(image, home.root / "camera")
    shoot(staged / "DCIM/100CANON", MAY)
    put(staged / "DCIM/CANONMSC/M0100.CTG", b"catalog")
    on_card = contents(staged)
    eject(mounts, staged)
    configure(f'cards = ["{point.parent}"]', 'mode = "move"', hook.block)
    daemon.start().until(cards=[])

    mounts._mount(point, "-t", "exfat-fuse", "-o", "loop", image)
    wait_for(lambda: verdicts(daemon) == [("EOS DIGITAL", "safe")])
    assert home.sizes() == {"2024/2024-05-03": 6} and contents(point) == on_card
    assert "Every photo is safe" in home.cli("status").stdout
    eject(mounts, point)
    daemon.until(cards=[])
    wait_for(hook.lines)
    assert [(reply["sources"], reply["filed"], reply["safe"]) for reply in hook.lines()] == [([str(point)], 6, True)]

    home.cli("undo", expect=2)
    home.cli("undo", "--arrival")
    mounts._mount(point, "-t", "exfat-fuse", "-o", "loop", image)
    wait_for(lambda: verdicts(daemon) == [("EOS DIGITAL", "unsafe")])
    daemon.until(photos=0)
    daemon.stop()


def test_cards_that_are_in_at_start_are_imported_and_other_disks_are_left_alone(home, mounts, threaded, media):
    mounts.bind(card_with(home, "a", MAY), media / "A")
    mounts.bind(home.root / "a", media / "A again")
    shoot(home.root / "backup/Pictures/DCIM/100CANON", "2020-01-01T10:00")
    mounts.bind(home.root / "backup", media / "Backup")
    threaded.start().until(photos=6)
    mounts.bind(card_with(home, "b", JUNE), media / "B")
    wait_for(lambda: verdicts(threaded) == [("A", "safe"), ("B", "safe")])
    assert home.sizes() == {"2024/2024-05-03": 6, "2024/2024-06-08": 6}


def test_what_the_library_loses_comes_back_from_the_inbox_and_from_a_card_that_is_still_in(
    home, mounts, threaded, media
):
    shoot(home.inbox, "2023-03-01T10:00", 30)
    mounts.bind(card_with(home, "a", MAY, 30), media / "A")
    threaded.start().until(photos=60)
    filed = home.files()
    for year in ("2023", "2024"):
        (home.library / year).rename(home.root / year)
    wait_for(lambda: len(list(home.library.glob("20*/*/*.JPG"))) == 60)
    threaded.until(photos=60)
    assert home.files() == filed and verdicts(threaded) == [("A", "safe")]


def test_cards_are_left_alone_by_default(home, mounts, threaded, media):
    home.changed_settings = {}
    mounts.bind(card_with(home, "a", MAY), media / "A")
    threaded.start().until(photos=0, cards=[])


def test_a_card_with_a_cut_off_file_is_unsafe_and_names_it(home, mounts, threaded, media):
    cut, *_ = sorted((card_with(home, "a", MAY) / "DCIM/100CANON").iterdir())
    cut.write_bytes(cut.read_bytes()[:-100])
    threaded.start()
    mounts.bind(home.root / "a", media / "A")
    (card,) = threaded.until_it_says("cards", "unsafe")["cards"]
    assert [os.path.basename(left["path"]) for left in card["left"]] == [cut.name]
    assert "not safe" in card["summary"]
    eject(mounts, media / "A")
    threaded.until(cards=[])


def test_the_next_card_in_the_same_reader_is_read_even_if_the_swap_went_unseen(home, mounts, threaded, media):
    unseen, follow = threading.Lock(), lifecycle.Daemon._follow_mounts

    def follow_unless_held_up(daemon):
        with unseen:
            follow(daemon)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lifecycle.Daemon, "_follow_mounts", follow_unless_held_up)
        shoot(mounts.tmpfs(media / "A") / "DCIM", MAY)
        threaded.start().until(photos=6)
        with unseen:
            mounts.unmount(media / "A")
            shoot(mounts.tmpfs(media / "A") / "DCIM", JUNE, 7)
        threaded.until(photos=13)
    assert verdicts(threaded) == [("A", "safe")]


def test_a_card_that_is_pulled_out_is_never_called_safe(home, mounts, threaded, media, monkeypatch):
    def pulled_out_first(library, request):
        mounts.unmount(media / "A")
        return import_.run_import(library, request)

    threaded.start()
    with monkeypatch.context() as patch:
        patch.setattr(cards, "run_import", pulled_out_first)
        mounts.bind(card_with(home, "a", MAY), media / "A")
        threaded.until_it_says("cards", "removed before it had been read")
    assert verdicts(threaded) == [("A", "unsafe")]
    mounts.bind(home.root / "a", media / "A")
    wait_for(lambda: verdicts(threaded) == [("A", "safe")])
    threaded.until(photos=6)


def test_a_card_that_meets_a_full_library_is_imported_once_there_is_room(home, mounts, threaded, media, monkeypatch):
    monkeypatch.setattr(cards, "_LONGEST_RETRY_SECONDS", 0.1)
    mounts.tmpfs(home.library, "1m")
    shoot(home.card / "DCIM", MAY, size=400_000)
    threaded.start()
    mounts.bind(home.card, media / "A")
    threaded.until_it_says("cards", "not safe to format yet")
    mounts.remount(home.library, "size=16m")
    wait_for(lambda: verdicts(threaded) == [("A", "safe")])
    threaded.until(photos=6)


@pytest.mark.parametrize(
    ("folders", "kind", "expected"),
    [
        (["DCIM/100NIKON", "MISC", "NIKON"], "exfat", True),
        (["dcim/100msdcf", "System Volume Information", ".Trashes"], "ext4", True),
        (["PRIVATE/M4ROOT/CLIP"], "exfat", True),
        (["private/avchd/bdmv"], "vfat", True),
        (["CONTENTS/CLIPS001"], "fuseblk", True),
        (["DCIM/Camera", "Android", "Download"], "exfat", True),
        (["DCIM/100CANON", "Documents"], "ext4", False),
        (["DCIM/100CANON", ".photoevents"], "exfat", False),
        (["Backup/DCIM/100CANON"], "exfat", False),
        (["Private/Letters"], "vfat", False),
        (["DCIM/100CANON"], "nfs4", False),
        (["DCIM/100CANON"], "autofs", False),
    ],
)
def test_what_counts_as_a_card(home, mounts, folders, kind, expected):
    top = mounts.tmpfs(home.card)
    for folder in folders:
        (top / folder).mkdir(parents=True)
    mount = system.mount_table()[str(top)]._replace(kind=kind)
    assert (may_be_card(mount) and is_card(mount)) == expected


def test_a_large_disk_with_a_copy_of_a_card_among_other_things_is_no_card(home, mounts):
    top = mounts.tmpfs(home.card, "2000g")
    (top / "DCIM").mkdir()
    assert is_card(system.mount_table()[str(top)])
    (top / "Films").mkdir()
    assert not is_card(system.mount_table()[str(top)])


@pytest.mark.parametrize("delay_seconds", [0, 0.3, 1])
def test_a_card_that_a_desktop_mounts_in_an_inbox_is_filed_at_once(home, mounts, threaded, monkeypatch, delay_seconds):
    monkeypatch.setattr(lifecycle, "_CHECK_SECONDS", 1000)
    threaded.start().until()
    point = home.inbox / "CARD"
    for number, start in enumerate((MAY, JUNE), 1):
        point.mkdir()
        threading.Event().wait(delay_seconds)
        mounts.bind(card_with(home, start, start), point)
        threaded.until(photos=6 * number)
        eject(mounts, point)
        point.rmdir()


def test_a_verdict_stays_true_while_the_card_is_in(home, mounts, daemon):
    point = home.root / "media/card"
    staged = mounts.tmpfs(home.root / "camera")
    shoot(staged / "DCIM/100CANON", MAY, prefix="A")
    configure(f'cards = ["{point.parent}"]')
    daemon.start().until(cards=[])
    mounts.bind(staged, point)
    copy = home.library / "2024/2024-05-03/A_0001.JPG"

    def damage():
        put(copy, copy.read_bytes()[:200])
        home.cli("verify", expect=1)

    for lose in (lambda: home.cli("undo", "--arrival"), copy.unlink, damage):
        wait_for(lambda: verdicts(daemon) == [("card", "safe")])
        lose()
        wait_for(lambda: verdicts(daemon) == [("card", "unsafe")])
        assert f"{point}/DCIM/100CANON/A_0001.JPG" in {
            left["path"] for left in daemon.call("status")["cards"][0]["left"]
        }
        home.cli("import", point, "--again")
    shoot(point / "DCIM/100CANON", JUNE)
    daemon.until(photos=12)
    wait_for(lambda: verdicts(daemon) == [("card", "safe")])
    daemon.stop()
