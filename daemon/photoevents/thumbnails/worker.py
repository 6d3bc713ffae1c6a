"""A process that decodes pictures and videos, so that the decoders' memory and crashes stay out of the daemon.

It reads `[job, path, options]` as a line of JSON, and writes a line with the answer's length and then the answer.
A length of 0 means that there is none. It ends with its input, and so with its parent.
"""

import json
import os
import signal
import sys
from collections.abc import Callable
from functools import partial

from photoevents.media.glances import glance
from photoevents.media.thumbnails import grey_square, thumbnail
lazy from photoevents.media.features import file_features
lazy from photoevents.media.videos import length_seconds

_NICENESS = 10  # a tenth of the share of a core that filing gets
_PATIENCE_SECONDS = 120


def _length(path: str) -> bytes | None:
    seconds = length_seconds(path)
    return None if seconds is None else b"%.3f" % seconds


def _features(path: str) -> bytes:
    return file_features(path).tobytes()


_JOBS: dict[str, Callable[..., bytes | None]] = {
    "thumbnail": thumbnail,
    "length": _length,
    "features": _features,
    "glance": glance,
    "look": partial(grey_square, edge=16, decoded_edge=128),
    "portrait": partial(grey_square, edge=128, decoded_edge=640),
}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and is the parent's to handle
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    thumbnail(os.devnull, edge=1)  # loads the decoders, which at low priority would keep a busy machine's page blank
    os.nice(_NICENESS)
    for line in sys.stdin.buffer:
        job, path, options = json.loads(line)
        signal.alarm(_PATIENCE_SECONDS)  # ends the process even inside a decoder that is stuck
        content = _JOBS[job](path, **options) or b""
        signal.alarm(0)
        sys.stdout.buffer.write(b"%d\n%b" % (len(content), content))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
