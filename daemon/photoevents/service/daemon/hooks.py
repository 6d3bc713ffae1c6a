"""Telling the user's hooks of changes and imports. Each has a thread, so none holds up the writer or another hook.

A hook hears of everything at least once, in order. What it fails to take is offered again, also after a restart.
"""

import logging
import shlex
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from photoevents.errors import PhotoEventsError
from photoevents.service.daemon.hook_calls import call_hook
from photoevents.service.library import Library
from photoevents.service.location import Location
from photoevents.service.operations.hook_queues import HookQueues, queue_reply
from photoevents.service.replies import Reply
from photoevents.settings import Hook

log = logging.getLogger(__name__)

_QUIET_SECONDS, _LONGEST_GATHER_SECONDS = 0.8, 5.0  # a steady arrival is filed in a batch every 0.6 s
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 1.0, 300.0
_GRACE_SECONDS = 2.0  # for a call that is under way when the daemon stops


class Courier:
    """Takes to one hook what waits for it."""

    def __init__(self, hook: Hook, location: Location) -> None:
        self.hook, self._location, self._queues = hook, location, HookQueues(location)
        self.stopping = threading.Event()  # no further call is begun
        self._call_is_over = threading.Event()

    def deliver(self) -> str | None:
        """Call the hook until nothing waits. Returns a sentence if it has failed."""
        try:
            with self._queues.claimed(self.hook) as is_ours:
                if not is_ours:
                    raise PhotoEventsError("another photoevents is still running it")
                while batch := self._queues.waiting(self.hook):
                    self._call_is_over.clear()
                    if self.stopping.is_set():
                        break
                    self._location.check()  # a backup of an empty mount point would pass for a good one
                    call_hook(self.hook, batch.values(), self._location.root, self._call_is_over)
                    self._queues.advance(self.hook, max(batch))
        except (PhotoEventsError, OSError, UnicodeError) as error:  # the last is a word that the locale lacks
            program = shlex.quote(self.hook.run[0])  # the other words may hold a password
            return f"The `{self.hook.on}` hook {program} failed: {_cause(error)}. It will be tried again."
        return None

    def end_call(self) -> None:
        """Kill the command, if it is running."""
        self._call_is_over.set()


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error).rstrip(".")
    return f"{error.strerror} ({error.filename})" if error.filename else str(error.strerror)


class _HookThread(threading.Thread):
    def __init__(self, courier: Courier, report: Callable[[Hook, str | None], None]) -> None:
        super().__init__(name="hook")
        self.courier, self._report = courier, report
        self.news = threading.Event()
        self.news.set()  # something may have waited since the last run

    def run(self) -> None:
        stopping, retry_seconds = self.courier.stopping, _FIRST_RETRY_SECONDS
        while self._wait_for_lull():
            failure = self.courier.deliver()
            if stopping.is_set():
                return
            self._report(self.courier.hook, failure)
            if failure:
                stopping.wait(retry_seconds)
                self.news.set()
            retry_seconds = min(2 * retry_seconds, _LONGEST_RETRY_SECONDS) if failure else _FIRST_RETRY_SECONDS

    def _wait_for_lull(self) -> bool:
        """Wait for news, and then for the rest of its burst. False once the daemon stops."""
        self.news.wait()
        latest = time.monotonic() + _LONGEST_GATHER_SECONDS
        while self.news.is_set() and time.monotonic() < latest:
            self.news.clear()
            if self.courier.stopping.wait(_QUIET_SECONDS):
                return False
        return True


class Hooks:
    """All the hooks of a daemon."""

    def __init__(self, library: Library) -> None:
        self._location, self._warnings = library.location, library.activity.warnings
        self._hooks = distinct(library.settings.hook)
        self._threads = [_HookThread(Courier(hook, self._location), self._report) for hook in self._hooks]

    def start(self, *, forget_others: bool) -> None:
        """Before the writer starts, so that a new hook hears of all that it does."""
        with suppress(OSError, PhotoEventsError):  # each hook then meets the fault itself, and reports it
            HookQueues(self._location).enrol(self._hooks, forget_others=forget_others)
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """There may be something new."""
        for thread in self._threads:
            thread.news.set()

    def add_import(self, reply: Reply) -> None:
        """Pass on the reply of a card's import."""
        queue_reply(self._location, reply)
        self.wake()

    def stop(self) -> None:
        """A call that doesn't end soon is killed, and made again at the next start."""
        running = [thread for thread in self._threads if thread.is_alive()]
        for thread in running:
            thread.courier.stopping.set()
        self.wake()
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in running:
            thread.join(max(deadline - time.monotonic(), 0))
            thread.courier.end_call()
        for thread in running:
            thread.join()

    def _report(self, hook: Hook, failure: str | None) -> None:
        subject = f"hook {self._hooks.index(hook)}"
        if failure is None:
            self._warnings.pop(subject, None)
        elif self._warnings.get(subject) != failure:
            self._warnings[subject] = failure
            log.warning("%s", failure)


def distinct(hooks: tuple[Hook, ...]) -> list[Hook]:
    """A block that the settings repeat is one hook."""
    return list({(hook.on, hook.run): hook for hook in hooks}.values())
