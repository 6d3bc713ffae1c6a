"""Made-up photo libraries with known events. Day 0 is a Monday, and hours may pass 24."""

import csv
from datetime import datetime

import numpy as np

from photoevents.detect.timeline import Timeline
from photoevents.times import DAY, HOUR, to_seconds
from tests.shared_data import shared

NOWHERE = (np.nan, np.nan)
BERLIN, HAMBURG, MUNICH, LISBON = (52.52, 13.40), (53.55, 9.99), (48.14, 11.58), (38.72, -9.14)
MONDAY = to_seconds(datetime(2026, 1, 5))


class Life:
    """Collects photos, each with the name of its event, or "" for a snapshot."""

    def __init__(self, seed=0, *, positions=True):
        self.random = np.random.default_rng(seed)
        self.positions = positions
        self.rows = []

    def shoot(self, name, day, hours, count, place=BERLIN, owner=0):
        """Take photos at random between two hours of a day, the first and the last on the hour."""
        times = np.append(hours, self.random.uniform(*hours, max(count - 2, 0)))[:count]
        for hour in times:
            lat, lon = (place if self.positions else NOWHERE) + self.random.normal(0, 0.002, 2)
            self.rows.append((round(MONDAY + day * DAY + hour * HOUR), lat, lon, owner, name))
        return self

    def trip(self, name, days, place=LISBON, *, daily=25, owner=0):
        for day in days:
            hours = (self.random.uniform(8, 11), self.random.uniform(18, 23))
            self.shoot(name, day, hours, daily, place, owner)
        return self

    def weekdays(self, days, place=BERLIN, *, owner=0):
        """A photo or three at noon, and on some days as many again in the afternoon."""
        for day in days:
            for hour in (12, 16)[: self.random.integers(1, 3)] if day % 7 < 5 else ():
                start = hour + self.random.uniform(-0.5, 0.5)
                self.shoot("", day, (start, start + 0.05), self.random.integers(1, 4), place, owner)
        return self

    def _columns(self):
        return [np.array(column) for column in zip(*sorted(self.rows, key=lambda row: row[0]), strict=True)]

    @property
    def timeline(self):
        seconds, lat, lon, owner, _ = self._columns()
        return Timeline(seconds.astype(float), lat, lon, owner)

    @property
    def names(self):
        return self._columns()[-1]

    def folders(self, method):
        """Each found event of five photos or more, as the sorted names in it: "party", or "+party"."""
        labels, names = method.detect(self.timeline), self.names
        events = np.flatnonzero(np.bincount(labels) >= 5)
        return ["+".join(sorted(set(names[labels == event]))) or "snapshots" for event in events]

    def is_whole(self, method, name):
        return len(set(method.detect(self.timeline)[self.names == name])) == 1


def erratic(seed, count=500):
    """One owner's track with ties, bursts, busy weeks, silences, journeys and missing positions."""
    random = np.random.default_rng(seed)
    typical = random.choice([0, 20, 1500, 3 * HOUR, 15 * HOUR, 6 * DAY], count, p=[0.05, 0.25, 0.45, 0.12, 0.11, 0.02])
    seconds = MONDAY + np.cumsum(random.exponential(typical)).round()
    places = np.array([BERLIN, BERLIN, BERLIN, (52.0, 13.0), HAMBURG, LISBON])
    stay = np.cumsum(random.random(count) < 0.03)
    positions = places[random.integers(len(places), size=count)[stay]]
    positions[random.random(count) < random.choice([0, 0.5, 0.95, 1])] = np.nan
    return Timeline(seconds, *positions.T.copy())


def published(*parts):
    """A labelled timeline from the shared data, and its labels."""
    with shared("timelines", *parts).open(newline="", encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["taken"])
    seconds = np.array([to_seconds(datetime.fromisoformat(row["taken"])) for row in rows], dtype=float)
    lat, lon = (np.array([float(row[key] or "nan") for row in rows]) for key in ("lat", "lon"))
    owner, labels = (
        np.unique([row.get(key, "") for row in rows], return_inverse=True)[1] for key in ("owner", "event")
    )
    return Timeline(seconds, lat, lon, owner), labels
