"""`make demo`: file a generated card into a scratch folder, which is all that it touches."""

import os
import shlex
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from photoevents.cli.main import main as photoevents
from photoevents.cli.output import say
from photoevents.samples import jpeg

_HOME, _LISBON = (52.37, 4.90), (38.72, -9.14)
# The first photo's time, how many, the minutes between them, and where.
_OUTINGS = [
    *((datetime(2025, month, 9, 12, 30), 2, 3, _HOME) for month in range(3, 10)),
    (datetime(2025, 6, 21, 19, 0), 24, 14, _HOME),
    (datetime(2025, 6, 22, 14, 0), 15, 9, _HOME),
    *((datetime(2025, 8, day, 10, 0), 12, 45, _LISBON) for day in range(14, 22)),
]


def _make_card(folder: Path) -> None:
    folder.mkdir(parents=True)
    shots = sorted(
        (start + timedelta(minutes=minutes * number), position)
        for start, count, minutes, position in _OUTINGS
        for number in range(count)
    )
    for number, (taken, position) in enumerate(shots, 1):
        (folder / f"DSC_{number:04}.JPG").write_bytes(jpeg(taken, position=position, salt=number))


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="photoevents-demo-"))
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = str(scratch / "private")
    _make_card(scratch / "card" / "DCIM" / "100DEMO_")
    library = ["--library", str(scratch / "Events")]
    for words in (["import", str(scratch / "card"), *library], ["events", *library]):
        say(f"$ photoevents {shlex.join(words)}")
        photoevents(words, standalone_mode=False)
        say()
    command = shlex.join([os.path.join(os.path.dirname(sys.executable), "photoevents"), "open", *library])
    say("To see them on the light table:")
    say(f"  XDG_DATA_HOME={shlex.quote(str(scratch / 'private'))} {command}")


if __name__ == "__main__":
    main()
