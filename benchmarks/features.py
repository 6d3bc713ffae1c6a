"""Archives, copies, upgrades, a second computer, verify, search, calendars and videos: each at two sizes."""

import asyncio
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from statistics import median

from benchmarks.libraries import COMMAND, LAST_DAY, life, synthetic_library, write_camera_card, write_card
from benchmarks.measuring import command_seconds, daemon, importing, race, row, seconds
from photoevents.demo.clips import clip
from photoevents.demo.samples import exif_block
from photoevents.demo.scenery import landscape
from photoevents.thumbnails.pool import ThumbnailPool
from tests.harness import put

RELEASE = "b9c382e"  # 0.1.0, which stores format 1


def main(scratch: Path) -> None:
    parts: list[tuple[Callable[[Path, int], None], int]] = [
        (_takeout, 400),
        (_look_alikes, 60),
        (_verify, 400),
        (_calendar, 1000),
        (_videos, 10),
        (_second_computer, 10_000),
        (_upgrade_and_search, 100_000),
    ]
    for part, usual in parts:
        for size in (usual, 10 * usual):
            folder = scratch / f"{part.__name__}{size}"
            part(folder, size)
            shutil.rmtree(folder)


def _takeout(scratch: Path, count: int) -> None:
    shots = list(life(count))
    card, archive = write_camera_card(scratch / "card", shots, size=450_000), scratch / "takeout-001.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as parts:
        for path, (taken, _) in zip(sorted(card.rglob("*.JPG")), shots, strict=True):
            name = f"Takeout/Google Photos/Photos from {taken.year}/{path.name}"
            parts.write(path, name)
            about = {"title": path.name, "photoTakenTime": {"timestamp": f"{taken.timestamp():.0f}"}}
            parts.writestr(f"{name}.supplemental-metadata.json", json.dumps(about))
    shutil.rmtree(card)
    runners = {"unzip": lambda out: [["unzip", "-q", archive, "-d", out], ["sync"]], "ours": importing(archive)}
    times = race(scratch, runners, 3)
    again = command_seconds(*importing(archive)(next((scratch / "out").iterdir())))
    ratio = times["ours"] / times["unzip"]
    row(
        f"a Takeout zip of {count:,} photos",
        f"{times['ours']:.1f} s, {ratio:.2f} times unzip and sync; again {again:.2f} s",
    )


def _look_alikes(scratch: Path, count: int) -> None:
    """Every fifth photo has a smaller copy without metadata, named as a chat app does."""
    for number, (taken, _) in enumerate(life(count)):
        picture = landscape("mountains", 7 + number % 12, number, size=(400, 300)).resize((2400, 1800))
        content = io.BytesIO()
        picture.save(content, "JPEG", quality=92, exif=exif_block(taken))
        put(scratch / "card" / f"DSC_{number:04}.JPG", content.getvalue())
        if number % 5 == 0:
            content = io.BytesIO()
            picture.resize((1200, 900)).save(content, "JPEG", quality=70)
            put(scratch / "chat" / f"IMG-{taken + timedelta(days=2):%Y%m%d}-WA{number:04}.jpg", content.getvalue())
    times = race(
        scratch, {"plain": importing(scratch / "card"), "both": importing(scratch / "card", scratch / "chat")}, 3
    )
    row(
        f"a card of {count} photos, and with {count // 5} chat copies",
        f"{times['plain']:.2f} s and {times['both']:.2f} s",
    )


def _verify(scratch: Path, count: int) -> None:
    """`verify` reads from the disk and not the page cache, so b3sum has to as well."""
    library = scratch / "Events"
    command_seconds(*importing(write_camera_card(scratch / "card", life(count), size=450_000))(library))
    files = sorted(library.glob("[!.]*/*/*"))
    commands = {"b3sum": ["b3sum", *files], "ours": [*COMMAND, "verify", "--library", library]}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for name in list(commands) * 3:
        for path in files:
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        times[name].append(command_seconds(commands[name]))
    ours, theirs = median(times["ours"]), median(times["b3sum"])
    row(f"`verify` of {count:,} files of 450 kB", f"{ours:.2f} s, {ours / theirs:.2f} times b3sum")


def _calendar(scratch: Path, entries: int) -> None:
    """Ten years of entries, of which one in fifty repeats every week."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:bench"]
    for number in range(entries):
        start = (LAST_DAY - timedelta(days=3652 * number / entries)).replace(hour=8 + number % 10, minute=0, second=0)
        lines += ["BEGIN:VEVENT", f"UID:{number}", f"SUMMARY:Entry {number}", f"DTSTART:{start:%Y%m%dT%H%M%S}"]
        lines += ["DURATION:PT4H", *(["RRULE:FREQ=WEEKLY;COUNT=40"] if number % 50 == 0 else []), "END:VEVENT"]
    calendar = put(scratch / "life.ics", "\r\n".join([*lines, "END:VCALENDAR"]).encode())
    config = put(scratch / "config.toml", f"calendars = [{json.dumps(str(calendar))}]".encode())
    card = write_card(scratch / "card", life(10_000))
    times = race(scratch, {"plain": importing(card), "named": importing(card, "--config", config)}, 3)
    row(f"10,000 photos with a calendar of {entries:,} entries", f"{times['named'] - times['plain']:.2f} s more")


def _videos(scratch: Path, count: int) -> None:
    content = clip(None, size=(1920, 1080), seconds=2)
    paths = [str(put(scratch / f"{number}.mp4", content)) for number in range(count)]

    async def make_all() -> None:
        pool = ThumbnailPool()
        assert all(await asyncio.gather(*(pool.make(path, 320) for path in paths)))
        await pool.close()

    took = seconds(lambda: asyncio.run(make_all()))
    row(f"thumbnails of {count} videos in full HD", f"{took / count * 1000:.0f} ms each, the workers' start included")


def _second_computer(scratch: Path, photos: int) -> None:
    library = synthetic_library(scratch, photos)
    elsewhere = ["env", f"XDG_DATA_HOME={scratch}/second", *COMMAND, "events", "--from", "2026", "--library", library]
    first = command_seconds(elsewhere)
    command_seconds(*importing(write_card(scratch / "card", life(1000, seed=7), first=photos))(library))
    later = command_seconds(elsewhere)
    row(f"a second computer opens {photos:,} photos", f"{first:.1f} s; after 1,000 more {later:.2f} s")


def _upgrade_and_search(scratch: Path, photos: int) -> None:
    root = Path(__file__).parents[1]
    sources = subprocess.run(["git", "-C", root, "archive", RELEASE], check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(sources)) as archive:
        archive.extractall(scratch / "release", filter="data")
    released = [
        "env",
        f"PYTHONPATH={scratch}/release/daemon:{scratch}/release/store",
        sys.executable,
        "-m",
        "photoevents",
    ]
    library = synthetic_library(scratch, photos, command=released)
    card = write_card(scratch / "card", life(1, seed=7), first=photos)
    row(f"the upgrade of {photos:,} photos from format 1", f"{command_seconds(*importing(card)(library)):.1f} s")
    with daemon(library, scratch / "inbox") as running:
        running.wait_until_idle()
        for words in ("lisbon", "demo camera", "IMG_0412", "nothing"):
            took = median(seconds(lambda: running.client.call("events", q=words)) for _ in range(11))  # noqa: B023
            row(f"  a search for {words!r}", f"{took * 1000:.1f} ms")
