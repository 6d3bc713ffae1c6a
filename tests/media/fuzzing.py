"""Damages files at random and checks what the readers make of them.

For a long run: `python -m tests.media.fuzzing SECONDS [FILE...]`, where the files are further seeds.
"""

import random
import sys
import time
from pathlib import Path

from msgspec.structs import astuple

from photoevents.media.facts import Kind, TimeSource
from photoevents.times import HOUR, format_time
from tests.media.support import one_of_each, read_bytes

NUMBERS = (0, 1, 2, 7, 8, 9, 16, 0x7F, 0xFF, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFF0, 0xFFFFFFFF, 2**63 - 1, 2**64 - 1)


def damage(content, rng):
    data = bytearray(content)
    for _ in range(rng.choice((1, 1, 2, 4, 16))):
        # Structure lies near a file's ends.
        distance = int(len(data) ** rng.random())
        start = rng.choice((distance, distance, len(data) - distance, rng.randint(0, len(data))))
        width = rng.choice((1, 1, 2, 4, 8))
        match rng.randrange(8):
            case 0 | 1 | 2:
                data[start : start + width] = rng.randbytes(width)
            case 3 | 4:
                number = rng.choice(NUMBERS) % 256**width
                data[start : start + width] = number.to_bytes(width, rng.choice(("big", "little")))
            case 5:
                del data[start : start + rng.choice((width, len(data)))]
            case 6:
                data[start:start] = data[start : start + rng.randrange(200)] * rng.choice((1, 100))
            case 7:
                data[start:] = bytes(len(data[start:]))
    return bytes(data)


def check(content, name):
    facts, problem, _, tags, _ = astuple(read_bytes(content, name))
    assert (facts.seconds is None) == (facts.time_source is TimeSource.NONE)
    assert facts.seconds is None or "1826" <= format_time(facts.seconds) < "2200"
    assert abs(facts.offset_seconds or 0) <= 14 * HOUR
    assert (facts.lat is None) == (facts.lon is None)
    assert abs(facts.lat or 0) <= 90
    assert abs(facts.lon or 0) <= 180
    assert all(text.isprintable() and len(text) <= 161 for text in (facts.camera or "", problem or "", *tags))
    assert facts.kind is not Kind.OTHER, "a file with a photo's name was passed over"


def main():
    seeds = [*one_of_each().items(), *((path.name, path.read_bytes()) for path in map(Path, sys.argv[2:]))]
    runs, slowest, deadline = 0, 0.0, time.process_time() + float(sys.argv[1])
    while (started := time.process_time()) < deadline:
        rng = random.Random(runs)
        name, content = rng.choice(seeds)
        try:
            check(damage(content, rng), name)
        except Exception as error:
            print(f"Run {runs}, from {name}: {error!r}")
        runs, slowest = runs + 1, max(slowest, time.process_time() - started)
    print(f"{runs} runs; the slowest took {slowest * 1000:.0f} ms")


if __name__ == "__main__":
    main()
