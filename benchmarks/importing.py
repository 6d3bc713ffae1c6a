"""`import` beside other tools and the disk's limit; the same again; and a burst into a watched inbox."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks.libraries import COMMAND, life, write_card
from benchmarks.measuring import command_seconds, daemon, row, seconds

Commands = Callable[[Path], Sequence[Sequence[str | Path]]]
ORGANIZER = Path(sys.executable).with_name("photo-organizer")


def main(scratch: Path) -> None:
    _small_files(scratch / "small")
    _large_files(scratch / "large")
    _burst(scratch / "burst")


def _race(scratch: Path, runners: dict[str, Commands], rounds: int) -> dict[str, float]:
    """Each runner's median, taking turns. The last runner's output stays in `scratch / "out"`.

    Each starts with nothing waiting to be written, and with the memory that the one before it used. In a virtual
    machine, a first touch of memory can cost more than the copy.
    """
    times: dict[str, list[float]] = {name: [] for name in runners}
    for number in range(rounds):
        for name, commands in runners.items():
            shutil.rmtree(scratch / "out", ignore_errors=True)
            (scratch / "out").mkdir()
            os.sync()
            times[name].append(command_seconds(*commands(scratch / "out" / f"{name}{number}")))
    return {name: median(listed) for name, listed in times.items()}


def _ours(card: Path) -> Commands:
    return lambda out: [[*COMMAND, "import", card, "--library", out]]


def _copy(card: Path) -> Commands:
    return lambda out: [["cp", "-r", card, out], ["sync"]]


def _organizer(card: Path) -> Commands:
    return lambda out: [[ORGANIZER, "-r", "-d", "--exif", "--no-progress", "-c", card, out]]


def _small_files(scratch: Path, count: int = 20_000) -> None:
    card = write_card(scratch / "card", life(count, seed=1), size=17_000)
    times = _race(scratch, {"peer": _organizer(card), "cp": _copy(card), "ours": _ours(card)}, 3)
    ours = times["ours"]
    row(f"import of {count:,} files of 17 kB", f"{ours:.2f} s; cp and sync take {times['cp']:.2f} s")
    row("  against photo-organizer", f"{times['peer'] / ours:.1f} times as fast ({times['peer']:.1f} s)", "2")
    if shutil.which("exiftool"):
        words = ["-q", "-r", "-o", ".", "-Directory<DateTimeOriginal", "-d", f"{scratch}/exiftool/%Y/%Y-%m-%d", card]
        theirs = command_seconds(["exiftool", *words])
        row("  against exiftool", f"{theirs / ours:.1f} times as fast ({theirs:.0f} s)", "15")
    _again(card, next((scratch / "out").iterdir()), ours)
    shutil.rmtree(scratch)


def _large_files(scratch: Path, count: int = 400) -> None:
    card = write_card(scratch / "card", life(count, seed=2), size=5_000_000)
    times = _race(scratch, {"cp": _copy(card), "ours": _ours(card)}, 9)
    ratio = times["ours"] / times["cp"]
    row(f"import of {count} files of 5 MB", f"{times['ours']:.2f} s, {ratio:.2f} times cp and sync", "1.15")
    _again(card, next((scratch / "out").iterdir()), times["ours"])
    shutil.rmtree(scratch)


def _again(card: Path, library: Path, first: float) -> None:
    again = median(command_seconds(*_ours(card)(library)) for _ in range(5))
    row("  the same import again", f"{again:.2f} s, {first / again:.1f} times as fast", "10")
    started = time.perf_counter()
    with daemon(library, card) as running:
        while running.client.call("status")["pending"]:
            time.sleep(0.02)
        restart = time.perf_counter() - started
    row("  a start with all of it in the inbox", f"{restart:.2f} s, {first / restart:.1f} times as fast", "10")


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
