"""Arrivals, corrections, hand edits, settling and rebuilds in any mix, against a simple model.

Every call opens the library afresh, so each step is also a restart.
"""

import os
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path, PurePosixPath
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from photoevents.demo import samples
from photoevents.errors import BadInput
from tests.harness import Home, put, shoot
from tests.library.support import Follower, arrive, at, edit, move, notice, without
from tests.media import builders

PICK = st.integers(0, 999)
DAYS = st.sampled_from([0, 1, 2, 4, 30, 31, 70])
NAMES = st.sampled_from(["Lake", "Zoo", "../x\x1b", ""])
TEMPLATES = st.sampled_from(["{year}/{dates} {name}", "{year}/{dates} {name}", "{year}/{month}/{day} {name}"])


def one_of(items, pick):
    return items[pick % len(items)]


class Household(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Home(Path(tempfile.mkdtemp()))
        self.follower = Follower(self.home)
        self.expected = set()  # the content of every file that the library must hold, once
        self.pairs = []  # the content of a photo and of its sidecar
        self.imported = []  # by undoable action: the content that it brought
        self.trash = {}
        self.serial = 0

    def teardown(self):
        shutil.rmtree(self.home.root)

    def paths(self):
        return {content: path for path, content in self.home.files().items() if not path.startswith("Undone/")}

    def photos(self):
        return [photo for event in self.home.events() for photo in self.home.photos(event)]

    def relative(self, photo):
        return PurePosixPath(os.path.relpath(photo["path"], self.home.library))

    def held_paths(self):
        """The photos of events that the user has placed or that have settled."""
        held = [event for event in self.home.events() if event["settled"]]
        return {photo["id"]: photo["path"] for event in held for photo in self.home.photos(event) if photo["pinned"]}

    def assert_still(self, held):
        now = {photo["id"]: photo["path"] for photo in self.photos()}
        assert {photo: now[photo] for photo in held} == held

    @initialize(template=TEMPLATES, hand_made=st.booleans())
    def start(self, template, hand_made):
        self.home.changed_settings = {"event_folder": template, "min_photos": 3}
        for folder, day in (("2024", 1), ("2024", 31), ("Fair", 4), ("Fair/JPG", 4)) if hand_made else ():
            old = shoot(self.home.library / folder, at("2024-05-03T15:00", days=day, minutes=len(folder)), 3)
            self.expected.update(path.read_bytes() for path in old)
        for day, count in ((0, 6), (2, 4), (30, 2)):
            self.import_a_card(day, 10, count, "me")

    @rule(day=DAYS, hour=st.sampled_from([1, 10, 19]), count=st.integers(1, 5), owner=st.sampled_from(["me", "ana"]))
    def photos_arrive(self, day, hour, count, owner):
        held = self.held_paths()
        self.import_a_card(day, hour, count, owner)
        self.assert_still(held)

    def import_a_card(self, day, hour, count, owner):
        self.serial += 1
        folder, files = self.home.card / str(self.serial), {}
        for number in range(count):  # every card counts from 0, so names clash
            taken = at("2024-05-03", days=day, hours=hour, minutes=20 * number + self.serial)
            files[f"IMG_{number:04}.JPG"] = samples.jpeg(taken, camera=owner, salt=self.serial)
        files["IMG_0000.xmp"] = builders.xmp(tags=[f"card {self.serial}"])
        self.pairs.append([files["IMG_0000.JPG"], files["IMG_0000.xmp"]])
        for name, content in files.items():
            put(folder / name, content)
        self.home.take(folder, owner=owner)
        self.expected.update(files.values())
        self.imported.append(set(files.values()))

    @rule()
    def the_inbox_is_scanned_again(self):
        before = self.home.files()
        arrive(self.home, sorted(self.home.card.rglob("*.JPG")))
        assert self.home.files() == before

    def correct(self, undo, route, **fields):
        files, events = self.home.files(), self.home.events()
        try:
            self.home.call(route, **fields)
        except BadInput:
            assert self.home.files() == files
            return
        self.imported.append(set())
        if undo:
            self.the_promises_hold()
            self.undo()
            assert self.home.files() == files
            assert self.home.events() == events

    @rule(pick=PICK, name=NAMES, undo=st.booleans())
    def rename(self, pick, name, undo):
        if events := self.home.events():
            self.correct(undo, "rename", id=one_of(events, pick)["id"], name=name)

    @rule(pick=PICK, undo=st.booleans())
    def split(self, pick, undo):
        if photos := self.photos():
            self.correct(undo, "split", id=one_of(photos, pick)["event"], photo=one_of(photos, pick)["id"])

    @rule(one=PICK, other=PICK, undo=st.booleans())
    def merge(self, one, other, undo):
        if events := self.home.events():
            self.correct(undo, "merge", events=[one_of(events, pick)["id"] for pick in (one, other)])

    @rule(pick=PICK, into=PICK, undo=st.booleans())
    def move(self, pick, into, undo):
        if photos := self.photos():
            self.correct(undo, "move", photos=[one_of(photos, pick)["id"]], event=one_of(photos, into)["event"])

    @rule(pick=PICK, by=st.sampled_from(["+1h", "-2d", "+30d"]), undo=st.booleans())
    def shift(self, pick, by, undo):
        if photos := self.photos():
            self.home.call("rescale")
            self.correct(undo, "shift", photo=one_of(photos, pick)["id"], by=by)

    @rule(granularity=st.sampled_from([-2, 2]), undo=st.booleans())
    def regroup(self, granularity, undo):
        self.correct(undo, "regroup", granularity=granularity, to="2024-05")

    @rule(undo=st.booleans())
    def refile(self, undo):
        self.home.call("rescale")
        pinned = {photo["id"]: photo["event"] for photo in self.photos() if photo["pinned"]}
        self.correct(undo, "refile")
        assert pinned == {photo["id"]: photo["event"] for photo in self.photos() if photo["pinned"]}

    @rule()
    def undo(self):
        with suppress(BadInput):
            self.home.call("undo")
            gone = self.imported.pop()
            self.expected -= gone

    @rule()
    def rescale(self):
        held = self.held_paths()
        self.home.call("rescale")
        self.assert_still(held)

    @rule()
    def events_settle_and_detection_changes(self):
        before = self.home.files()
        self.home.days_later += 8
        self.home.changed_settings["granularity"] = 1.5 - self.home.changed_settings.get("granularity", 0)
        self.home.call("rescale")
        assert self.home.files() == before

    @rule(pick=PICK, whole_year=st.booleans())
    def a_folder_is_renamed(self, pick, whole_year):
        if events := [event for event in self.home.events() if not event["snapshots"]]:
            self.serial += 1
            old = PurePosixPath(one_of(events, pick)["folder"])
            old = PurePosixPath(old.parts[0]) if whole_year else old
            move(self.home, old, old.with_name(f"Trip {self.serial}"))
            arranged = self.home.files()
            notice(self.home)
            assert self.home.files() == arranged

    @rule(
        pick=PICK, other=PICK, where=st.sampled_from(["{}", "{}/best", "Portfolio", "Walk", "2024/2024-05 Snapshots"])
    )
    def a_photo_is_moved(self, pick, other, where):
        if photos := self.photos():
            path = self.relative(one_of(photos, pick))
            target = PurePosixPath(where.format(self.relative(one_of(photos, other)).parent), path.name)
            if not (self.home.library / target).exists():
                content = (self.home.library / path).read_bytes()
                move(self.home, path, target)
                notice(self.home)
                assert self.paths()[content] == str(target)

    @rule(picks=st.lists(PICK, min_size=2, max_size=5), then=st.sampled_from(["refile", "undo", "arrive", "rename"]))
    def much_is_tidied_before_anything_notices(self, picks, then):
        placed, before = {}, self.paths()
        for pick, other in pairwise(picks):
            if stills := sorted(path for path in self.home.library.rglob("*.JPG") if "Undone" not in path.parts):
                self.serial += 1
                path, beside = one_of(stills, pick), one_of(stills, other)
                if pick % 3 == 0:
                    path.parent.rename(path.parent.with_name(f"Trip {self.serial}"))
                elif not beside.with_name(path.name).exists():
                    placed[path.read_bytes()] = beside.read_bytes()
                    path.rename(beside.with_name(path.name))
        # A photo that was moved away and back again shows no decision.
        arranged = {still: path for still, path in self.paths().items() if path != before[still]}
        if then == "arrive":
            self.import_a_card(picks[0] % 5, 10, 2, "me")
        elif then == "rename":
            self.rename(picks[0], "Zoo", undo=False)
        elif then == "undo":
            self.undo()
        else:
            self.correct(False, "refile")
        notice(self.home)
        if then in ("arrive", "refile"):
            now = self.paths()
            assert all(now[still] == path for still, path in arranged.items() if still in placed and "Trip" in path)

    @rule(pick=PICK)
    def a_photo_is_deleted(self, pick):
        if photos := self.photos():
            photo = one_of(photos, pick)
            self.trash = {path: path.read_bytes() for path in map(Path, [photo["path"], *photo["companions"]])}
            for path, content in self.trash.items():
                path.unlink()
                for holder in (self.expected, *self.imported):
                    holder.discard(content)
            notice(self.home)

    @rule()
    def the_trash_is_restored(self):
        if not any(path.exists() for path in self.trash):
            self.expected.update(put(path, content).read_bytes() for path, content in self.trash.items())
            notice(self.home)
        self.trash = {}

    @rule(pick=PICK)
    def a_photo_is_edited(self, pick):
        if photos := self.photos():
            path = Path(one_of(photos, pick)["path"])
            old = path.read_bytes()
            edit(path)
            for holder in (self.expected, *self.imported):
                if old in holder:
                    holder ^= {old, path.read_bytes()}
            self.pairs = [[path.read_bytes() if content == old else content for content in pair] for pair in self.pairs]
            notice(self.home, str(path.parent.relative_to(self.home.library)))
            assert len(self.photos()) == len(photos)

    @rule(pick=PICK)
    def a_note_is_written(self, pick):
        if photos := self.photos():
            self.serial += 1
            note = put(Path(one_of(photos, pick)["path"]).with_name(f"{self.serial}.txt"), b"note %d" % self.serial)
            self.expected.add(note.read_bytes())

    @rule(pick=PICK, name=NAMES, day=DAYS)
    def another_computer_takes_a_turn(self, pick, name, day):
        with mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.home.root / "other computer")):
            self.rename(pick, name, undo=False)
            self.import_a_card(day, 19, 2, "ana")
            shown = without({"settled"}, self.home.events()), self.home.files()
        self.imported = []
        assert (without({"settled"}, self.home.events()), self.home.files()) == shown

    @rule()
    def the_database_is_lost(self):
        def decisions():
            named = without({"settled", "start", "end", "count"}, [e for e in self.home.events() if e["named"]])
            photos = {p["checksum"]: (p["taken"], p["owner"], p["companions"]) for p in self.photos()}
            pins = {p["checksum"]: p["event"] for p in self.photos() if p["checksum"] in pinned}
            return sorted(named, key=repr), photos, pins

        pinned = {photo["checksum"] for photo in self.photos() if photo["pinned"]}
        files, before = self.home.files(), decisions()
        self.home.lose_database()
        notice(self.home)
        self.follower, self.imported = Follower(self.home), []
        assert self.home.files() == files
        assert decisions() == before

    @invariant()
    def the_promises_hold(self):
        files = {path: content for path, content in self.home.files().items() if not path.startswith("Undone/")}
        assert Counter(files.values()) == Counter(self.expected)
        folders = {content: os.path.dirname(path) for path, content in files.items()}
        assert all(folders.get(still) == folders.get(sidecar) for still, sidecar in self.pairs)
        report = self.home.call("verify")
        assert (report["problems"], report["notes"]) == ([], [])
        self.follower.catch_up()
        own = [event["folder"] for event in self.home.events() if event["named"] and event["settled"]]
        assert all((self.home.library / folder).is_dir() for folder in own)


def test_the_promises_hold_through_any_mix_of_arrivals_corrections_and_hand_edits():
    """Set PHOTOEVENTS_EXAMPLES for a longer search, which is another one each time."""
    run_state_machine_as_test(
        Household,
        settings=settings(
            max_examples=int(os.environ.get("PHOTOEVENTS_EXAMPLES", 12)),
            stateful_step_count=15,
            derandomize="PHOTOEVENTS_EXAMPLES" not in os.environ,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
