"""Finding events: by command, on the socket and on the light table."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from photoevents.demo.samples import jpeg
from photoevents.errors import BadInput
from tests.harness import put, shoot
from tests.store.test_formats import stored  # noqa: F401

LISBON = (38.72, -9.14)
FEAST, TRIP, WALK = "Festa de São João", "Lisbon", "Łódź, May\u2019s walk 東京旅行"


@pytest.fixture
def life(home):
    shoot(home.card, "2019-06-23T18:00", prefix="DSC", camera="NIKON D750")
    shoot(home.card, "2024-05-03T10:00", prefix="IMG", camera="iPhone 15", position=LISBON)
    shoot(home.card, "2024-11-05T10:00", prefix="PXL")
    put(home.card / "Großmutter-2019.jpg", jpeg(datetime(2024, 11, 5, 10, 7)))
    put(home.card / "P1010412.JPG", jpeg(datetime(2024, 11, 5, 10, 8)))
    home.take()
    feast, _, walk = home.events()
    home.call("rename", id=feast["id"], name=FEAST)
    home.call("rename", id=walk["id"], name=WALK)


def found(home, words, **fields):
    return [event["name"] for event in home.call("events", q=words, **fields)["events"]]


def test_events_are_found_by_name_place_camera_file_and_date(home, life):
    expected = {
        (FEAST,): [
            "SAO joao",
            "joa\u0303o",
            "são-joão",
            "nikon",
            "d750",
            "dsc_0003.jpg",
            "2019",
            "23 June",
            "Jun 23rd, 2019",
        ],
        (TRIP,): ["lisb", "iphone 15", "lisbon 2024", "2024-05", "2024-5-3", "3.5.2024", "5/3/2024", "may 2024"],
        (WALK,): ["lodz", "may's", "旅行", "grossm", "P1010412", "1010412", "5 nov", "november", '"walk"'],
        (TRIP, WALK): ["2024", "may"],
        (FEAST, TRIP, WALK): ["", "  ", "jpg"],
        (): ["lisbon 2019", "2024-06", "dsc_0009", "4 may", "%", "_", "***", "a\x00b OR", "NEAR(", "\udcff"],
    }
    for names, queries in expected.items():
        for query in queries:
            assert found(home, query) == list(names), query
    with pytest.raises(BadInput, match="at most 12 words"):
        found(home, "a " * 13)


def test_a_search_has_pages_and_a_range_and_a_command(home, life):
    first = home.call("events", q="2024", limit=1)
    assert found(home, "2024", after=first["next"]) == [WALK]
    assert found(home, "jpg", to="2024-06") == [FEAST, TRIP]
    assert [event["name"] for event in home.cli_json("events", "sao", "nikon")] == [FEAST]
    assert home.cli("events", "zebra").stdout == "No event matches.\n"


def test_the_words_follow_corrections_hand_edits_and_a_rebuild(home, life):
    feast, trip, walk = home.events()
    home.call("move", photos=[home.photos(feast)[0]["id"]], event=walk["id"])
    assert set(found(home, "nikon")) == {FEAST, WALK}
    home.call("undo")
    home.call("rename", id=feast["id"], name="Midsummer")
    assert (found(home, "nikon"), found(home, "festa")) == (["Midsummer"], [])

    folder = home.library / trip["folder"]
    (folder / "IMG_0001.JPG").rename(folder / "Tram.JPG")
    assert [event["id"] for event in home.cli_json("events", "tram")] == [trip["id"]]
    home.lose_database()
    assert [event["name"] for event in home.cli_json("events", "midsummer")] == ["Midsummer"]


def test_the_search_box_goes_to_an_event_of_any_year(life, table):
    table.open().press("/")
    table.page.keyboard.type("sao\n")  # Enter comes before the matches do
    table.cursor_is_on("DSC_0000")
    expect(table.page.get_by_role("grid")).to_be_focused()

    table.press("/")
    table.page.keyboard.type("2024")
    options = table.page.get_by_role("listbox").get_by_role("option")
    expect(options).to_contain_text([TRIP, WALK])
    options.last.click()
    table.cursor_is_on("PXL_0000")

    table.press("/")
    table.page.keyboard.type("smrz")
    expect(table.page.get_by_text("Nothing matches “smrz”.")).to_be_visible()
    table.press("Escape")
    expect(table.page.get_by_role("grid")).to_be_focused()
    assert table.writes == []


def test_an_album_finds_the_events_that_hold_its_photos(home):
    for month in (3, 6, 9):
        shoot(home.card / "Garden through the year", datetime(2024, month, 3, 10))
    shoot(home.card, "2024-12-24T10:00")
    home.take()
    assert found(home, "garden") == ["2024-03-03", "2024-06-03", "2024-09-03"]


def test_a_library_of_an_earlier_format_can_be_searched_at_once(stored):  # noqa: F811
    named = next(event for event in stored.events() if event["named"])
    assert named["id"] in [event["id"] for event in stored.cli_json("events", named["name"])]


def test_an_event_that_grows_is_found_by_its_old_and_its_new_photos(home):
    for prefix, camera, start in (
        ("ALPHA", "Leica", "10:00"),
        ("BRAVO", "Nikon", "10:30"),
        ("DELTA", "Leica", "11:00"),
    ):
        home.take(*shoot(home.card, f"2024-05-03T{start}", prefix=prefix, camera=camera))
    for words in ("alpha", "bravo", "delta leica nikon 2024-05-03"):
        assert len(home.call("events", q=words)["events"]) == 1
    home.call("undo")
    assert [len(home.call("events", q=words)["events"]) for words in ("bravo", "delta")] == [1, 0]
