"""A progress bar on standard error, for a terminal, once a call turns out to take a while."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import threading

    from photoevents.api.client import Client

_TICK_SECONDS = 0.2


@contextmanager
def progress_bar(client: "Client", wanted: bool) -> Iterator[None]:
    """Show the client's progress while the block runs."""
    if not (wanted and sys.stderr.isatty()):
        yield
        return
    import threading

    done = threading.Event()
    thread = threading.Thread(target=_show, args=(client, done), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show(client: "Client", done: "threading.Event") -> None:
    if done.wait(_TICK_SECONDS):
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Working", total=None)
        while not done.wait(_TICK_SECONDS):
            if progress := client.progress():
                bar.update(task, description=progress["what"], completed=progress["done"], total=progress["total"])
