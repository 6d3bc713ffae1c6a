"""Which user holds the other end of a TCP connection from this machine. Only Linux tells."""

import ipaddress
import os
import sys
from contextlib import suppress

type End = tuple[str, int]  # an IP address and a port

_LOCAL, _REMOTE, _USER, _INODE = 1, 2, 7, 9  # columns of /proc/net/tcp and tcp6


def is_own_connection(client: End, server: End) -> bool:
    """Whether this user holds the client's end, or root, who could read our files anyway. True except on Linux."""
    if sys.platform != "linux":
        return True
    clients, servers = _spellings(client), _spellings(server)
    for path in ("/proc/net/tcp", "/proc/net/tcp6"):
        with suppress(OSError), open(path) as table:
            for row in map(str.split, table):
                # A socket that has been closed has no inode, and is listed as root's, whoever held it.
                if row[_LOCAL] in clients and row[_REMOTE] in servers and row[_INODE] != "0":
                    return int(row[_USER]) in (os.geteuid(), 0)
    return False


def _spellings(end: End) -> set[str]:
    """As the tables write it: in words of four bytes. A client may reach an IPv4 address from an IPv6 socket."""
    host, port = end
    address = ipaddress.ip_address(host)
    forms = [address.packed]
    if address.version == 4:
        forms.append(ipaddress.IPv6Address(f"::ffff:{address}").packed)
    return {f"{_hexadecimal(packed)}:{port:04X}" for packed in forms}


def _hexadecimal(packed: bytes) -> str:
    return "".join(f"{word:08X}" for word in memoryview(packed).cast("I"))
