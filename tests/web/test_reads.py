"""The reads that exist for the light table."""

import pytest

from photoevents.demo.samples import jpeg
from photoevents.errors import BadInput, NotFound
from tests.harness import put, shoot


def test_the_strip_bins_photos_novelty_and_boundaries(home, two_events):
    strip = home.call("strip", **{"from": "2024-05", "to": "2024-05"}, bins=31)
    by_day = {name: {day: n for day, n in enumerate(strip[name], 1) if n} for name in ("density", "boundaries")}
    assert by_day == {"density": {3: 10, 18: 6}, "boundaries": {3: 1, 18: 1}}
    assert strip["novelty"][17] > 0.9 > strip["novelty"][2] > strip["novelty"][10] == 0
    alone = home.call("strip", **{"from": "2024-05-18", "to": "2024-05-18"}, bins=1)
    assert alone["novelty"] == [strip["novelty"][17]]


def test_the_strip_of_an_empty_library_is_flat_and_its_size_is_bounded(home):
    home.take()
    year = {"from": "2024", "to": "2024"}
    assert home.call("strip", **year, bins=3)["density"] == [0, 0, 0]
    for fields in ({}, year | {"bins": 0}, year | {"bins": 2001}):
        with pytest.raises(BadInput):
            home.call("strip", **fields)


def test_a_photo_knows_its_index_among_ties_and_undated_guests(home):
    shoot(home.card, "2024-05-03T10:00", 3, minutes=0, prefix="TIE")
    shoot(home.card, "2024-05-03T09:50", 3, minutes=1)
    for number in range(4):
        put(home.card / f"scan{number}.jpg", jpeg(None, salt=number))
    home.take()
    (event,) = home.events()
    home.call("move", photos=[photo["id"] for photo in home.call("undated")["photos"][:2]], event=event["id"])
    for photos, count in ((home.photos(event), 8), (home.call("undated")["photos"], 2)):
        assert len(photos) == count
        for index, photo in enumerate(photos):
            assert home.call("photo", id=photo["id"]) == photo | {"index": index}
    with pytest.raises(NotFound):
        home.call("photo", id=99)


def test_a_guest_from_another_year_leaves_its_event_in_place(home, two_events):
    shoot(home.card, "2019-02-01T10:00", prefix="OLD")
    home.take()
    old, first, second = home.events()
    home.call("move", photos=[home.photos(old)[0]["id"]], event=second["id"])
    years = [(year["year"], year["events"], year["photos"]) for year in home.call("outline")["years"]]
    assert years == [(2019, 1, 5), (2024, 2, 17)]
    listed = home.call("outline_events", year=2024)["events"]
    assert [(e["id"], e["start"], e["count"]) for e in listed] == [
        (first["id"], first["start"], 10),
        (second["id"], second["start"], 7),
    ]
    assert [event["id"] for event in home.call("outline_events", year=2019)["events"]] == [old["id"]]
    preview = home.call("preview", **{"from": "2024-05-03", "to": "2024-05-03"}, granularity=0)
    assert [group["count"] for group in preview["events"]] == [10]
