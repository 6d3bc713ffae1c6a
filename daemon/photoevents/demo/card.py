"""A camera card with a year of outings and snapshots on it."""

from datetime import datetime, timedelta
from pathlib import Path

from photoevents.demo.samples import exif_block
from photoevents.demo.scenery import landscape

_HOME, _LISBON, _ZERMATT, _KESWICK = (52.37, 4.90), (38.72, -9.14), (46.02, 7.75), (54.60, -3.13)
# The first photo's time, how many, the minutes between them, where, and the kind of landscape.
_OUTINGS = [
    *((datetime(2025, month, 9, 5 + 2 * month, 30), 1 + month % 3, 3, _HOME, "forest") for month in range(2, 9)),
    (datetime(2025, 4, 19, 6, 0), 18, 40, _KESWICK, "lake"),
    (datetime(2025, 6, 21, 19, 0), 14, 14, _HOME, "dunes"),
    (datetime(2025, 6, 22, 14, 0), 9, 9, _HOME, "forest"),
    *((datetime(2025, 8, day, 9, 0), 4, 220, _LISBON, "coast") for day in range(14, 19)),
    *((datetime(2025, 9, day, 7 + day // 2, 10), 1 + day % 3, 4, _HOME, "forest") for day in (1, 9, 24)),
    (datetime(2025, 10, 11, 6, 0), 13, 75, _ZERMATT, "mountains"),
]


def make_card(folder: Path) -> None:
    """Make the folder, and paint the same photos into it each time."""
    folder.mkdir(parents=True)
    shots = sorted(
        (start + timedelta(minutes=minutes * number), position, land)
        for start, count, minutes, position, land in _OUTINGS
        for number in range(count)
    )
    for number, (taken, position, land) in enumerate(shots, 1):
        size = (510, 340) if number % 11 else (280, 420)  # now and then an upright one
        picture = landscape(land, taken.hour + taken.minute / 60, seed=number, size=size)
        picture.save(folder / f"DSC_{number:04}.JPG", quality=90, exif=exif_block(taken, position=position))
