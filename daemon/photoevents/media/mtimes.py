"""Telling a modification time that dates a photo from one that only says when it was copied."""

import ctypes
import os
import struct
import time
from datetime import datetime
from functools import cache
from typing import Any
lazy from zoneinfo import ZoneInfo

from photoevents.media.facts import Clock
from photoevents.media.stamps import Stamp, stamp_at
from photoevents.times import MINUTE

SLACK_SECONDS = 60  # a guess that allows for coarse time stamps, and for a server's clock being a little off

_FAT_ZERO = 315_532_800 + 2 * 86_400  # 1980-01-01 in any zone, which is FAT's and ZIP's "no time"
_FAT_TICK_NS = 10_000_000
_CARD_FOLDERS = frozenset({"DCIM", "PRIVATE", "AVCHD", "MP_ROOT", "SD_VIDEO"})
_MOUNTS = "/proc/self/mountinfo"
_AT_FDCWD, _STATX_BTIME = -100, 0x800
_STATX = struct.Struct("=I28xQ40xq168x")  # the fields that were filled, the inode and the birth time


def real_mtime(path: str, stat: os.stat_result) -> Stamp | None:
    """The modification time, unless writing the file here is what set it."""
    seconds = stat.st_mtime_ns // 10**9
    if seconds < _FAT_ZERO or not (stamp := stamp_at(seconds, Clock.UTC)):
        return None
    if _is_on_card(path, stat):
        return Stamp(seconds + _driver_offset(stat.st_dev))
    # Writing leaves the time between the file's birth and its last change. Any other time was set.
    # A chmod, a rename or a link moves only the last change.
    born = _birth_seconds(path, stat) or stat.st_ctime
    return None if born - SLACK_SECONDS <= seconds <= stat.st_ctime + SLACK_SECONDS else stamp


def on_machine_clock(stamp: Stamp) -> Stamp:
    if stamp.clock is not Clock.UTC:
        return stamp
    return Stamp(stamp.seconds + time.localtime(stamp.seconds).tm_gmtoff)


def _is_on_card(path: str, stat: os.stat_result) -> bool:
    """A card has FAT's coarse times, and a camera's folder at the top of the volume."""
    if stat.st_mtime_ns % _FAT_TICK_NS or stat.st_ctime_ns % _FAT_TICK_NS:
        return False
    parts = os.path.realpath(path).split(os.sep)
    return any(
        part.upper() in _CARD_FOLDERS and os.path.ismount(os.sep.join(parts[:depth]))
        for depth, part in enumerate(parts)
    )


def _driver_offset(device: int) -> int:
    """What a card's driver took off the camera's wall clock, which is all that FAT holds, to call it UTC.

    It is one offset for the whole card, whatever the season of a file.
    """
    kind, options = _mount_of(device)
    for option in options:
        if option.startswith("time_offset="):
            return int(option.partition("=")[2]) * MINUTE
    if "tz=UTC" in options or (kind == "exfat" and "sys_tz" not in options):
        return 0
    if kind in ("vfat", "msdos", "exfat"):
        zone = (ctypes.c_int * 2)()  # minutes west of Greenwich, as the kernel was told at boot
        ctypes.CDLL(None).gettimeofday(ctypes.create_string_buffer(16), zone)
        return -int(zone[0]) * MINUTE
    return _system_offset()  # FUSE and macOS


def _mount_of(device: int) -> tuple[str, list[str]]:
    """The kind of its file system, and the options that it is mounted with."""
    try:
        with open(_MOUNTS, errors="replace") as file:
            rows = [line.split() for line in file]
    except OSError:
        return "", []
    number = f"{os.major(device)}:{os.minor(device)}"
    return next(((row[row.index("-") + 1], row[-1].split(",")) for row in rows if row[2] == number), ("", []))


def _system_offset() -> int:
    """Of the computer now. A driver doesn't see the `TZ` that this program may have been given."""
    try:
        with open("/etc/localtime", "rb") as file:
            offset = datetime.now(ZoneInfo.from_file(file)).utcoffset()
    except OSError, ValueError:
        return 0
    return int(offset.total_seconds()) if offset else 0


def _birth_seconds(path: str, stat: os.stat_result) -> int | None:
    """Linux only. macOS moves the birth time back along with the modification time, so it shows nothing."""
    statx = _statx()
    result = ctypes.create_string_buffer(_STATX.size)
    if statx is None or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, result):
        return None
    filled, inode, seconds = _STATX.unpack(result.raw)
    return seconds if filled & _STATX_BTIME and inode == stat.st_ino else None


@cache
def _statx() -> Any:
    return getattr(ctypes.CDLL(None), "statx", None)
