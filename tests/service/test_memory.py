"""What a daemon keeps once a large job is over."""

from pathlib import Path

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
