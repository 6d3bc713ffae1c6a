"""Cards and libraries of any size, made of real, tiny JPEGs on a made-up life."""

import io
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from pathlib import Path

from PIL import Image
from PIL.ExifTags import IFD, Base

from photoevents.demo.samples import jpeg
from photoevents.media.reading import read_path
from tests.shared_data import SHARED

COMMAND = [str(Path(sys.executable).with_name("photoevents"))]
HOME = (48.14, 11.58)
LAST_DAY = datetime(2026, 1, 1)

_PLACES = [HOME] * 12 + [None] * 4 + [(38.72, -9.14), (41.9, 12.5), (35.68, 139.69), (40.71, -74.0)]
_DAYS_APART, _MOST_EVENTS = 2, 9000  # so a life lasts at most 50 years, and a larger library is a denser one
_STAMP = datetime(2001, 2, 3, 4, 5, 6)
_ANY_STAMP = re.compile(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d")

type Shot = tuple[datetime, tuple[float, float] | None]


def life(photos: int, *, seed: int = 0) -> Iterator[Shot]:
    """An outing every other day or so, of 40 photos on average or as many more as the count needs."""
    chance = random.Random(seed)
    events = min(photos // 40 + 1, _MOST_EVENTS)
    weights = [chance.lognormvariate(0, 1) for _ in range(events)]
    scale, made, wanted = photos / sum(weights), 0, 0.0
    for number, weight in enumerate(weights):
        start = LAST_DAY - timedelta(days=(events - number) * _DAYS_APART, hours=-chance.uniform(8, 18))
        place, hours = chance.choice(_PLACES), chance.uniform(0.5, 6)
        wanted += weight * scale
        for offset in sorted(chance.uniform(0, hours) for _ in range(round(wanted) - made)):
            yield (start + timedelta(hours=offset)).replace(microsecond=0), place
        made = round(wanted)


@cache
def _template(position: tuple[float, float] | None, size: int | None) -> bytes:
    """It has only a few EXIF tags. With a size, it also has `DateTime`, without which photo-organizer finds no date."""
    plain = jpeg(_STAMP, position=position, size=size)
    if size is None:
        return plain
    exif = Image.open(io.BytesIO(plain)).getexif()
    exif[Base.DateTime] = f"{_STAMP:%Y:%m:%d %H:%M:%S}"
    block = exif.tobytes()
    return plain[:4] + (len(block) + 2).to_bytes(2) + block + plain[4 + int.from_bytes(plain[4:6]) :]


def picture(shot: Shot, number: int, size: int | None = None) -> bytes:
    """Encoding a million EXIF blocks takes minutes, so the time and the padding are patched into one."""
    stamp, taken = (f"{time:%Y:%m:%d %H:%M:%S}".encode() for time in (_STAMP, shot[0]))
    head, comment, rest = _template(shot[1], size).partition(b"\xff\xfe")
    return head.replace(stamp, taken) + comment + rest[:2] + b"%016d" % number + rest[18:]


def write_card(folder: Path, shots: Iterable[Shot], *, size: int | None = None, first: int = 0) -> Path:
    """Named as a camera would, with a counter that wraps."""
    for number, shot in enumerate(shots, first):
        path = folder / "DCIM" / f"{100 + number // 1000}PHOTO" / f"IMG_{number % 9999 + 1:04}.JPG"
        if number == first or not number % 1000:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture(shot, number, size))
    return folder


@cache
def camera_files() -> list[bytes]:
    """The whole JPEGs in ../shared/media that have a maker note and a capture time."""
    files = []
    for path in sorted(SHARED.glob("media/jpeg/*.[jJ][pP]*[gG]")):
        with suppress(OSError, SyntaxError), Image.open(path) as image:
            details, reading = image.getexif().get_ifd(IFD.Exif), read_path(str(path))
            if Base.MakerNote in details and Base.DateTimeOriginal in details and not reading.problem:
                files.append(path.read_bytes())
    if not files:
        raise SystemExit("This benchmark needs ../shared/media.")
    return files


def write_camera_card(folder: Path, shots: Iterable[Shot], *, size: int) -> Path:
    """Each day has another real camera's headers, with its times replaced and its picture data grown to `size`."""
    cameras, chance = [content for content in camera_files() if len(content) < size], random.Random(0)
    for number, (taken, _) in enumerate(shots):
        content = cameras[taken.toordinal() % len(cameras)]
        content = _ANY_STAMP.sub(f"{taken:%Y:%m:%d %H:%M:%S}".encode(), content[: content.rindex(b"\xff\xd9")])
        noise = chance.randbytes(size - len(content)).replace(b"\xff", b"\xff\x00")
        path = folder / "DCIM" / f"{100 + number // 1000}PHOTO" / f"IMG_{number % 9999 + 1:04}.JPG"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content + noise + b"\xff\xd9")
    return folder


def synthetic_library(folder: Path, photos: int, *, big_event: int = 0, command: Sequence[str] = COMMAND) -> Path:
    """A library made by `import`. With `big_event`, that many of its photos are its newest event."""
    library, card = folder / "Events", folder / "card"
    crowd = ((LAST_DAY + timedelta(days=30, seconds=3 * n), HOME) for n in range(big_event))
    shots = (shot for part in (life(photos - big_event), crowd) for shot in part)
    for first in range(0, photos, 100_000):
        write_card(card, islice(shots, 100_000), first=first)
        words = [*command, "import", card, "--mode", "link", "--library", library]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        shutil.rmtree(card)
    return library
