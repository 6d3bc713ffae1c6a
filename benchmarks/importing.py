"""`import` beside other tools and the disk's limit; the same again; and a burst into a watched inbox."""

import shutil
import sys
import time
from datetime import timedelta
from pathlib import Path
from statistics import median

from benchmarks.libraries import LAST_DAY, life, picture, write_camera_card, write_card
from benchmarks.measuring import Commands, command_seconds, daemon, importing, race, row, seconds

ORGANIZER = Path(sys.executable).with_name("photo-organizer")


def main(scratch: Path) -> None:
    _beside_cp(scratch / "camera", 2000, 450_000)
    _beside_cp(scratch / "large", 400, 5_000_000)
    _small_files(scratch / "small")
    _awkward_names(scratch / "names")
    _burst(scratch / "burst")


def _copy(card: Path) -> Commands:
    return lambda out: [["cp", "-r", card, out], ["sync"]]


def _organizer(card: Path) -> Commands:
    return lambda out: [[ORGANIZER, "-r", "-d", "--exif", "--no-progress", "-c", card, out]]


def _small_files(scratch: Path, count: int = 20_000) -> None:
    card = write_card(scratch / "card", life(count, seed=1), size=17_000)
    times = race(scratch, {"peer": _organizer(card), "cp": _copy(card), "ours": importing(card)}, 3)
    ours = times["ours"]
    row(f"import of {count:,} files of 17 kB", f"{ours:.2f} s; cp and sync take {times['cp']:.2f} s")
    row("  against photo-organizer", f"{times['peer'] / ours:.1f} times as fast ({times['peer']:.1f} s)")
    if shutil.which("exiftool"):
        words = ["-q", "-r", "-o", ".", "-Directory<DateTimeOriginal", "-d", f"{scratch}/exiftool/%Y/%Y-%m-%d", card]
        theirs = command_seconds(["exiftool", *words])
        row("  against exiftool", f"{theirs / ours:.1f} times as fast ({theirs:.0f} s)")
    _again(card, next((scratch / "out").iterdir()), ours)
    shutil.rmtree(scratch)


def _beside_cp(scratch: Path, count: int, size: int) -> None:
    card = write_camera_card(scratch / "card", life(count, seed=2), size=size)
    times = race(scratch, {"cp": _copy(card), "ours": importing(card)}, 7, rehearsals=2)
    ratio = times["ours"] / times["cp"]
    row(
        f"import of {count:,} camera files of {size // 1000:,} kB",
        f"{times['ours']:.2f} s, {ratio:.2f} times cp and sync",
    )
    _again(card, next((scratch / "out").iterdir()), times["ours"])
    shutil.rmtree(scratch)


def _awkward_names(scratch: Path) -> None:
    """One event's frames, under names that all look like companions, or that all clash."""
    for count, kind, awkward, short in (
        (1000, "long names", "Timelapse_" * 4 + "frame_{0:06}.JPG", "IMG_{0:04}.JPG"),
        (4000, "one name", "{0}/IMG.JPG", "{0}/IMG_{0:04}.JPG"),
    ):
        cards = {"short": short, kind: awkward}
        for card, pattern in cards.items():
            for number in range(count):
                path = scratch / card / pattern.format(number)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(picture((LAST_DAY + timedelta(seconds=5 * number), None), number))
        times = race(scratch / f"{count}", {card: importing(scratch / card) for card in cards}, 3)
        row(
            f"import of {count:,} frames with {kind}", f"{times[kind] / times['short']:.2f} times that with short names"
        )
        shutil.rmtree(scratch)


def _again(card: Path, library: Path, first: float) -> None:
    again = median(command_seconds(*importing(card)(library)) for _ in range(5))
    row("  the same import again", f"{again:.2f} s, {first / again:.1f} times as fast")
    started = time.perf_counter()
    with daemon(library, card) as running:
        while running.client.call("status")["pending"]:
            time.sleep(0.02)
        restart = time.perf_counter() - started
    row("  a start with all of it in the inbox", f"{restart:.2f} s, {first / restart:.1f} times as fast")


def _burst(scratch: Path, count: int = 100_000) -> None:
    scratch.mkdir()
    with daemon(scratch / "Events", scratch / "inbox") as running:
        peak = 0.0

        def burst() -> None:
            nonlocal peak
            write_card(running.inbox, life(count, seed=3))
            while (status := running.client.call("status"))["photos"] < count or status["pending"]:
                peak = max(peak, running.megabytes())
                time.sleep(0.2)

        took = seconds(burst)
        row(f"a burst of {count:,} files into a watched inbox", f"all filed in {took:.0f} s, at most {peak:.0f} MB")
    shutil.rmtree(scratch)
