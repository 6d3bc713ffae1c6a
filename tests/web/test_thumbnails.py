"""Serving thumbnails: the route, the workers and the cache."""

import asyncio
import io
import os
import signal
import struct
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from PIL import Image

from photoevents.demo.samples import exif_block, jpeg
from photoevents.thumbnails.cache import ThumbnailCache
from photoevents.thumbnails.pool import ThumbnailPool
from tests.harness import put, wait_for
from tests.media import builders
from tests.web.driver import Listener

TAKEN = datetime(2024, 5, 3, 10)
BLOCK = bytes(4094) + b"\xff\xd9"
needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self/task"), reason="reads /proc")


def has_ended(pid):
    """A zombie counts: whoever inherits it may be slow to reap it."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def workers_of(pid):
    """Those that are running, and not merely waiting to be reaped."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == pid and b"thumbnails.worker" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def sideways_jpeg():
    exif = Image.Exif()
    exif.load(exif_block(TAKEN))
    exif[0x0112] = 6
    return builders.encode(Image.new("RGB", (3000, 1500), "teal"), "JPEG", exif=exif)


def oversized_png():
    whole = builders.png(TAKEN + timedelta(minutes=2))
    return whole[:8] + builders.png_chunk(b"IHDR", struct.pack(">II", 60_000, 60_000) + whole[24:29]) + whole[33:]


def test_each_photo_is_shown_by_whichever_of_its_files_can_be(home, daemon):
    later = TAKEN + timedelta(minutes=1)
    put(home.card / "TURNED.JPG", sideways_jpeg())
    put(home.card / "PAIR.JXL", builders.jxl(later))
    put(home.card / "PAIR.DNG", builders.dng(later, preview=builders.encode(builders.picture((90, 60)), "JPEG")))
    put(home.card / "HUGE.PNG", oversized_png())
    put(home.card / "CLIP.MOV", builders.mov(TAKEN + timedelta(minutes=3)))
    home.take()
    ids = {Path(photo["path"]).name: photo["id"] for photo in home.call("current")["photos"]}
    listener = Listener.of(daemon.start())

    def shown(name, size="small"):
        reply = listener.ask(f"/v1/photos/{ids[name]}/thumbnail?size={size}")
        return Image.open(io.BytesIO(reply.body)).size if reply.status == 200 else reply.status

    assert {name: shown(name) for name in ids} == {
        "TURNED.JPG": (160, 320),
        "PAIR.JXL": (90, 60),
        "HUGE.PNG": 404,
        "CLIP.MOV": 404,
    }
    assert (shown("TURNED.JPG", "large"), shown("TURNED.JPG", "9999")) == ((1024, 2048), 400)

    cache = ThumbnailCache().folder
    wait_for(lambda: len(list(cache.glob("*.jpg"))) == 3)
    assert {path.stat().st_mode & 0o077 for path in (cache, *cache.iterdir())} == {0}
    os.rename(home.library, home.root / "unmounted")
    assert shown("TURNED.JPG") == (160, 320)


@needs_proc
def test_workers_keep_pillow_out_of_the_daemon_and_end_with_it(two_events, daemon):
    listener, pid = Listener.of(daemon.start()), daemon.process.pid
    assert workers_of(pid) == []
    assert listener.ask("/v1/photos/1/thumbnail").status == 200
    (worker,) = workers_of(pid)
    assert os.getpriority(os.PRIO_PROCESS, worker) >= min(os.getpriority(os.PRIO_PROCESS, pid) + 10, 19)
    assert "/PIL/" not in Path(f"/proc/{pid}/maps").read_text()
    daemon.kill()
    wait_for(lambda: has_ended(worker))


@needs_proc
def test_a_crash_costs_one_thumbnail_and_an_idle_worker_ends(tmp_path):
    path = str(put(tmp_path / "a.jpg", jpeg(TAKEN)))

    async def scenario():
        pool = ThumbnailPool(idle_seconds=0.05)
        first = await pool.make(path, 32)
        (worker,) = workers_of(os.getpid())
        os.kill(worker, signal.SIGKILL)
        assert await pool.make(path, 32) is None
        assert await pool.make(path, 32) == first
        await asyncio.to_thread(wait_for, lambda: not workers_of(os.getpid()))
        await pool.close()

    asyncio.run(scenario())


def test_the_cache_stays_within_its_bound_and_keeps_what_was_used_last():
    cache = ThumbnailCache(most_bytes=20 * len(BLOCK))
    for number in range(60):
        cache.put(str(number), 320, BLOCK)
        os.utime(cache.folder / f"{number}-320.jpg", (number, number))
        assert cache.get("0", 320) == BLOCK
        assert len(list(cache.folder.iterdir())) <= 20
    assert (cache.get("1", 320), cache.get("59", 320), cache.get("59", 2048)) == (None, BLOCK, None)


def test_a_damaged_or_unwritable_cache_only_misses():
    cache = ThumbnailCache()
    put(cache.folder, b"a file where the folder should be")
    cache.put("a", 320, BLOCK)
    assert cache.get("a", 320) is None
    cache.folder.unlink()
    cache.put("a", 320, BLOCK[:100])
    assert cache.get("a", 320) is None
