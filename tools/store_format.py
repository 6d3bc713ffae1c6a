"""Store a small library in the current format, for tests/store/test_formats.py: `python -m tools.store_format`.

Run it once for each new format. A stored library is never made again.
"""

import json
import os
import tarfile
import tempfile
from datetime import datetime
from pathlib import Path

from photoevents.demo.samples import jpeg
from photoevents_store.connection import FORMAT
from tests.harness import Home, put, shoot
from tests.media import builders
from tests.store.test_formats import STORED, all_that_it_shows


def _fill(home: Home) -> None:
    """Something of each kind that a library stores."""
    shoot(home.card, "2024-03-02T10:00", position=(38.72, -9.14), offset="+01:00")
    shoot(home.card, "2024-05-03T10:00", 8)
    shoot(home.card, "2024-06-20T18:00", 2)
    shoot(home.card, "2015-01-01T00:00", 5, camera="Reset Camera")
    put(home.card / "P05031000_0000.DNG", builders.dng(datetime(2024, 5, 3, 10)))
    put(home.card / "P05031000_0000.xmp", builders.xmp())
    put(home.card / "clip.mp4", builders.mp4(datetime(2024, 3, 2, 9, 12)))
    put(home.card / os.fsdecode(b"f\xeate.jpg"), jpeg(None))
    home.take()
    home.take(shoot(home.root / "phone", "2024-05-03T10:02", 3, prefix="PHONE")[0].parent, owner="second")
    home.call("shift", camera="Reset Camera", by="+9y200d")
    trip, party, snapshots, _ = home.events()
    home.call("move", photos=[home.photos(snapshots)[0]["id"]], event=party["id"])
    album = home.root / "Takeout/Google Photos/Picnic"
    shoot(album, "2024-09-07T12:00")
    put(album / "metadata.json", b'{"title": "Picnic"}')
    home.take(home.root / "Takeout", put(home.root / "Screenshot_20240907-180000.jpg", jpeg(None, camera="")))
    (home.library / trip["folder"]).rename(home.library / "Spring trip")
    (home.library / "Spring trip/P03021000_0001.JPG").unlink()
    put(home.library / "Spring trip/P03021000_0002.JPG", jpeg(datetime(2024, 3, 2, 10, 10), salt="edited"))
    put(home.library / "Spring trip/notes.txt", b"Windy.")
    home.take(home.card / "clip.mp4")  # before all files get new times, which would look like a restored backup
    for path in home.library.rglob("*.*"):
        os.utime(path, (1_700_000_000, 1_700_000_000))  # whole seconds, which a tar file keeps
    home.days_later = 30
    home.take(home.card / "clip.mp4")
    home.call("rename", id=party["id"], name="Garden party")
    home.days_later = 60
    home.call("rescale")


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        home = Home(Path(scratch))
        _fill(home)
        put(home.root / "shown.json", json.dumps(all_that_it_shows(home)).encode())
        with home.opened() as library:
            library.store.db.run("UPDATE origins SET path = CAST('/card/' || id AS BLOB)")
            library.store.db.run("VACUUM")
        with tarfile.open(STORED / f"{FORMAT}.tar.xz", "x:xz") as archive:
            for path in (home.library, home.card, home.root / "shown.json", Path(library.location.database)):
                archive.add(path, path.name, filter=_anonymous)


if __name__ == "__main__":
    main()
