"""Work is counted in SQLite's own steps and in folders listed, so no clock is involved."""

import os
from collections import Counter

import pytest

from photoevents.service.events import scale
from photoevents_store import outline
from photoevents_store.connection import Connection
from tests.harness import Home, put, shoot
from tests.library.support import arrive, at, notice


@pytest.fixture
def work(monkeypatch):
    counts = Counter()
    connect, scandir = Connection.__init__, os.scandir

    def counted_connection(self, *arguments, **options):
        connect(self, *arguments, **options)
        self.sqlite.set_progress_handler(lambda: counts.update(["steps"]), 100)

    def counted_scandir(path):
        counts["listings"] += 1
        return scandir(path)

    monkeypatch.setattr(Connection, "__init__", counted_connection)
    monkeypatch.setattr(os, "scandir", counted_scandir)
    return counts


def costs(work, root, outings):
    """Of each operation, in a hand-made library of that many named outings."""
    home, measured = Home(root), {}
    for number in range(outings):
        shoot(home.library / f"Outing {number}", at("2024-05-03T10:00", weeks=-2 * number), 8, prefix=f"O{number}")

    def measure(name, operation, /, *arguments, **fields):
        work.clear()
        operation(*arguments, **fields)
        measured[name] = work.copy()

    measure("index", notice, home)
    oldest, *_, one, other = home.events()
    guest = home.photos(oldest)[0]["id"]
    measure("move", home.call, "move", photos=[guest], event=one["id"])  # which makes one event as long as the library
    measure("arrival", arrive, home, shoot(home.inbox, "2024-05-03T11:00", 1))
    measure("rename", home.call, "rename", id=other["id"], name="Zoo")
    measure("split", home.call, "split", id=other["id"], at="2024-05-03T10:20")
    measure("undo", home.call, "undo")
    measure("shift", home.call, "shift", photo=home.photos(other)[0]["id"], by="+1h")
    measure("merge", home.call, "merge", events=[one["id"], other["id"]])
    return measured


def test_indexing_is_linear_and_all_else_is_flat(work, tmp_path):
    small, large = costs(work, tmp_path / "small", 60), costs(work, tmp_path / "large", 240)
    assert large.pop("index")["steps"] < 4.2 * small["index"]["steps"]
    for name, cost in large.items():
        assert cost["steps"] <= 1.1 * small[name]["steps"] + 2, name
        assert cost["listings"] == small[name]["listings"], name


def test_only_an_import_that_adds_a_hundredth_to_a_large_library_reads_the_whole_timeline(home, monkeypatch):
    monkeypatch.setattr(scale, "_CHEAP_PHOTOS", 100)
    shoot(home.card, "2024-05-03T10:00", 200, minutes=1)
    home.take()
    for day, is_stale in ((10, True), (20, False)):
        home.take(*shoot(home.inbox, f"2024-05-{day}T12:00", 1))
        with home.opened() as library:
            assert scale.is_stale(library.store) == is_stale


def test_the_calendar_and_the_owner_of_a_large_event_go_by_a_fair_sample(home, monkeypatch):
    monkeypatch.setattr(outline, "_MOST_SAMPLED", 20)
    entry = "BEGIN:VEVENT\nUID:1\nSUMMARY:Regatta\nDTSTART:20240503T100000\nDTEND:20240503T130000\nEND:VEVENT"
    calendar = put(home.root / "mine.ics", f"BEGIN:VCALENDAR\nVERSION:2.0\n{entry}\nEND:VCALENDAR\n".encode())
    home.changed_settings = {"event_folder": "{owner}/{dates} {name}", "calendars": [str(calendar)]}
    for owner, start, count, folder in (("Bo", "10:00:00", 80, "Bo"), ("Cy", "10:00:30", 100, "Cy")):
        shoot(home.card / owner, f"2024-05-03T{start}", count, minutes=2, prefix=owner)
        home.take(home.card / owner, owner=owner)
        assert list(home.sizes()) == [f"{folder}/2024-05-03 Regatta"]
    with home.opened() as library:
        sample = library.store.outline.sample(home.events()[0]["id"])
    assert len(sample) <= 22 and sample[-1].taken - sample[0].taken == 99 * 120 + 30
