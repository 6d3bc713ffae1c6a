"""How the daemon takes the notices that its own moves cause."""

import time

from photoevents.service.hand_edits.differences import worth_listing
from tests.harness import shoot, wait_for
from tests.library.support import JUNE, MAY, edit, two_outings


def test_a_folder_that_moves_to_a_new_year_is_still_watched(home, daemon):
    shoot(home.inbox, "2024-05-03T10:00", 12)
    daemon.start().until(photos=12)
    for count, year in zip((11, 10, 9), (2023, 2022, 2021), strict=True):
        daemon.call("shift", camera="Demo", by="-1y")
        wait_for(lambda: not (home.library / str(year + 1)).exists())  # noqa: B023
        daemon.until()
        time.sleep(1.5)  # past the notices of the move itself, which would find the deletion too
        min((home.library / f"{year}/{year}-05-03").iterdir()).unlink()
        daemon.until(photos=count)
    assert "Warning" not in daemon.log


def test_only_a_file_that_is_as_we_filed_it_spares_its_folder_a_listing(home):
    two_outings(home)
    edit(home.library / MAY / "A_0001.JPG")
    (home.library / MAY / "A_0002.JPG").rename(home.library / MAY / "a_0002.JPG")
    with home.opened() as library:
        assert worth_listing(library, {MAY: {"A_0000.JPG"}, JUNE: None}) == [JUNE]
        for name in ("A_0001.JPG", "A_0002.JPG", "a_0002.JPG"):
            assert worth_listing(library, {MAY: {"A_0000.JPG", name}}) == [MAY]
