"""The daemon keeps watching a folder that has moved into one that was made a moment before."""

import time

from tests.harness import shoot, wait_for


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
