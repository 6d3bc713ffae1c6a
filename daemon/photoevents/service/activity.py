"""What the writer is doing now. The writer sets it, and `status` and the progress bar read it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from photoevents.errors import Paused

IMPORTING = "Importing"


@dataclass
class Progress:
    what: str
    total: int
    done: int = 0


@dataclass
class Activity:
    running: bool = False  # a daemon holds the library
    inboxes: tuple[str, ...] = ()  # those being watched
    progress: Progress | None = None
    paused: str | None = None
    warnings: dict[str, str] = field(default_factory=dict)  # by subject, so that each can be lifted
    cards: list[dict[str, Any]] = field(default_factory=list)  # the verdict on each camera card
    stopping: bool = False
    ticket: str | None = None  # of the import under way
    stopped_tickets: set[str] = field(default_factory=set)  # of imports that are to stop, or not to begin
    count_pending: Callable[[], int] = lambda: 0  # the files and cards that wait for a daemon
    on_publish: Callable[[], object] = lambda: None

    @property
    def is_interrupted(self) -> bool:
        """Whether whoever asked for the import under way has asked for it to stop."""
        return self.ticket in self.stopped_tickets

    def check_not_interrupted(self) -> None:
        """An import calls this between its steps."""
        if self.is_interrupted:
            raise Paused("The import was stopped, and has removed nothing since. Run it again to file the rest.")

    @contextmanager
    def showing(self, progress: Progress) -> Iterator[None]:
        """Show this job's progress for a while, in place of that of any job around it."""
        outer, self.progress = self.progress, progress
        try:
            yield
        finally:
            self.progress = outer

    def progress_reply(self) -> dict[str, str | int] | None:
        """How far the job in hand has come, as `status` shows it."""
        progress = self.progress
        return {"what": progress.what, "done": progress.done, "total": progress.total} if progress else None

    def pending(self) -> int:
        """The files that are seen and not yet filed: in the inboxes, and of an import under way."""
        progress = self.progress
        importing = max(progress.total - progress.done, 1) if progress and progress.what == IMPORTING else 0
        return self.count_pending() + importing
