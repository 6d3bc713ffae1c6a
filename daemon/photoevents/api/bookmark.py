"""The light table's port and secret, which are kept beside the database so that its address can be bookmarked.

The file also says that the light table has been asked for, so a daemon that finds it serves the page again.
"""

import secrets
from pathlib import Path
from typing import Annotated

import msgspec

from photoevents.caches import write_private
from photoevents.errors import Paused

_NAME = "light-table.json"


class Bookmark(msgspec.Struct, frozen=True, kw_only=True):
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)]
    secret: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]{43}$")]


def new_secret() -> str:
    """256 random bits that are safe in an address."""
    return secrets.token_urlsafe(32)


def load_bookmark(data_folder: str) -> Bookmark | None:
    """None if there is none, or if it is damaged."""
    try:
        return msgspec.json.decode(Path(data_folder, _NAME).read_bytes(), type=Bookmark)
    except OSError, ValueError, msgspec.DecodeError:
        return None


def save_bookmark(data_folder: str, bookmark: Bookmark) -> None:
    """Write it with mode 0600."""
    path = Path(data_folder, _NAME)
    try:
        write_private(path, msgspec.json.encode(bookmark))
    except OSError as error:
        raise Paused(f"Cannot keep the light table's address in {path}: {error.strerror}.") from None
