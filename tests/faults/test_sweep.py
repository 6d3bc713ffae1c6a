"""Fail the first call, then the second, and so on until a run meets no fault. After each, check every promise.

A full sweep takes minutes, so by default only the first calls from each place in the code fail.
With PHOTOEVENTS_SWEEP=full, every call does, in every way.
"""

import os
import shutil
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import cache
from itertools import count

import pytest

from photoevents.api.routes import ROUTES, parse
from photoevents.demo import samples
from photoevents.errors import PhotoEventsError
from photoevents.filing.marker import RECORD
from photoevents.service import operations
from photoevents.service.catalog import record_lines
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.record_load import load_record
from photoevents_store.store import IN_MEMORY, Store
from tests.faults import disks
from tests.faults.durability import Durability
from tests.faults.feed import replay
from tests.faults.injecting import Crash, Fault, call_site, intercepting
from tests.harness import put

FULL = os.environ.get("PHOTOEVENTS_SWEEP") == "full"
START = datetime(2024, 5, 3, 10)
SIDECAR = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- %d --></x:xmpmeta>'

pytestmark = pytest.mark.timeout(0 if FULL else 300)


def photo(folder, minutes, name=None, *, sidecar=False):
    path = put(folder / f"{name or f'IMG_{minutes}'}.JPG", samples.jpeg(START + timedelta(minutes=minutes)))
    for each in [path, put(path.with_suffix(".xmp"), SIDECAR % minutes)] if sidecar else [path]:
        os.utime(each, ns=(10**18, 10**18 + minutes))


def first_import(home):
    photo(home.card, 0, sidecar=True)
    photo(home.card, 5)
    return "import", {"sources": [str(home.card)], "mode": "move"}


def moving_import(home):
    """It merges two events, splits one and renames another's folder, with clashes, companions and a duplicate."""
    for minutes in (0, 5, 2880, 2885, 3185, 6590, 6595):
        photo(home.card, minutes)
    photo(home.card, 720, sidecar=True)
    photo(home.card, 3180, sidecar=True)
    photo(home.card / "other camera", 725, "IMG_5")
    home.take(mode="move")
    for event in home.events():
        put(home.library / event["folder"] / "notes.txt", event["start"].encode())
    photo(home.card / "third camera", 360, "IMG_0", sidecar=True)
    for minutes in (2890, 6605, 6590):
        photo(home.card, minutes)
    return "import", {"sources": [str(home.card)], "mode": "move"}


def after_the_import(home):
    route, fields = moving_import(home)
    home.call(route, **fields)
    return [event["id"] for event in home.events()]


def correction(home):
    return "merge", {"events": after_the_import(home)[1:3]}


def change_of_case(home):
    """The folder is parked on its way."""
    event = after_the_import(home)[0]
    home.call("rename", id=event, name="lake")
    return "rename", {"id": event, "name": "Lake"}


def undone_import(home):
    """One copy's source is gone, so that copy goes to Undone."""
    moving_import(home)
    home.take()
    (home.card / "IMG_2890.JPG").unlink()
    return "undo", {}


def refile(home):
    after_the_import(home)
    home.days_later = 30
    home.problems()  # the events settle
    home.changed_settings["event_folder"] = "{year}/{month}/{dates} {name}"
    return "refile", {}


def older_database(home):
    """It takes in what has been recorded since, and then the correction is made."""
    first, second, *_ = after_the_import(home)
    shutil.copytree(home.root / "data", home.root / "older", symlinks=True)
    home.call("rename", id=first, name="Lake")
    shutil.rmtree(home.root / "data")
    (home.root / "older").rename(home.root / "data")
    return "rename", {"id": second, "name": "Zoo"}


def lost_record(home):
    """As in the first write after an upgrade, the whole record is written."""
    route, fields = correction(home)
    (home.library / RECORD).unlink()
    return route, fields


def files_in(root):
    """The visible files, each as its bytes and its modification time."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] != "."]
        for path in (os.path.join(folder, name) for name in names if name[0] != "."):
            with open(path, "rb") as file:
                found[os.path.relpath(path, root)] = file.read(), os.stat(path).st_mtime_ns
    return found


def run(library, route, **fields):
    return operations.run(library, route, parse(ROUTES[route], fields))


@cache
def scratch_store():
    return Store(IN_MEMORY)


def rows_in_record(library):
    """What a database would hold that was made from the record alone."""
    with scratch_store().dry_run():
        _, is_whole = load_record(Catalog(scratch_store()), library.disk, start=0)
        assert is_whole
        return list(scratch_store().record.all())


class Sweep:
    def __init__(self, home, scenario):
        home.changed_settings |= {"min_photos": 2, "granularity": 1.5}
        self.home, self.saved = home, home.root.with_name("saved")
        self.route, self.fields = scenario(home)
        shutil.copytree(home.root, self.saved, symlinks=True)
        self.everything = {*files_in(home.library).values(), *files_in(home.card).values()}
        with home.opened() as library:
            self.before = self.feed(library)
            operations.run(library, "prepare", None)
            self.prepared = self.feed(library)
            run(library, self.route, **self.fields)
            self.after = self.feed(library)
        self.expected = self.folders()

    def feed(self, library):
        return library.store.feed.since(0, 1000)

    def folders(self):
        """With empty folders and hidden files, so that nothing may be left behind."""
        root, card = self.home.library, self.home.card
        found = {(str(path.relative_to(root)), None) for path in root.rglob("*")} | files_in(root).items()
        return {each for each in found if each[0] != RECORD} | {("card", *each) for each in files_in(card).items()}

    def trial(self, fault):
        home, durability = self.home, Durability(self.home)
        shutil.rmtree(home.root)
        shutil.copytree(self.saved, home.root, symlinks=True)
        with ExitStack() as stack:
            library = result = None
            try:
                with intercepting(home.root, lambda call, proceed: fault(call, lambda: durability(call, proceed))):
                    library = stack.enter_context(home.opened())
                    result = run(library, self.route, **self.fields)
            except PhotoEventsError, Crash:
                pass
            self.check_nothing_is_lost(result)
            with intercepting(home.root, durability):
                if fault.kind != "once" or library is None:  # after a passing fault, the same daemon goes on
                    stack.close()
                    library = stack.enter_context(home.opened())
                self.finish(library, result)
            self.check_the_end(library, fault)

    def check_nothing_is_lost(self, result):
        filed, sources = set(files_in(self.home.library).values()), set(files_in(self.home.card).values())
        assert filed <= self.everything, "a file is partial, or has another time"
        assert filed | sources == self.everything, "a photo is lost"
        if result and result.get("safe"):
            assert sources <= filed, "the card was wrongly called safe"

    def finish(self, library, result):
        """Start again. A correction has happened wholly or not at all, and is repeated only if not."""
        operations.run(library, "prepare", None)
        if self.route == "import":
            assert run(library, self.route, **self.fields)["safe"]
        elif self.feed(library) != self.after:
            assert result is None
            assert self.feed(library) == self.prepared
            run(library, self.route, **self.fields)

    def check_the_end(self, library, fault):
        folders = self.folders()
        if self.route == "undo" and fault.kind != "crash":  # a copy whose source can't be read is kept in Undone
            folders = {path for path in folders if not path[0].startswith("Undone") or path in self.expected}
        assert folders == self.expected
        assert run(library, "verify")["problems"] == []
        feed = self.feed(library)
        assert feed[: len(self.before)] == self.before
        if self.route != "import" or (fault.kind == "crash" and self.before):  # else its files may come in two batches
            assert feed == self.after
        assert replay(feed) == self.home.events()
        assert rows_in_record(library) == list(library.store.record.all())


def counted(*, only_changes):
    sites = Counter()

    def counts(call):
        if FULL:
            return True
        site = call.name, call_site(8 if call.changes else 1)
        sites[site] += 1
        return sites[site] <= 2 if call.changes else sites[site] == 1 and not only_changes

    return counts


def sweep(home, scenario, kind, *, after, only_changes=True):
    sweep = Sweep(home, scenario)
    for number in count(1):
        fault = Fault(number, kind, after=after, counts=counted(only_changes=only_changes))
        try:
            sweep.trial(fault)
        except BaseException as error:
            error.add_note(f"Call {number} had failed: {fault.struck}")
            raise
        if fault.struck is None:
            break
    assert number > 5
    print(f"{number - 1} faults")


WAYS = [(kind, after) for kind in ("once", "lasting", "crash") for after in (False, True)]


def test_the_swept_import_splits_merges_renames_and_meets_clashes(quick_home):
    sweep = Sweep(quick_home, moving_import)
    assert {"split", "merged", "updated"} <= {change["kind"] for change in sweep.after[len(sweep.before) :]}
    folders = quick_home.folders()
    assert list(folders) == ["2024/2024-05-03", "2024/2024-05-05", "2024/2024-05-05 (2)", "2024/2024-05-07 to 05-08"]
    assert Counter(name[:5] for name in folders["2024/2024-05-03"]) == {"IMG_0": 3, "IMG_5": 2, "IMG_7": 2, "notes": 2}
    assert files_in(quick_home.card) == {}


@pytest.mark.parametrize(("kind", "after"), WAYS)
def test_a_moving_import(quick_home, kind, after):
    sweep(quick_home, moving_import, kind, after=after, only_changes=(kind, after) != ("once", False))


@pytest.mark.parametrize(
    "scenario", [first_import, correction, change_of_case, undone_import, refile, older_database, lost_record]
)
@pytest.mark.parametrize(("kind", "after"), WAYS)
def test_other_operations(quick_home, scenario, kind, after):
    sweep(quick_home, scenario, kind, after=after)


@pytest.mark.parametrize("disk", [disks.without_exclusive_rename, disks.without_links, disks.with_a_mount_per_folder])
@pytest.mark.parametrize(("kind", "after"), WAYS if FULL else [("crash", True)])
def test_a_moving_import_where_renames_take_several_calls(quick_home, monkeypatch, disk, kind, after):
    disk(monkeypatch)
    sweep(quick_home, moving_import, kind, after=after)


@pytest.mark.parametrize(("kind", "after"), WAYS)
def test_a_correction_after_which_the_record_is_shortened(quick_home, monkeypatch, kind, after):
    monkeypatch.setattr(record_lines, "_SPARE_BYTES", -(10**9))
    sweep(quick_home, correction, kind, after=after)
