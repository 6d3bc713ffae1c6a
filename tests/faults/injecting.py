"""Standing between the product and the system: every file call and SQL statement passes an observer."""

import builtins
import concurrent.futures
import errno
import io
import os
import sqlite3
import sys
from contextlib import contextmanager
from typing import NamedTuple

import pytest

from photoevents import system
from photoevents.service.intake import library_copies
from photoevents.service.operations import file_rounds
from photoevents.service.reading import workers
from photoevents_store.connection import Connection

CHANGES = {
    os: ("write", "ftruncate", "fsync", "rename", "replace", "link", "symlink", "unlink", "mkdir", "rmdir", "utime"),
    system: ("rename_exclusive", "flush_file_system"),
    Connection: ("commit",),
}
LOOKS = {
    os: ("open", "close", "stat", "lstat", "fstat", "listdir", "scandir", "readlink"),
    Connection: ("run", "run_each", "abandon"),
}


class Crash(BaseException):
    """The process has ended. Every later call raises it too, so no clean-up takes effect."""


def crash():
    raise Crash


class Call(NamedTuple):
    name: str
    changes: bool
    paths: tuple[str, ...]  # none for SQL


class _Inline(concurrent.futures.Executor):
    """In place of threads and processes, so that the nth call is the same in every run."""

    def __init__(self, *_):
        pass

    def submit(self, function, *arguments):
        future = concurrent.futures.Future()
        future.set_result(function(*arguments))
        return future


def _paths(name, arguments):
    return tuple(
        _readlink(f"/proc/self/fd/{each}") if isinstance(each, int) else str(each)
        for each in arguments[: 2 if name in ("rename", "replace", "link", "symlink", "rename_exclusive") else 1]
    )


_readlink = os.readlink


@contextmanager
def intercepting(root, observer):
    """`observer(call, proceed)` stands in for each call below `root`. Its own calls aren't intercepted."""
    busy = False

    def observed(name, changes, paths, proceed):
        nonlocal busy
        if busy or (paths and not any(path.startswith(str(root)) for path in paths)):
            return proceed()
        busy = True
        try:
            return observer(Call(name, changes, paths), proceed)
        finally:
            busy = False

    def wrapped(owner, name, changes):
        real = getattr(owner, name)

        def call(*arguments, **options):
            paths = () if owner is Connection else _paths(name, arguments)
            creates = name == "open" and bool(arguments[1] & os.O_CREAT)
            return observed(name, changes or creates, paths, lambda: real(*arguments, **options))

        return call

    class File(io.FileIO):
        def readinto(self, buffer):
            return observed("read", False, _paths("read", [self.fileno()]), lambda: io.FileIO.readinto(self, buffer))

        read, readall = io.RawIOBase.read, io.RawIOBase.readall

    def opened(file, mode="r", buffering=-1, *arguments, real=builtins.open, **options):
        if mode != "rb" or "opener" in options:
            return real(file, mode, buffering, *arguments, **options)
        raw = observed("open", False, _paths("open", [file]), lambda: File(file, **options))
        return io.BufferedReader(raw) if buffering else raw

    with pytest.MonkeyPatch.context() as patch:
        for table in (CHANGES, LOOKS):
            for owner, names in table.items():
                for name in names:
                    patch.setattr(owner, name, wrapped(owner, name, table is CHANGES))
        patch.setattr(builtins, "open", opened)
        for module in (file_rounds, library_copies, workers):
            patch.setattr(module, "ThreadPoolExecutor", _Inline)
        patch.setattr(workers, "ProcessPoolExecutor", _Inline)
        yield


@contextmanager
def files_opened(root):
    """Gives the names of the files below `root` that are opened meanwhile."""
    names = set()

    def note(call, proceed):
        if call.name == "open" and os.path.isfile(call.paths[0]):
            names.add(os.path.basename(call.paths[0]))
        return proceed()

    with intercepting(root, note):
        yield names


@contextmanager
def meanwhile(root, name, path, action, *, number=1):
    """Do something just before the nth call of that name on a path that ends so."""
    seen = 0

    def observe(call, proceed):
        nonlocal seen
        if call.name == name and any(each.endswith(str(path)) for each in call.paths):
            seen += 1
            if seen == number:
                action()
        return proceed()

    with intercepting(root, observe):
        yield
    assert seen >= number, f"there was no {name} of {path}"


def failure(call, code=errno.EIO):
    if call.paths:
        return OSError(code, os.strerror(code), call.paths[0])
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR
    return error


def call_site(depth):
    """The product's innermost lines on the stack."""
    frame, site = sys._getframe(), []
    while frame and len(site) < depth:
        if frame.f_globals.get("__name__", "").startswith("photoevents"):
            site.append((frame.f_code, frame.f_lineno))
        frame = frame.f_back
    return tuple(site)


class Fault:
    """Fails the nth of the calls that it counts: `once`, `lasting` from then on, or by a `crash`."""

    def __init__(self, number, kind, *, after, counts=lambda call: True):
        self.left, self.kind, self.after, self.counts = number, kind, after, counts
        self.struck = None

    def __call__(self, call, proceed):
        if self.struck is None and self.counts(call):
            self.left -= 1
            if self.left == 0:
                self.struck = call
                self._fail(call, proceed, after=self.after)
        elif self.struck and self.kind != "once":
            self._fail(call, proceed, after=False)
        return proceed()

    def _fail(self, call, proceed, *, after):
        if after or call.name == "close":  # Linux frees a descriptor even when `close` fails
            try:
                result = proceed()
            except OSError:
                result = None
            if call.name == "open" and isinstance(result, int):
                os.close(result)
            elif hasattr(result, "close"):
                result.close()
        raise Crash if self.kind == "crash" else failure(call)
