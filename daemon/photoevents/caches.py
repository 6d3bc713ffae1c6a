"""Where the caches lie, and how they are written: whole, and for the user's eyes only."""

import os
from pathlib import Path
lazy import tempfile

lazy from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The user's, which all libraries share."""
    return user_cache_path("photoevents")


def write_private(path: Path, content: bytes | memoryview) -> None:
    """Replace the file in one step. Nothing is synced, since a cache can be made again."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".")  # readable only by the user
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        os.replace(name, path)
    finally:
        Path(name).unlink(missing_ok=True)
