"""The order and the batches in which photos come and go leave no trace in the events."""

import math
import os
import random
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest

from photoevents.demo import samples
from photoevents.detect.incremental import Analysis
from photoevents.detect.strength import cuts
from photoevents.service.events import scale
from photoevents.service.events.detector import detector_of, stored_profile
from photoevents.service.events.members import timeline_of
from photoevents_store.timeline import EARLIEST, LATEST
from tests.harness import Home, put, shoot
from tests.library.support import LISBON, MAY, PARIS, Follower, arrive, notice, outline, two_outings, without
from tests.media import builders


def a_life(chance, folder, owners, positions):
    """Each photo as its owner and its files' paths."""
    moment, photos = datetime(2023, 12, 20, 9), []
    for _ in range(14):
        moment += timedelta(hours=chance.choice([3, 9, 20, 30, 80, 400, 900]))
        present = {owner: chance.choice([LISBON, LISBON, PARIS]) for owner in owners if chance.random() < 0.7}
        for _ in range(chance.choice([1, 2, 4, 7, 12]) if present else 0):
            moment += timedelta(minutes=chance.choice([0, 1, 5, 40, 170]))
            owner = chance.choice(sorted(present))
            position = present[owner] if positions and chance.random() < 0.8 else None
            files = files_of_a_photo(chance, len(photos), moment, position)
            photos.append((owner, [put(folder / owner / name, content) for name, content in files.items()]))
    return photos


def files_of_a_photo(chance, number, moment, position):
    kind, stem = chance.choice(["plain"] * 5 + ["video", "chat", "pair"]), f"IMG_{number:04}"
    if kind == "video":
        return {f"{stem}.MP4": builders.mp4(moment - timedelta(hours=2), salt=number)}
    if kind == "chat":
        return {f"IMG-{moment:%Y%m%d}-WA{number:04}.jpg": samples.jpeg(None, salt=number)}
    offset = chance.choice([None, "+02:00"])
    files = {f"{stem}.JPG": samples.jpeg(moment, position=position, offset=offset, salt=number)}
    return files | ({f"{stem}.DNG": builders.dng(moment, salt=number)} if kind == "pair" else {})


def assert_as_one_pass(home):
    with home.opened() as library:
        points = library.store.timeline.points(EARLIEST, LATEST)
        detector, profile = detector_of(library.store, library.settings), stored_profile(library.store)
    if not points:
        return
    fresh = Analysis.of(timeline_of(points), detector, profile)
    for owner, levels in fresh.levels.items():
        assert [point.level for point in points if point.owner == owner][1:] == levels.tolist()
    gaps = fresh.gaps_before(detector)
    assert [(point.strength, point.reason) for point in points] == list(zip(*gaps, strict=True))
    assert [point.cut for point in points] == cuts(gaps.strength, detector.granularity).tolist()
    assert partition([point.event for point in points]) == partition(fresh.events(detector))


def partition(labels):
    parts = defaultdict(list)
    for index, label in enumerate(np.asarray(labels).tolist()):
        parts[label].append(index)
    return sorted(parts.values())


def delete(home, paths):
    for path in paths:
        for copy in home.library.rglob(path.name):
            copy.unlink()
    notice(home)


def shuffle_through(tmp_path, seed):
    chance, home, fresh = random.Random(seed), Home(tmp_path / "shuffled"), Home(tmp_path / "fresh")
    home.changed_settings = fresh.changed_settings = {"method": "similarity" if seed % 5 == 4 else "auto"}
    owners = ["ana", "ben", "me"][: 1 + seed % 3]
    photos = a_life(chance, tmp_path / "cards", owners, positions=seed % 2)
    waiting = [(owner, path) for owner, paths in photos for path in paths]
    chance.shuffle(waiting)
    follower = Follower(home)
    while waiting:
        owner, size = waiting[0][0], chance.choice([1, 2, 5, 25])
        batch = [entry for entry in waiting if entry[0] == owner][:size]
        waiting = [entry for entry in waiting if entry not in batch]
        arrive(home, [path for _, path in batch], owner)
        changed = [event for _, event in follower.catch_up()]
        assert len(changed) == len(set(changed))
        if chance.random() < 0.3:
            whole = [entry for entry in photos if not any((entry[0], path) in waiting for path in entry[1])]
            start = chance.randrange(len(whole) + 1)
            leaving = whole[start : start + chance.choice([1, 3, 6])]
            photos = [entry for entry in photos if entry not in leaving]
            delete(home, [path for _, paths in leaving for path in paths])
            follower.catch_up()
        assert_as_one_pass(home)
    home.call("rescale")
    follower.catch_up()
    for owner in reversed(owners):
        arrive(fresh, [path for whose, paths in photos if whose == owner for path in paths], owner)
    fresh.call("rescale")
    assert home.files() == fresh.files()
    assert in_order(home) == in_order(fresh)
    assert home.problems() == []


def in_order(home):
    return sorted(without({"id"}, home.events()), key=repr)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PHOTOEVENTS_EXAMPLES", 10))))
def test_any_insertions_and_removals_leave_what_one_pass_gives(tmp_path, monkeypatch, seed):
    monkeypatch.setitem(scale._GROWTH, scale.Reselect.IF_GROWN, math.inf)  # so that only windows are recomputed
    shuffle_through(tmp_path, seed)


@pytest.mark.parametrize("seed", range(3))
def test_arrivals_among_crowded_photos_leave_what_one_pass_gives(home, monkeypatch, seed):
    monkeypatch.setitem(scale._GROWTH, scale.Reselect.IF_GROWN, math.inf)
    chance, paths = random.Random(seed), []
    for hours in (0, 0.3, 2, 20, 23, 70):
        start = datetime(2024, 5, 3, 10) + timedelta(hours=hours)
        paths += shoot(home.inbox, start, 40, minutes=chance.choice([0, 0.05, 0.5]), position=LISBON)
    chance.shuffle(paths)
    for start, stop in pairwise([0, 150, *range(225, len(paths) + 1, 3)]):
        arrive(home, paths[start:stop])
        assert_as_one_pass(home)
    delete(home, sorted(paths)[35:83])
    assert_as_one_pass(home)


def test_the_larger_part_keeps_its_id_and_its_folder_is_renamed_not_refilled(home):
    shoot(home.card, "2024-05-03T10:00", 6, prefix="A")
    shoot(home.card, "2024-05-05T18:00", 70, minutes=1, prefix="B")
    home.take()
    follower = Follower(home)
    small, large = (event for _, event in follower.catch_up())
    inode = (home.library / "2024/2024-05-05").stat().st_ino

    bridge = shoot(home.inbox, "2024-05-03T11:00", 55, minutes=60, prefix="BRIDGE")
    arrive(home, bridge)
    assert follower.catch_up() == [("merged", large), ("deleted", small)]
    assert (home.library / "2024/2024-05-03 to 05-05").stat().st_ino == inode

    delete(home, bridge)
    assert follower.catch_up() == [("created", large + 1), ("split", large)]
    assert outline(home) == [(MAY, 6), ("2024/2024-05-05", 70)]
    assert (home.library / "2024/2024-05-05").stat().st_ino == inode


def test_the_larger_folder_is_renamed_even_when_the_smaller_has_its_new_name(home):
    shoot(home.card, "2024-05-03T08:00", 20)
    home.take()
    first, second = home.call("split", id=home.events()[0]["id"], at="2024-05-03T08:25")["events"]
    put(home.library / first["folder"] / "notes.txt", b"early")
    inode = (home.library / f"{MAY} (2)").stat().st_ino
    home.call("merge", events=[first["id"], second["id"]])
    assert home.sizes() == {MAY: 21}
    assert (home.library / MAY).stat().st_ino == inode
    assert [path.name for path in (home.library / "2024").iterdir()] == ["2024-05-03"]


def test_an_arrival_changes_only_its_own_event(home):
    _, june = two_outings(home, 30, 30)
    follower = Follower(home)
    follower.catch_up()
    arrive(home, shoot(home.inbox, "2024-06-08T11:02", 1))
    assert follower.catch_up() == [("updated", june["id"])]
