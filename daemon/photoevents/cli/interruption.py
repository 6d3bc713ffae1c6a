"""Ctrl-C during an import. It may be running in a daemon, which must be told to stop."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from photoevents.errors import PhotoEventsError
lazy from photoevents.api.client import Client

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def stopping_on_signals(client: Client) -> Iterator[str]:
    """Gives the ticket to send with the import, which the first signal then stops. A second one ends the command."""
    ticket = os.urandom(8).hex()
    handlers = ExitStack()

    def stop(*_: object) -> None:
        handlers.close()
        with suppress(PhotoEventsError):
            if client.call("stop_import", ticket=ticket)["begun"]:
                return  # its reply follows, and says what was filed
        raise KeyboardInterrupt

    with handlers:
        may_handle = threading.current_thread() is threading.main_thread()
        for number in _SIGNALS:
            if may_handle and signal.getsignal(number) != signal.SIG_IGN:  # `nohup` has SIGHUP ignored
                earlier = signal.signal(number, stop)
                handlers.callback(signal.signal, number, earlier)
        yield ticket
