"""What the writer is doing now. The writer sets it, and `status` and the progress bar read it."""

from collections.abc import Callable
from dataclasses import dataclass, field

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
    stopping: bool = False
    count_pending: Callable[[], int] = int
    on_publish: Callable[[], object] = lambda: None

    def progress_reply(self) -> dict[str, str | int] | None:
        progress = self.progress
        return {"what": progress.what, "done": progress.done, "total": progress.total} if progress else None

    def pending(self) -> int:
        """The files that are seen and not yet filed: in the inboxes, and of an import under way."""
        progress = self.progress
        importing = max(progress.total - progress.done, 1) if progress and progress.what == IMPORTING else 0
        return self.count_pending() + importing
