"""`photoevents inspect` beside `exiftool -fast`, and on a huge video beside a small one.

Run `python -m benchmarks.inspecting [FOLDER]`. The files under FOLDER are used over and over; without
one, the sample media beside the checkout are, or else small generated files of every format.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from photoevents.media.reading import read_path
from tests.media.builders import write_sparse_mp4
from tests.media.support import TAKEN, one_of_each

FILE_COUNT = 3000
SAMPLE_MEDIA = Path(__file__).resolve().parents[2] / "shared" / "media"
EXIFTOOL_TAGS = ("DateTimeOriginal", "CreateDate", "OffsetTimeOriginal", "GPSPosition", "Make", "Model")


def main(originals: Path = SAMPLE_MEDIA) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _compare_with_exiftool(_mixed_folder(Path(scratch), originals))
        _compare_video_sizes(Path(scratch))


def _mixed_folder(scratch: Path, originals: Path) -> Path:
    seeds, mixed = scratch / "seeds", scratch / "mixed"
    seeds.mkdir()
    mixed.mkdir()
    for number, path in enumerate(sorted(originals.rglob("*"))[:FILE_COUNT]):
        if path.is_file() and path.suffix not in (".md", ".csv"):
            shutil.copyfile(path, seeds / f"{number}_{path.name}")
    if not any(seeds.iterdir()):
        for name, content in one_of_each().items():
            (seeds / name).write_bytes(content)
    for number, seed in enumerate(islice(cycle(sorted(seeds.iterdir())), FILE_COUNT)):
        os.link(seed, mixed / f"{number}_{seed.name}")
    return mixed


def _compare_with_exiftool(folder: Path) -> None:
    ours = min(_seconds([sys.executable, "-m", "photoevents", "inspect", "--json", folder]) for _ in range(3))
    print(f"inspect, {FILE_COUNT} mixed files: {ours[0]:.2f} s ({ours[1]:.2f} s of CPU)")
    if not shutil.which("exiftool"):
        print("exiftool is not installed, so there is nothing to compare with")
        return
    theirs = _seconds(["exiftool", "-fast", "-json", "-n", *(f"-{tag}" for tag in EXIFTOOL_TAGS), folder])
    print(f"exiftool -fast, the same files: {theirs[0]:.2f} s ({theirs[1]:.2f} s of CPU)")
    print(f"inspect is {theirs[0] / ours[0]:.1f} times as fast ({theirs[1] / ours[1]:.1f} by CPU)")


def _seconds(command: list[str | Path]) -> tuple[float, float]:
    """Wall and CPU seconds, start-up included."""
    before, started = os.times(), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    wall, after = time.perf_counter() - started, os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def _compare_video_sizes(scratch: Path) -> None:
    costs = []
    for size in (100_000, 4 * 2**30):
        write_sparse_mp4(scratch / "video.mp4", TAKEN, size)
        costs.append(min(_microseconds_to_read(str(scratch / "video.mp4")) for _ in range(5)))
    print(f"reading a 100 kB video: {costs[0]:.0f} µs; a 4 GB one: {costs[1]:.0f} µs")


def _microseconds_to_read(path: str, *, repeats: int = 500) -> float:
    started = time.process_time()
    for _ in range(repeats):
        read_path(path)
    return (time.process_time() - started) / repeats * 1e6


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
