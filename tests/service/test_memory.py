"""What a daemon keeps once a large job is over."""

import weakref
from pathlib import Path

from photoevents.filing.names import safe_part
from photoevents.service.daemon import lifecycle
from photoevents.service.daemon.memory import release_memory
from tests.harness import shoot, wait_for


def children(pid):
    return [child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def test_no_process_outlives_a_large_import_and_the_next_one_works_too(home, daemon):
    daemon.start()
    for year in (2023, 2024):
        shoot(home.root / str(year), f"{year}-05-03T10:00", 1100, minutes=1, prefix=f"Y{year}")
        assert daemon.call("import", sources=[str(home.root / str(year))])["filed"] == 1100
        wait_for(lambda: not children(daemon.process.pid))
    daemon.stop()
    assert "Warning" not in daemon.log


class Reply:
    pass


def test_the_writer_does_not_keep_its_last_reply(home):
    with home.opened() as library:
        daemon = lifecycle.Daemon(library, [])
        daemon.writer.start()
        try:
            reply = weakref.ref(daemon.writer.submit(lambda _: Reply()).result())
            wait_for(lambda: reply() is None)
        finally:
            daemon.writer.stop()


def test_only_a_long_task_empties_the_caches(home):
    shoot(home.card, "2024-05-03T10:00")
    home.take()
    with home.opened() as library:
        release_memory(library.store, task_seconds=0)  # the first call may find the helper of earlier workers
        safe_part("Zoo")
        release_memory(library.store, task_seconds=0)
        assert safe_part.cache_info().currsize
        release_memory(library.store, task_seconds=60)
        assert not safe_part.cache_info().currsize
        assert library.store.files.present_count() == 6
