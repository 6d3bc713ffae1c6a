"""When this process may fork. A child would wait for ever on a lock that another thread held just then."""

import sys
import threading

NO_FORK = threading.Lock()
"""Hold it to fork, or to keep others from forking."""


class Bystander(threading.Thread):
    """A thread that holds `NO_FORK` whenever it does anything but sleep."""


def can_fork() -> bool:
    """Whether it is safe once `NO_FORK` is held. The system libraries of macOS never allow it."""
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    return sys.platform == "linux" and all(isinstance(thread, Bystander) for thread in others)
