"""One run of a hook's command: never through a shell, and within its time limit."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import IO

from photoevents.errors import BadInput, PhotoEventsError
from photoevents.settings import Hook
from photoevents.text import one_line

_SECONDS_TO_END = 2.0  # from SIGTERM to SIGKILL
_COMPLAINT_BYTES = 300
_STANDARD_ERROR = 2


class HookFailed(PhotoEventsError):
    """A hook didn't take what it was given. The message is the cause."""


def check_hooks(hooks: Sequence[Hook]) -> None:
    """Refuse a hook whose program can't be run."""
    for index, hook in enumerate(hooks):
        program = hook.run[0]
        if shutil.which(program):
            continue
        if os.path.isdir(program):
            cause = f"{program} is a folder"
        elif os.path.isabs(program) and os.path.exists(program):
            cause = f"{program} isn't executable. `chmod +x` mends that"
        elif " " in program:
            cause = f'there is no program "{program}". Give each word its own quotes, since no shell splits them'
        else:
            cause = f'there is no program "{program}"' + ("" if os.path.isabs(program) else " on the PATH")
        raise BadInput(f"The setting `hook[{index}].run` is wrong: {cause}.")


def call_hook(hook: Hook, lines: Iterable[bytes], root: str, over: threading.Event) -> None:
    """Run it in the library's folder, with the lines on standard input. Setting `over` ends it early.

    Its input is a file rather than a pipe, so a command that reads none of it holds nothing up.
    """
    environment = os.environ | {"PHOTOEVENTS_LIBRARY": root, "PWD": root}
    environment.pop("NOTIFY_SOCKET", None)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as complaints:
        given.writelines(line + b"\n" for line in lines)
        given.seek(0)
        process = subprocess.Popen(
            hook.run,
            stdin=given,
            stdout=_STANDARD_ERROR,  # a command's own output may be JSON
            stderr=complaints,
            cwd=root,
            env=environment,
            start_new_session=True,
        )
        if not _finishes(process, over, hook.timeout_seconds):
            raise HookFailed(f"it was still running after {hook.timeout_seconds:g} s, which is its `timeout_seconds`")
        if code := process.returncode:
            ending = f"it exited with code {code}" if code > 0 else f"it was killed by signal {-code}"
            complaint = _end_of(complaints)
            raise HookFailed(f'{ending}, saying "{complaint}"' if complaint else ending)


def _finishes(process: subprocess.Popen[bytes], over: threading.Event, seconds: float) -> bool:
    """Wait for the process, or else end it and all that it has started."""

    def wait() -> None:  # on a thread, since a wait with a time limit would poll
        process.wait()
        over.set()

    waiter = threading.Thread(target=wait, name="hook call")
    waiter.start()
    try:
        over.wait(seconds)
        return process.returncode is not None
    finally:
        if process.returncode is None:
            for number in (signal.SIGTERM, signal.SIGKILL):
                with suppress(OSError):
                    os.killpg(process.pid, number)
                waiter.join(_SECONDS_TO_END)
        else:
            waiter.join()


def _end_of(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _COMPLAINT_BYTES, 0))
    return one_line(file.read(_COMPLAINT_BYTES).decode(errors="replace"))
