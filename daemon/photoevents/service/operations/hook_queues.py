"""What each hook has still to hear, kept in the library's data folder so that a restart loses nothing.

Changes are numbered by the feed. The replies of imports are numbered files here, such as `7.json`, which stay until
every hook has had them. Each hook has a file with the number of the last one that it took. That file is named for
the hook's `on` and a digest of its command.
"""

import fcntl
import json
import os
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
lazy from hashlib import sha256

from photoevents import system
from photoevents.caches import write_private
from photoevents.service.faults import pausing
from photoevents.service.location import Location
from photoevents.service.replies import Reply
from photoevents.settings import Hook
from photoevents_store import Store

_CHANGES_AT_ONCE, _IMPORTS_AT_ONCE = 5000, 100


class HookQueues:
    """`enrol` and `add_import` are for the holder of the library's lock. Any thread may call the rest."""

    def __init__(self, location: Location) -> None:
        self._database = location.database
        self._folder = Path(location.data_folder, "hooks")

    def enrol(self, hooks: Collection[Hook], *, forget_others: bool = False) -> None:
        """A new hook starts from now. One that replaces another, as after a typo, carries on where that stopped."""
        for on in ("changed", "imported"):
            known = self._positions(on)
            wanted = {self._file(hook) for hook in hooks if hook.on == on}
            new, others = wanted - known.keys(), known.keys() - wanted
            for file in new:
                self._folder.mkdir(exist_ok=True)
                _write_position(file, min(known[other] for other in others) if others else self._latest(on))
                _sync(self._folder)
            for file in others if new or forget_others else ():
                file.unlink()
        self._drop_heard_imports()

    def add_import(self, reply: Reply) -> None:
        """Keep an import's reply, if any hook waits for such."""
        if self._positions("imported"):
            file = self._folder / f"{self._latest('imported') + 1}.json"
            write_private(file, json.dumps(reply).encode())
            _sync(file)
            _sync(self._folder)

    @contextmanager
    def claimed(self, hook: Hook) -> Iterator[bool]:
        """False if another process is running the hook, such as the one whose hook has started this one."""
        self._folder.mkdir(exist_ok=True)
        with self._file(hook).open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_ours = True
            except BlockingIOError:
                is_ours = False
            yield is_ours

    def waiting(self, hook: Hook) -> dict[int, bytes]:
        """The hook's next batch, in order: a line of JSON by its number."""
        position = _read_position(self._file(hook))
        if hook.on == "imported":
            numbers = sorted(number for number in self._imports() if number > position)[:_IMPORTS_AT_ONCE]
            return {number: (self._folder / f"{number}.json").read_bytes() for number in numbers}
        with self._store() as store:
            is_other_feed = position > store.feed.published()  # the database was put back from a backup
            changes = store.feed.since(0 if is_other_feed else position, _CHANGES_AT_ONCE)
        return {change["seq"]: json.dumps(change).encode() for change in changes}

    def advance(self, hook: Hook, number: int) -> None:
        """The hook has taken everything up to this number."""
        _write_position(self._file(hook), number)
        self._drop_heard_imports()

    def _file(self, hook: Hook) -> Path:
        return self._folder / f"{hook.on}-{sha256(json.dumps(hook.run).encode()).hexdigest()[:16]}"

    def _positions(self, on: str) -> dict[Path, int]:
        return {file: _read_position(file) for file in self._folder.glob(f"{on}-*")}

    def _imports(self) -> list[int]:
        return [int(file.stem) for file in self._folder.glob("[0-9]*.json")]

    def _latest(self, on: str) -> int:
        if on == "imported":  # the files first, since one is dropped only after the positions have passed it
            return max([*self._imports(), *self._positions(on).values()], default=0)
        with self._store() as store:
            return store.feed.published()

    def _drop_heard_imports(self) -> None:
        numbers, positions = self._imports(), self._positions("imported").values()
        for number in numbers:
            if all(position >= number for position in positions):
                (self._folder / f"{number}.json").unlink(missing_ok=True)

    @contextmanager
    def _store(self) -> Iterator[Store]:
        with pausing(), closing(Store(self._database)) as store, store.transaction(write=False):
            yield store


def queue_reply(location: Location, reply: Reply) -> Reply:
    """Keep an import's reply for the `imported` hooks. The import has happened, so a fault only adds a note."""
    try:
        HookQueues(location).add_import(reply)
    except OSError as error:
        return reply | {"notes": [*reply["notes"], f"The hooks won't hear of this import: {error.strerror}."]}
    return reply


def _read_position(file: Path) -> int:
    """A position that a power cut has lost is the beginning: a hook may hear something twice, but misses nothing."""
    text = file.read_bytes().strip()
    return int(text) if text.isdigit() else 0


def _write_position(file: Path, number: int) -> None:
    """In place and at one width, because the file is also the hook's lock."""
    with open(os.open(file, os.O_WRONLY | os.O_CREAT, 0o600), "wb", buffering=0) as stream:
        stream.write(b"%20d\n" % number)
        system.flush(stream.fileno())


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        system.flush(descriptor)
    finally:
        os.close(descriptor)
