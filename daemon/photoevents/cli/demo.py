"""`make demo`: file a generated card into a scratch folder, which is all that it touches."""

import os
import shlex
import sys
import tempfile
from pathlib import Path

from photoevents.cli.main import main as photoevents
from photoevents.cli.output import say
from photoevents.demo.card import make_card


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="photoevents-demo-"))
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = str(scratch / "private")
    make_card(scratch / "card" / "DCIM" / "100DEMO_")
    library = ["--library", str(scratch / "Events")]
    for words in (["import", str(scratch / "card"), *library], ["events", *library]):
        say(f"$ photoevents {shlex.join(words)}")
        photoevents(words, standalone_mode=False)
        say()
    command = shlex.join([os.path.join(os.path.dirname(sys.executable), "photoevents"), "open", *library])
    say("To see them on the light table:")
    private = shlex.quote(str(scratch / "private"))
    say(f"  XDG_DATA_HOME={private} XDG_CACHE_HOME={private} {command}")


if __name__ == "__main__":
    main()
