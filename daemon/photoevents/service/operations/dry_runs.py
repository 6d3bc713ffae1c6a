"""A dry run is the real operation in a transaction that is rolled back, with its journal read and not run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Phase
from photoevents.service.library import Library
from photoevents.service.replies import Reply


@contextmanager
def dry_run(library: Library, wanted: bool) -> Iterator[Callable[[], list[Reply]]]:
    """If wanted, all that is done inside is only planned. Gives a function that lists the planned moves."""
    if not wanted:
        yield list
        return
    library.is_dry_run, settings = True, library.settings
    try:
        with library.store.dry_run():
            yield lambda: [
                {"from": source.removeprefix(f"{INCOMING}/"), "to": target}
                for phase, source, target, _, _ in library.store.journal.all()
                if phase <= Phase.FILE
            ]
    finally:
        library.is_dry_run = not library.exists
        library.use(settings)
