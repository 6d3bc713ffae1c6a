"""A library's events have parts and reasons, and follow the taste that the user's corrections show."""

import json
from datetime import datetime, timedelta

import pytest

from tests.harness import shoot
from tests.library.support import LISBON, PARIS, Follower, arrive, at

PORTO = (41.15, -8.61)
DAYS = 4


def trip(folder, number, **details):
    """Four days of seven hours each. Trips are two months apart."""
    start = datetime(2023, 1, 10, 10) + timedelta(days=60 * number)
    days = [start + timedelta(days=day) for day in range(DAYS)]
    return [path for day in days for path in shoot(folder, day, 8, minutes=60, **details)]


def split_into_days(home, event):
    for part in reversed(event["parts"][1:]):
        (current,) = [found for found in home.events() if found["start"] == event["start"]]
        home.call("split", id=current["id"], at=part["start"])


def learned(home):
    return home.call("status")["learned"]


@pytest.fixture
def taught(home):
    """A library of five settled trips, the last four of which were split into days."""
    for number in range(5):
        trip(home.card, number)
    home.take()
    home.days_later = 30
    for event in home.events()[1:]:
        split_into_days(home, event)
    return home


def sizes_of_new_trip(home, number):
    before = len(home.events())
    arrive(home, trip(home.inbox, number))
    return [event["count"] for event in home.events()[before:]]


def test_a_trip_has_parts_with_their_dates_and_places_and_every_boundary_a_reason(home):
    for week in range(5):
        shoot(home.card, at("2024-04-01T12:00", weeks=week), 1, position=PARIS)
    shoot(home.card, "2024-05-03T10:00", 8, minutes=60, position=LISBON)
    shoot(home.card, "2024-05-04T11:00", 7, minutes=60, position=LISBON)
    shoot(home.card, "2024-05-05T12:00", 6, minutes=60, position=PORTO)
    shoot(home.card, "2024-05-06T19:00", 6, position=PARIS)
    home.take()
    *snapshots, journey, dinner = home.events()
    assert [event["reason"] for event in snapshots[:2]] == ["the first photo", "7 days without a photo"]
    assert (journey["reason"], dinner["reason"], dinner["parts"]) == ("left home", "came home", [])
    assert [tuple(part.values()) for part in journey["parts"]] == [
        ("2024-05-03T10:00:00", "2024-05-03T17:00:00", 8, 0, "Lisbon", "left home"),
        ("2024-05-04T11:00:00", "2024-05-04T17:00:00", 7, 8, "Lisbon", "a new day"),
        ("2024-05-05T12:00:00", "2024-05-05T17:00:00", 6, 15, "Porto", "moved to another place"),
    ]


def test_a_reason_follows_the_photos_before_it_and_the_users_hand(home):
    shoot(home.card, "2024-05-03T10:00", 40)
    shoot(home.card, "2024-06-08T10:00", 40)
    home.take()
    follower = Follower(home)
    assert home.events()[1]["reason"] == "36 days without a photo"
    arrive(home, shoot(home.inbox, "2024-05-29T10:00", 1))
    follower.catch_up()
    june = home.events()[2]
    assert june["reason"] == "10 days without a photo"
    assert home.call("split", id=june["id"], at="2024-06-08T11:00")["events"][1]["reason"] == "you split it here"


def test_events_parts_the_slider_and_the_tree_are_cuts_of_one_tree(home):
    for number in range(2):
        trip(home.card, number)
    home.take()
    events, scales = home.events(), home.call("tree")["scales"]

    def starts(groups):
        return [group["start"] for group in groups]

    (selected,) = [scale for scale in scales if scale["selected"]]
    assert starts(selected["events"]) == starts(events) == starts(home.call("preview", granularity=0)["events"])
    parts = [part for event in events for part in event["parts"]]
    assert len(parts) == 2 * DAYS
    assert starts(home.call("preview", granularity=2)["events"]) == starts(parts) == starts(scales[-1]["events"])


def test_four_trips_split_into_days_give_the_fifth_by_days_and_nothing_settled_moves(taught):
    assert learned(taught) == "each day is an event"
    files, events = taught.files(), taught.events()
    assert sizes_of_new_trip(taught, 5) == [8] * DAYS
    assert taught.events()[-1]["reason"] == "a new day, as you prefer"
    assert taught.events()[0] == events[0]
    assert files.items() <= taught.files().items()
    assert taught.problems() == []


def test_learning_does_not_change_the_events_between_two_corrections(home):
    for number in range(5):
        trip(home.card, number)
    home.take()
    *others, last = home.events()
    for event in others:
        split_into_days(home, event)
    assert learned(home)
    assert (home.events()[-1], home.problems()) == (last, [])
    home.call("rescale")
    assert len(home.events()) == 5 * DAYS


def test_one_split_trip_is_no_taste(home):
    trip(home.card, 0)
    home.take()
    split_into_days(home, home.events()[0])
    assert learned(home) is None
    assert sizes_of_new_trip(home, 1) == [8 * DAYS]


def test_forgetting_ends_it_until_learn_is_asked_for(taught):
    taught.cli("learn", "--forget")
    split_into_days(taught, taught.events()[0])
    assert learned(taught) is None
    assert sizes_of_new_trip(taught, 5) == [8 * DAYS]
    assert "each day is an event" in taught.cli("learn").output
    assert [event["count"] for event in taught.events()[-DAYS:]] == [8] * DAYS


def test_undoing_the_corrections_takes_the_taste_with_them(taught):
    for _ in range(3 * (DAYS - 1)):
        taught.call("undo")
    assert learned(taught) is None


def test_what_release_0_1_0_learned_becomes_a_taste(home):
    trip(home.card, 0)
    home.take()
    defaults = {"granularity": 0.0, "pause_hours": 4.0, "patience": 1 / 3, "momentum": 0.5, "stop_km": None}
    old = defaults | {"party_photos_per_hour": 2.0, "trip_gap_hours": 36.0, "longest_gap_hours": 12.0}
    with home.opened() as library:
        library.store.meta.set("learned", json.dumps(old))
    assert learned(home) == "a gap of over 12 hours always ends an event"
    assert sizes_of_new_trip(home, 1)[-DAYS:] == [8] * DAYS


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_taste_and_its_end_survive_a_rebuild(taught, forgotten):
    if forgotten:
        taught.cli("learn", "--forget")
    files = taught.files()
    taught.lose_database()
    taught.call("rescale")
    assert (learned(taught), taught.files()) == (None if forgotten else "each day is an event", files)
    assert sizes_of_new_trip(taught, 5) == ([8 * DAYS] if forgotten else [8] * DAYS)
