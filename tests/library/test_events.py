"""Events as people expect them: late photos, snapshots, households and wrong clocks."""

from datetime import datetime

import pytest

from tests.harness import shoot
from tests.library.support import LISBON, MAY, PARIS, all_photos, arrive, outline, photo


@pytest.mark.parametrize("days_later", [0, 8])
def test_photos_that_arrive_a_week_late_join_their_event(home, days_later):
    arrive(home, shoot(home.card, "2024-05-04T11:00", 20))
    (event,) = home.events()
    home.days_later = days_later
    arrive(home, shoot(home.card, "2024-05-04T15:00", 5))
    assert [(e["id"], e["count"]) for e in home.events()] == [(event["id"], 25)]
    assert home.sizes() == {"2024/2024-05-04": 25}


def test_tiny_events_share_their_months_folder_and_move_out_as_they_grow(home):
    arrive(home, shoot(home.card, "2024-05-03T10:00", 1) + shoot(home.card, "2024-05-09T10:00", 2))
    assert home.sizes() == {"2024/2024-05 Snapshots": 3}
    arrive(home, shoot(home.card, "2024-05-03T10:05", 4))
    assert home.sizes() == {MAY: 5, "2024/2024-05 Snapshots": 2}


def test_the_end_of_a_month_splits_no_trip(home):
    shoot(home.card, "2024-08-30T10:00", 40, minutes=120)
    home.take()
    assert home.sizes() == {"2024/2024-08-30 to 09-02": 40}


@pytest.mark.parametrize("owners", [("ana", "ben"), ("ben", "ana")])
class TestHouseholds:
    def test_a_shared_trip_is_one_folder(self, home, owners):
        for minute, owner in enumerate(owners):
            arrive(home, shoot(home.card / owner, f"2024-05-03T10:0{minute}", 20, minutes=120, position=LISBON), owner)
        ((folder, count),) = outline(home)
        assert (folder.startswith(f"{MAY} to 05-05"), count) == (True, 40)

    def test_two_cities_on_one_day_are_two_events(self, home, owners):
        for minute, (owner, city) in enumerate(zip(owners, (LISBON, PARIS), strict=True)):
            arrive(home, shoot(home.card / owner, f"2024-05-03T10:0{minute}", 10, position=city), owner)
        assert [{p["owner"] for p in home.photos(event)} for event in home.events()] == [{owner} for owner in owners]
        assert list(home.sizes().values()) == [10, 10]

    def test_a_shared_photo_belongs_to_the_name_that_sorts_first(self, home, owners):
        for owner in owners:
            arrive(home, [photo(home.card / owner / "both.jpg", "2024-05-03T10:00")], owner)
        assert [p["owner"] for p in all_photos(home).values()] == ["ana"]
        home.lose_database()
        assert [p["owner"] for p in all_photos(home).values()] == ["ana"]


def flags(home):
    return [(flag["camera"], flag["count"]) for flag in home.call("status")["wrong_clocks"]]


def test_a_reset_clock_is_flagged_and_shifted_by_years_without_changing_a_byte(home):
    shoot(home.card, "2015-01-01T00:03", 80, camera="Old Canon")
    assert "Wrong clock? The clock of Old Canon" in home.cli("import", home.card).output
    assert "Old Canon" in home.cli("status").output
    assert flags(home) == [("Old Canon", 80)]
    contents = sorted(home.files().values())
    home.cli("shift", "--camera", "canon", "--by", "+9y123d10h")
    assert (home.sizes(), flags(home)) == ({MAY: 80}, [])
    assert sorted(home.files().values()) == contents
    home.cli("undo")
    assert flags(home) == [("Old Canon", 80)]


def test_one_true_time_corrects_the_whole_flagged_run(home):
    shoot(home.card, "2000-01-01T00:00", camera="Old")
    shoot(home.card, "2000-01-10T00:00", camera="Old")
    (flag,) = home.take()["wrong_clocks"]
    home.call("shift", photo=flag["photo"], taken="2024-05-03T10:00:00")
    assert (home.sizes(), flags(home)) == ({MAY: 6, "2024/2024-05-12": 6}, [])


def test_a_clock_in_the_future_is_flagged_until_it_is_shifted(home):
    shoot(home.card, datetime(datetime.now().year + 20, 5, 3, 10), camera="Early")
    home.take()
    assert flags(home) == [("Early", 6)]
    home.call("shift", camera="Early", by="-30y")
    assert flags(home) == []


def test_a_counter_that_runs_on_from_a_later_photo_betrays_a_reset(home):
    photo(home.card / "DSC_0411.JPG", "2024-05-03T10:00")
    photo(home.card / "DSC_0412.JPG", "2015-01-03T17:00")
    home.take()
    assert flags(home) == [("Demo Camera", 1)]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    ("start", "details"),
    [
        ("2023-12-31T21:00", {}),
        ("2023-12-31T21:00", {"camera": "Phone"}),
        ("2024-01-01T00:10", {"camera": "Phone", "position": PARIS}),
    ],
)
def test_a_new_years_party_is_no_wrong_clock(home, direction, start, details):
    for batch in [shoot(home.card, "2024-01-01T00:01"), shoot(home.card, start, **details)][::direction]:
        arrive(home, batch)
    assert flags(home) == []
