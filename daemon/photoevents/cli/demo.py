"""`make demo`: file a generated card into a scratch folder, which is all that it touches."""

import os
import shlex
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from photoevents.cli.main import main as photoevents
from photoevents.cli.output import say
from photoevents.samples import exif_block
from photoevents.scenery import landscape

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
    folder.mkdir(parents=True)
    shots = sorted(
        (start + timedelta(minutes=minutes * number), position, land)
        for start, count, minutes, position, land in _OUTINGS
        for number in range(count)
    )
    for number, (taken, position, land) in enumerate(shots, 1):
        picture = landscape(
            land, taken.hour + taken.minute / 60, number, size=(510, 340) if number % 11 else (280, 420)
        )
        picture.save(folder / f"DSC_{number:04}.JPG", quality=90, exif=exif_block(taken, position=position))


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="photoevents-demo-"))
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = str(scratch / "private")
    make_card(scratch / "card" / "DCIM" / "100DEMO_")
    library = ["--library", str(scratch / "Events")]
    for words in (["import", str(scratch / "card"), *library], ["events", *library]):
        say(f"$ photoevents {shlex.join(words)}")
        photoevents(words, standalone_mode=False)
        say()
    command = shlex.join([os.path.join(os.path.dirname(sys.executable), "photoevents"), "open", *library])
    say("To see them on the light table:")
    private = shlex.quote(str(scratch / "private"))
    say(f"  XDG_DATA_HOME={private} XDG_CACHE_HOME={private} {command}")


if __name__ == "__main__":
    main()
