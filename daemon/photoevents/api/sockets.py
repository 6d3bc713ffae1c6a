"""The daemon's Unix socket: where it goes, and binding it so that only the user can reach it."""

import os
import socket
import stat
import warnings

lazy import platformdirs

from photoevents.api.remote import RemoteClient
from photoevents.errors import BadInput, Busy


def default_path(library_id: str) -> str:
    """`photoevents.sock` in the user's runtime folder. A second library's daemon adds its id."""
    try:
        with warnings.catch_warnings(action="ignore"):  # it warns whenever it falls back to a private folder in /tmp
            folder = platformdirs.user_runtime_dir(ensure_exists=True)
    except OSError as error:
        raise BadInput(f"There is no private folder for the socket ({error}). Give --socket.") from None
    path = os.path.join(folder, "photoevents.sock")
    return os.path.join(folder, f"photoevents-{library_id[:8]}.sock") if RemoteClient(path).is_listening() else path


def bind(path: str) -> socket.socket:
    """A listening socket with mode 0600, in place of one that a dead daemon left. Take the library's lock first."""
    listener = socket.socket(socket.AF_UNIX)
    try:
        if os.path.lexists(path):
            if not stat.S_ISSOCK(os.lstat(path).st_mode):
                raise BadInput(f"{path} exists and is no socket. Choose another path for the socket.")
            if RemoteClient(path).is_listening():
                raise Busy(f"Another program is listening at {path}. Choose another path for the socket.")
            os.unlink(path)
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        listener.bind(path)
        os.chmod(path, 0o600)  # nobody can connect until it listens
        listener.listen(128)
    except OSError as error:
        listener.close()
        cause = error.strerror or "a socket's path can have only about 100 bytes"
        raise BadInput(f"Cannot make the socket {path}: {cause}. Choose another path.") from None
    return listener
