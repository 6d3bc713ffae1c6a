"""Event detection: timestamps in, events out, with no I/O. Start with `find_events`.

Nothing is imported until it is used, so that the command line can list the methods without numpy.
"""

lazy from photoevents.detect.finding import find_events

__all__ = ["find_events"]
