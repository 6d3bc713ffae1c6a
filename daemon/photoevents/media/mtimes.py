"""Telling a modification time that dates a photo from one that only says when it was copied."""

import ctypes
import os
import struct
import time
from functools import cache
from typing import Any

from photoevents.media.facts import Clock
from photoevents.media.stamps import Stamp, stamp_at

SLACK_SECONDS = 60  # a guess that allows for coarse time stamps, and for a server's clock being a little off

_FAT_ZERO = 315_532_800 + 2 * 86_400  # 1980-01-01 in any zone, which is FAT's and ZIP's "no time"
_FAT_TICK_NS = 10_000_000
_CARD_FOLDERS = frozenset({"DCIM", "PRIVATE", "AVCHD", "MP_ROOT", "SD_VIDEO"})
_AT_FDCWD, _STATX_BTIME = -100, 0x800
_STATX = struct.Struct("=I28xQ40xq168x")  # the fields that were filled, the inode and the birth time


def real_mtime(path: str, stat: os.stat_result) -> Stamp | None:
    """The modification time, unless writing the file here is what set it."""
    seconds = stat.st_mtime_ns // 10**9
    if seconds < _FAT_ZERO or not (stamp := stamp_at(seconds, Clock.UTC)):
        return None
    if _is_on_card(path, stat):
        return on_machine_clock(stamp)  # a card holds the camera's wall clock, and no zone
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
