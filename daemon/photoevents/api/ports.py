"""Taking the light table's port."""

import errno
import random
import socket

from photoevents.errors import BadInput, Busy

# Below those that systems hand to outgoing connections, one of which could be in the way at the next start.
_OUR_PORTS = range(20_000, 32_000)
_TRIES = 100


def bind(host: str, port: int) -> socket.socket | None:
    """A listening socket, or None if another program has the port."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return None
        cause = str(error.strerror).partition(" (while")[0]
        raise BadInput(f"Cannot listen at {host}, port {port}: {cause}. Check the setting `listen`.") from None


def bind_any(host: str) -> socket.socket:
    """A listening socket on a port that is likely to be free at the next start too."""
    for port in random.sample(_OUR_PORTS, _TRIES):
        if listener := bind(host, port):
            return listener
    raise Busy(f"Found no free port at {host}. Choose one with the setting `listen`.")
