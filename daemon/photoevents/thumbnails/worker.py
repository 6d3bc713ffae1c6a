"""A process that makes thumbnails, so that Pillow's memory and its decoders' crashes stay out of the daemon.

It reads `[path, edge]` as a line of JSON, and writes a line with the JPEG's length and then the JPEG.
A length of 0 means that the file can't be shown. It ends with its input, and so with its parent.
"""

import json
import os
import signal
import sys

from photoevents.media.thumbnails import thumbnail

_NICENESS = 10  # a tenth of the share of a core that filing gets
_PATIENCE_SECONDS = 120


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and is the parent's to handle
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    thumbnail(os.devnull, edge=1)  # loads the decoders, which at low priority would keep a busy machine's page blank
    os.nice(_NICENESS)
    for line in sys.stdin.buffer:
        path, edge = json.loads(line)
        signal.alarm(_PATIENCE_SECONDS)  # ends the process even inside a decoder that is stuck
        content = thumbnail(path, edge=edge) or b""
        signal.alarm(0)
        sys.stdout.buffer.write(b"%d\n%b" % (len(content), content))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
