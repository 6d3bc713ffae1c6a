"""A progress bar on standard error, for a terminal, once a call turns out to take a while."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

from photoevents.forks import NO_FORK, Bystander
lazy from photoevents.api.client import Client

_DELAY_SECONDS, _TICK_SECONDS = 0.4, 0.1


@contextmanager
def progress_bar(client: Client, wanted: bool) -> Iterator[None]:
    """Show how far the client's call has come, for as long as the block lasts."""
    if not (wanted and sys.stderr.isatty()):
        yield
        return
    done = threading.Event()
    thread = Bystander(target=_show, args=(client, done), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show(client: Client, done: threading.Event) -> None:
    if done.wait(_DELAY_SECONDS):
        return
    with ExitStack() as shown:
        with NO_FORK:
            columns, console = (*Progress.get_default_columns(), MofNCompleteColumn()), Console(stderr=True)
            bar = Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)
            task = shown.enter_context(bar).add_task("Working", total=None)
        while not done.wait(_TICK_SECONDS):
            with NO_FORK:
                if progress := client.progress():
                    bar.update(task, description=progress["what"], completed=progress["done"], total=progress["total"])
                bar.refresh()
