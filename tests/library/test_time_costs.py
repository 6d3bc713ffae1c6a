"""What an arrival costs in times and clocks depends on the hours around it, and not on how crowded they are."""

import pytest

from photoevents.service.operations import transaction
from tests.harness import Home, shoot
from tests.library.support import all_photos, arrive, at, photo


def steps_for_an_arrival(root, monkeypatch, count, camera_zone):
    """SQLite's steps in the two stages, with `count` photos from each of two devices in two hours of a January."""
    home, steps, start = Home(root), [], at("2024-01-08T15:00")
    shoot(home.card, start, count, minutes=120 / count, prefix="P", camera="Phone", offset="+09:00")
    on_camera = at(start, hours=camera_zone - 9)
    shoot(home.card, on_camera, count, minutes=120 / count, prefix="R", camera="Reflex", offset=f"+0{camera_zone}:00")
    home.take()

    def counted(stage, store_of):
        def run(first, *others, **options):
            sqlite = store_of(first).db.sqlite
            sqlite.set_progress_handler(lambda: steps.append(1), 20)
            stage(first, *others, **options)
            sqlite.set_progress_handler(None, 0)

        return run

    with monkeypatch.context() as patch:
        patch.setattr(transaction, "infer_times", counted(transaction.infer_times, lambda catalog: catalog.store))
        patch.setattr(transaction, "flag_wrong_clocks", counted(transaction.flag_wrong_clocks, lambda store: store))
        late = at(on_camera, minutes=121)
        arrive(home, [photo(home.inbox / "late.jpg", late, camera="Reflex", offset=f"+0{camera_zone}:00")])
    assert {found["utc_offset"] for found in all_photos(home).values()} == {"+09:00"}
    return len(steps)


@pytest.mark.parametrize("camera_zone", [9, 2])
def test_a_crowded_event_costs_no_more(tmp_path, monkeypatch, camera_zone):
    few, many = (steps_for_an_arrival(tmp_path / str(count), monkeypatch, count, camera_zone) for count in (24, 240))
    assert 0 < many <= 1.1 * few
