"""How a command reaches a library: through its daemon's socket, or else by opening it itself."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol

from photoevents.api.local import LocalClient
from photoevents.errors import Busy
from photoevents.service.location import locate
from photoevents.service.lock import Lock
from photoevents.service.replies import Reply
from photoevents.settings import Settings
lazy from photoevents.api.remote import RemoteClient

_DEAF_SECONDS = 15  # a daemon that is starting or stopping holds the lock without listening


class Client(Protocol):
    def call(self, name: str, /, **fields: Any) -> Reply:
        """Ask the route of that name. Fields that are None are left out."""

    def progress(self) -> Reply | None:
        """How far a long call has come. Another thread may ask."""

    def follow(self, since: int) -> Iterator[Reply]:
        """The changes after `since`, for as long as a daemon sends them."""


@contextmanager
def connect(
    settings: Settings,
    *,
    writes: bool,
    create: bool = False,
    look: bool = False,
    on_wait: Callable[[], None] = lambda: None,
) -> Iterator[Client]:
    """The daemon's client if one runs, or else a local one. Only a client that `writes` waits for the lock.

    `create` makes a missing library, and `look` takes in hand edits before a read. `on_wait` is called once if
    another command holds the library for long.
    """
    location = locate(settings.library, create=create)
    with closing(Lock(location)) as lock:
        tries, deaf_since = 0, 0.0
        while not (locked := lock.take()):
            if path := lock.socket_path():
                lock.check_daemon()
                if (remote := RemoteClient(path)).is_listening():
                    yield remote
                    return
                deaf_since = deaf_since or time.monotonic()
                if time.monotonic() - deaf_since > _DEAF_SECONDS:
                    raise Busy(f"A daemon holds {location.root}, but doesn't answer at {path}. Restart it.")
            elif not writes:
                break
            elif (tries := tries + 1) == 20:
                on_wait()
            time.sleep(0.05)
        with closing(LocalClient(location, settings)) as local:
            if locked and not writes:
                local.catch_up(look=look)
                lock.release()
            yield local
