"""From a fault of the library's disk or of its database to the error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager

from photoevents.errors import BadInput, Paused
from photoevents_store import CorruptDatabase, NewerDatabase, StoreError


@contextmanager
def pausing() -> Iterator[None]:
    """Turn a fault of the library's disk or of the database into the error that users see."""
    try:
        yield
    except NewerDatabase as error:
        raise BadInput(f"Cannot open the library: {error}.") from None
    except CorruptDatabase as error:
        raise Paused(f"Try again: {error}, and will be rebuilt from the library. Nothing is lost.") from error
    except StoreError as error:
        raise Paused(f"Filing is paused: {error}. Nothing is lost.") from error
    except OSError as error:
        path = error.filename2 or error.filename
        where = f" ({path})" if path else ""
        raise Paused(
            f"Cannot write to the library: {error.strerror}{where}. Nothing is lost; mend that and filing goes on."
        ) from error
