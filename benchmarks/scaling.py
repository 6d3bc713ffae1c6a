"""Arrivals, routes, corrections and commands as the library grows, and what the idle daemon costs."""

import os
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import count, product
from pathlib import Path
from statistics import median, quantiles

from benchmarks.libraries import COMMAND, HOME, picture, synthetic_library, write_card
from benchmarks.measuring import Running, command_seconds, daemon, row, seconds
from photoevents.demo.samples import jpeg
from photoevents.service.location import locate
from tests.harness import put

SIZES = (1_000, 10_000, 100_000, 1_000_000)
BASE, WHOLE = 10_000, 100_000
_serial = count(int(time.time() * 1000))

Times = defaultdict[str, defaultdict[int, list[float]]]


def main(scratch: Path, sizes: Sequence[int] = SIZES) -> None:
    libraries = {size: scratch / str(size) / "Events" for size in sizes}
    for size, library in libraries.items():
        if not library.exists():
            took = seconds(lambda: synthetic_library(library.parent, size))  # noqa: B023
            row(f"writing and importing {size:,} tiny photos", f"{took / size * 1e6:.0f} µs each")
    times: Times = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        daemons = {size: stack.enter_context(daemon(path, path.parent / "inbox")) for size, path in libraries.items()}
        for running in daemons.values():
            running.wait_until_idle()
        # The sizes take turns, so that a noisy minute slows them all.
        for turn in range(21):
            for size, running in daemons.items():
                for work, took in (*_arrival(running, turn), *_routes(running, turn)):
                    times[work][size].append(took)
        _commands(libraries, times, "with a daemon")
        _start_up(libraries[max(sizes)], "with a daemon")
        for size, running in daemons.items():
            _reselection(running, size)
            _idle(running, size)
    _commands(libraries, times, "alone")
    _table(times, sizes)
    _start_up(libraries[max(sizes)], "alone")
    _regrouping(libraries[max(sizes)], max(sizes))
    _after_refile(libraries[max(sizes)], max(sizes))
    _whole_library(libraries[WHOLE], WHOLE)
    _crowds(scratch / "crowds")


def _crowds(scratch: Path, sizes: Sequence[int] = (300, 30_000)) -> None:
    """One arrival in a crowded event, and in a crowded Undated folder."""
    times: Times = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        daemons = {}
        for size in sizes:
            library = synthetic_library(scratch / str(size), size + 2000, big_event=size)
            for number in range(size):
                put(scratch / "scans" / f"scan{number}.jpg", jpeg(None, salt=number))
            command_seconds([*COMMAND, "import", scratch / "scans", "--mode", "move", "--library", library])
            daemons[size] = stack.enter_context(daemon(library, library.parent / "inbox"))
        for _, (size, running) in product(range(11), daemons.items()):
            end, number = datetime.fromisoformat(running.client.call("current")["end"]), next(_serial)
            arrivals = {
                "an event": picture((end + timedelta(seconds=3), HOME), number),
                "Undated": jpeg(None, salt=number),
            }
            for where, content in arrivals.items():
                running.wait_until_idle()
                ticks = running.processor_seconds()
                (running.inbox / f"LATE_{next(_serial)}.JPG").write_bytes(content)
                running.wait_until_idle()
                times[where][size].append(running.processor_seconds() - ticks)
    for where, by_size in times.items():
        few, many = (median(by_size[size]) * 1000 for size in sizes)
        row(
            f"one arrival in {where} of {sizes[1]:,}",
            f"{many:.0f} ms of CPU, {many / few:.2f} times that at {sizes[0]}",
        )
    shutil.rmtree(scratch)


def _events_around(running: Running, share: float, turn: int) -> list[dict]:
    """A few neighbouring events, early, in the middle or late in the timeline."""
    client = running.client
    first, last = (
        datetime.fromisoformat(e["start"]) for e in (client.call("events")["events"][0], client.call("current"))
    )
    since = first + (last - first - timedelta(days=16)) * (share + turn / 21 * 0.1)
    events = client.call("events", limit=12, **{"from": since.isoformat(timespec="seconds")})["events"]
    return [event for event in events if not event["snapshots"]]


def _arrival(running: Running, turn: int) -> Iterator[tuple[str, float]]:
    for where, share in (("early", 0.0), ("middle", 0.45), ("late", 0.9)):
        event, number = _events_around(running, share, turn)[0], next(_serial)
        content = picture((datetime.fromisoformat(event["end"]) + timedelta(seconds=9), HOME), number)
        stream = running.client.follow(running.client.call("status")["seq"])
        ticks = running.processor_seconds()
        (running.inbox / f"LATE_{number}.JPG").write_bytes(content)
        wait = seconds(lambda: next(stream))  # noqa: B023
        yield "arrival: close to change", wait
        yield f"arrival, {where}: processor time", running.processor_seconds() - ticks


def _routes(running: Running, turn: int) -> Iterator[tuple[str, float]]:
    call = running.client.call
    event, other, *_ = _events_around(running, 0.45, turn)
    photo = call("event", id=event["id"])["photos"][2]["id"]
    week = {"from": event["start"], "to": other["end"]}
    reads: dict[str, Callable[[], object]] = {
        "GET status": lambda: call("status"),
        "GET a page of events": lambda: call("events", **{"from": event["start"]}),
        "GET an event": lambda: call("event", id=event["id"], limit=20),
        "GET changes": lambda: call("changes"),
        "GET the tree of two events": lambda: call("tree", **week),
    }
    yield from ((work, seconds(read)) for work, read in reads.items())
    corrections = {
        "rename": {"id": event["id"], "name": "Picnic"},
        "split": {"id": event["id"], "photo": photo},
        "merge": {"events": [event["id"], other["id"]]},
        "move": {"photos": [photo], "event": other["id"]},
        "shift": {"photo": photo, "by": "+1h"},
    }
    for name, fields in corrections.items():
        yield name, seconds(lambda: call(name, **fields))  # noqa: B023
        yield "undo", seconds(lambda: call("undo"))


def _commands(libraries: dict[int, Path], times: Times, how: str) -> None:
    for _ in range(5):
        for size, library in libraries.items():
            card = write_card(library.parent / "card", [(datetime(2025, 12, 20, 12), HOME)], first=next(_serial))
            for words in (["status"], ["rename", "7", "Walk"], ["undo"], ["import", card]):
                took = command_seconds([*COMMAND, *words, "--library", library])
                times[f"`{words[0]}`, {how}"][size].append(took)
            shutil.rmtree(card)


def _table(times: Times, sizes: Sequence[int]) -> None:
    row("median ms at", "".join(f"{size:>11,}" for size in sizes) + f"   largest / {BASE:,}")
    for work, by_size in times.items():
        medians = {size: median(by_size[size]) * 1000 for size in sizes}
        row(work, "".join(f"{ms:>11.1f}" for ms in medians.values()) + f"{medians[max(sizes)] / medians[BASE]:>11.2f}")
    waits = times["arrival: close to change"]
    row(
        "arrival: 95th percentile",
        "".join(f"{quantiles(waits[size], n=20)[-1] * 1000:>11.1f}" for size in sizes),
    )


def _reselection(running: Running, size: int) -> None:
    list(_arrival(running, 0))  # or else there would be nothing to do
    with ThreadPoolExecutor(1) as pool:
        rescale = pool.submit(seconds, lambda: running.client.call("rescale"))
        answers = [seconds(lambda: running.client.call("status"))]
        while not rescale.done():
            time.sleep(0.05)
            answers.append(seconds(lambda: running.client.call("status")))
    row(f"reselection at {size:,}", f"{rescale.result():.2f} s; slowest status meanwhile {max(answers):.2f} s")


def _idle(running: Running, size: int, *, duration: int = 10) -> None:
    running.wait_until_idle()
    before = running.wake_ups(), running.processor_seconds()
    time.sleep(duration)
    wake_ups, used = running.wake_ups() - before[0], running.processor_seconds() - before[1]
    measured = (
        f"{running.megabytes():.0f} MB, {wake_ups / duration:.1f} wake-ups a second, {used / duration:.2%} of a core"
    )
    row(f"the idle daemon at {size:,}", measured)


def _start_up(library: Path, how: str) -> None:
    commands = {"click": [sys.executable, "-c", "import click"], "--help": [*COMMAND, "--help"]}
    commands["status"] = [*COMMAND, "status", "--library", str(library)]
    samples = [{name: command_seconds(words) for name, words in commands.items()} for _ in range(21)]
    took = {name: median(sample[name] for sample in samples) for name in commands}
    for name in ("--help", "status"):
        row(
            f"`{name}`, {how}",
            f"{took[name] * 1000:.0f} ms, {took[name] / took['click']:.2f} times importing click",
        )


def _regrouping(library: Path, size: int) -> None:
    """A change of settings computes the tree, the scale and every cut afresh."""
    config = library.parent / "nudged.toml"
    config.write_text("granularity = 0.01\n")
    nothing = library.parent / "empty"
    os.makedirs(nothing, exist_ok=True)
    took = command_seconds([*COMMAND, "import", nothing, "--library", library, "--config", config])
    row(f"a full rebuild of the tree and the events at {size:,}", f"{took:.2f} s, start-up included")
    command_seconds([*COMMAND, "import", nothing, "--library", library])


def _after_refile(library: Path, size: int) -> None:
    """Whether the daemon gives back the memory of its largest job."""
    with daemon(library, library.parent / "inbox") as running:
        running.wait_until_idle()
        took = seconds(lambda: running.client.call("refile"))
        running.wait_until_idle()
        memory = f"{running.megabytes('VmHWM'):.0f} MB at most and {running.megabytes():.0f} MB afterwards"
    row(f"`refile` in the daemon at {size:,}", f"{took:.0f} s, {memory}")


def _whole_library(library: Path, size: int) -> None:
    """The commands that go through every event or every file."""
    for words in (["events"], ["refile"], ["learn"], ["verify"]):
        row(f"`{words[0]}` at {size:,}", f"{command_seconds([*COMMAND, *words, '--library', library]):.2f} s")
    shutil.rmtree(locate(str(library)).data_folder)
    took = command_seconds([*COMMAND, "status", "--library", library])
    row(f"indexing {size:,} photos after a lost database", f"{took:.1f} s")
    shutil.rmtree(locate(str(library)).data_folder)  # its events are settled now, so it can't be timed again
    shutil.rmtree(library.parent)
