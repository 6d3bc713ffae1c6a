"""Copying the database's rows into the library's record, and telling which of the two is behind."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto

from photoevents.errors import Paused
from photoevents.filing import record
from photoevents.filing.disk import Disk
from photoevents.filing.record import Addition, Line
from photoevents_store import Store
from photoevents_store.record import Batch, Write

# A record that is written anew takes about 250 bytes a file. It may grow to this before it is written anew again.
_BYTES_PER_FILE, _SPARE_BYTES = 600, 16_000
_WHOLE = "whole_record_bytes"


class Standing(Enum):
    """The record, as against a database."""

    IN_STEP = auto()  # but for the database's unrecorded rows
    AHEAD = auto()  # it goes on from where the database last saw it
    OTHER = auto()  # it has writes that the database hasn't seen, and may lack some that the database has
    BEHIND = auto()  # it is as it once was, as in a restored backup
    SHORTENED = auto()  # it holds the same, and has been written anew
    ABSENT = auto()  # there is none of this format


def is_in_step(store: Store, disk: Disk) -> bool:
    """A quick look, which reads one line. False may still turn out to be in step."""
    known = store.record.last_write()
    if known is None:
        return not record.is_current_format(disk)
    return record.size(disk) == known.end and record.has_write(disk, *known)


def standing(store: Store, disk: Disk) -> Standing:
    """It reads the whole record only if that isn't where the database left it."""
    known = store.record.last_write()
    goes_on = known is not None and record.has_write(disk, *known)
    if not (tokens := record.tokens(disk, known.end if known and goes_on else 0)):
        return Standing.IN_STEP if goes_on else Standing.ABSENT
    last = next(filter(None, reversed(tokens)), None)
    is_pending = store.record.any_unrecorded()
    if is_pending and ((goes_on and last is None) or last == _next_token(store)):
        return Standing.IN_STEP  # our own write was interrupted
    if goes_on and not is_pending:
        return Standing.AHEAD
    if known and last == known.token:
        return Standing.SHORTENED
    is_cut_off = known is not None and last is None
    return Standing.BEHIND if is_cut_off or (last and store.record.has_seen(last)) else Standing.OTHER


def _next_token(store: Store) -> str:
    addition = _addition(store)
    for _ in addition:
        pass
    return addition.token


def _addition(store: Store) -> Addition:
    rows, known = store.record, store.record.last_write()
    return Addition(_lines(rows.unrecorded() if rows.is_begun() else rows.all()), after=known.token if known else "")


def write_record(store: Store, disk: Disk) -> Write:
    """Make the unrecorded rows durable in the record. The caller then marks them as recorded."""
    addition, known = _addition(store), store.record.last_write()
    if known is None or not store.record.is_begun():
        end = record.replace(disk, addition)
    elif record.has_write(disk, *known) and (
        record.size(disk) == known.end or standing(store, disk) is Standing.IN_STEP
    ):
        end = record.append(disk, addition, at=known.end)
    else:
        raise Paused(f"The record of {disk.root} has just changed. Is another computer using the library? Try again.")
    return Write(addition.token, end)


def shorten_record(store: Store, disk: Disk, last: Write) -> None:
    """Write it anew once most of it has been superseded. That can wait if the disk has no room."""
    expected = max(_BYTES_PER_FILE * store.files.next_id(), 2 * store.meta.get(_WHOLE, 0))
    if last.end > expected + _SPARE_BYTES:
        with suppress(OSError):
            end = record.replace(disk, Addition(_lines(store.record.all()), after=last.token, is_same=True))
            with store.transaction():
                store.record.mark_recorded(last._replace(end=end))
                store.meta.set(_WHOLE, end)


def _lines(batches: Iterable[Batch]) -> Iterator[Line]:
    for batch in batches:
        parts = {"rows": batch.size, "all": batch.alike, "each": batch.lists, "gone": batch.gone}
        yield {"about": batch.table} | {name: part for name, part in parts.items() if part}


def batch_of(line: Line) -> Batch:
    """The rows in a line of the record."""
    return Batch(line["about"], line.get("rows", 0), line.get("each", {}), line.get("all", {}), line.get("gone", ()))
