"""The `listen` setting: where the light table listens, and which names a browser may call it by."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from photoevents.errors import BadInput

LOOPBACK = "127.0.0.1"
_EVERY_INTERFACE = {"0.0.0.0": LOOPBACK, "::": "::1"}  # each with the loopback address that it includes
_HOST_AND_PORT = re.compile(r"(?P<host>[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?")
_USUAL_PORTS = {"http": 80, "https": 443}
_EXAMPLES = 'Write "0.0.0.0:8765" for your network, or ["127.0.0.1:8765", "https://photos.example.org"] for a proxy.'


@dataclass(frozen=True)
class Address:
    host: str = LOOPBACK
    port: int | None = None  # None leaves the choice to us
    proxies: tuple[str, ...] = ()  # the origins at which reverse proxies pass requests on

    def answers_to(self, host_header: str, reached_at: str) -> bool:
        """Whether a request's `Host` names us. Any other may be a foreign site's name, made to point here.

        Any port will do, since an SSH forward has its own. `reached_at` is our end of the connection.
        """
        match = _HOST_AND_PORT.fullmatch(host_header.lower())
        if not match:
            return False
        name = match["host"].strip("[]")
        names = {"localhost", self.host, reached_at, *(urlsplit(proxy).hostname for proxy in self.proxies)}
        if not is_loopback(self.host):
            machine = _machine_name()
            names |= {machine, f"{machine.partition('.')[0]}.local"}
        return name in names or is_loopback(name)

    def origins(self, port: int) -> list[str]:
        """Where a browser finds the page: first from this machine, and then from others."""
        hosts = [_EVERY_INTERFACE[self.host], _machine_name()] if self.host in _EVERY_INTERFACE else [self.host]
        bracketed = [f"[{host}]" if ":" in host else host for host in hosts]
        return [*(f"http://{host}:{port}" for host in bracketed), *self.proxies]


def parse_listen(setting: str | tuple[str, ...]) -> Address:
    """The setting lists at most one `HOST:PORT`, and the URL of each proxy."""
    entries = [entry.strip().lower() for entry in ([setting] if isinstance(setting, str) else setting)]
    proxies = tuple(_origin(entry) for entry in entries if "://" in entry)
    own = [entry for entry in entries if "://" not in entry]
    if len(own) > 1:
        raise BadInput(f"`listen` has {len(own)} addresses to listen at, and takes one. {_EXAMPLES}")
    if proxies and not own:
        raise BadInput(f"`listen` has a proxy's URL, but no HOST:PORT to listen at. {_EXAMPLES}")
    if not own:
        return Address()
    host, port = _host_and_port(own[0])
    return Address(host=host.strip("[]"), port=port, proxies=proxies)


def is_loopback(host: str) -> bool:
    """Whether a name or an IP address always stands for the machine that uses it."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _machine_name() -> str:
    return socket.gethostname().lower()


def _host_and_port(text: str) -> tuple[str, int | None]:
    match = _HOST_AND_PORT.fullmatch(text)
    if not match or match["host"].isdigit():
        raise BadInput(f"`listen` has {text!r}, which isn't HOST:PORT. {_EXAMPLES}")
    port = int(match["port"]) if match["port"] else None
    if port is not None and not 0 < port < 65536:
        raise BadInput(f"`listen` has the port {port}, and ports go from 1 to 65535.")
    return match["host"], port


def _origin(url: str) -> str:
    """As a browser spells it in `Origin`."""
    scheme, _, rest = url.removesuffix("/").partition("://")
    if scheme not in _USUAL_PORTS or "/" in rest:
        raise BadInput(f"`listen` has {url!r}. A proxy's URL starts with http:// or https://, and has no path.")
    host, port = _host_and_port(rest)
    return f"{scheme}://{host}" if port in (None, _USUAL_PORTS[scheme]) else f"{scheme}://{host}:{port}"
