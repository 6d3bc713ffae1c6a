"""What the daemon's writer does, in this process, and ways to compare libraries."""

import os
from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial

from photoevents.demo import samples
from photoevents.service.intake.candidates import Rules, families
from photoevents.service.intake.sources import Source
from photoevents.service.intake.summary import Summary
from photoevents.service.operations.file_rounds import file_families
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.recovery import perform
from tests.harness import put, shoot

LISBON, PARIS, TOKYO, CHICAGO = (38.72, -9.14), (48.86, 2.35), (35.68, 139.69), (41.88, -87.63)
MAY, JUNE, JULY = "2024/2024-05-03", "2024/2024-06-08", "2024/2024-07-13"


def arrive(home, paths, owner="me"):
    """File these as a watched inbox would: in one batch, with no reselection asked for."""
    rules, by_folder = Rules(), defaultdict(list)
    for path in paths:
        by_folder[str(path.parent)].append(path.name)

    def work(library):
        groups = (families(library.store, Source(f, owner, "copy"), f, names, rules) for f, names in by_folder.items())
        file_families(library, (family for group in groups for family in group), rules, Summary())

    with home.opened() as library:
        perform(library, partial(work, library))


def notice(home, *folders):
    """Look at the library as a daemon does when it starts, and at folders that it was told of."""
    with home.opened() as library:
        perform(library, partial(take_in_hand_edits, library, folders, everywhere=True))


def two_outings(home, first=8, second=6):
    """Import the events of MAY and JUNE, and return them."""
    shoot(home.card, "2024-05-03T10:00", first, prefix="A")
    shoot(home.card, "2024-06-08T10:00", second, prefix="B")
    home.take()
    return home.events()


def photo(path, taken, **details):
    return put(path, samples.jpeg(at(taken), salt=path.name, **details))


def at(text, **later):
    return text and datetime.fromisoformat(str(text)) + timedelta(**later)


def move(home, source, target):
    """As a file manager does. Paths are relative to the library."""
    (home.library / target).parent.mkdir(parents=True, exist_ok=True)
    (home.library / source).rename(home.library / target)


def edit(path, content=None):
    """New bytes with a new modification time, in the same file."""
    before, old = path.stat().st_mtime_ns, path.read_bytes()
    path.write_bytes(content or old[:2] + b"\xff\xfe\x00\x08edited" + old[2:])
    os.utime(path, ns=(before, before + 5 * 10**9))


def outline(home):
    return [(event["folder"], event["count"]) for event in home.events()]


def without(keys, records):
    return [{key: value for key, value in record.items() if key not in keys} for record in records]


def all_photos(home):
    """By the name of the lead file."""
    return {os.path.basename(p["path"]): p for event in home.events() for p in home.photos(event)}


class Follower:
    """A client that knows the events only from the change feed."""

    def __init__(self, home):
        self.home, self.seq, self.known = home, 0, {}

    def catch_up(self):
        """Returns the (kind, event id) of the new changes."""
        changes = self.home.call("changes", since=self.seq, limit=10_000)["changes"]
        self.seq = changes[-1]["seq"] if changes else self.seq
        changes = [(change["kind"], change["event"]) for change in changes if change["event"]]
        for kind, event in changes:
            assert (kind == "created") == (event["id"] not in self.known), (kind, event)
            if kind == "deleted":
                del self.known[event["id"]]
            else:
                self.known[event["id"]] = event
        assert self.known == {event["id"]: event for event in self.home.events()}
        return [(kind, event["id"]) for kind, event in changes]
