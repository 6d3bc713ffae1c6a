"""Event detection: timestamps in, events out, with no I/O. Start with `find_events`.

Nothing is imported until it is used, so that the command line can list the methods without numpy.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from photoevents.detect.finding import find_events

__all__ = ["find_events"]


def __getattr__(name: str) -> object:
    if name == "find_events":
        from photoevents.detect.finding import find_events

        return find_events
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
