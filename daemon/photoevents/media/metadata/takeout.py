"""The JSON file that Google Takeout writes beside each photo."""

import json
from contextlib import suppress

from photoevents.media.facts import Clock
from photoevents.media.findings import Findings, Trust
from photoevents.media.stamps import stamp_at

_MISSHAPEN = (LookupError, TypeError, ValueError, OverflowError)


def is_takeout(content: bytes) -> bool:
    """An album's metadata.json has a `date` instead."""
    return b'"photoTakenTime"' in content


def is_whole(content: bytes) -> bool:
    """False if the document is sound as far as it goes, and then stops."""
    try:
        json.loads(content)
    except json.JSONDecodeError as error:
        return error.pos < len(error.doc.rstrip())
    except ValueError, RecursionError:
        pass
    return True


def read_json(content: bytes, found: Findings) -> None:
    """Its `creationTime` is when the photo was uploaded, so that dates nothing."""
    try:
        document = json.loads(content)
    except ValueError, RecursionError:
        return
    with suppress(*_MISSHAPEN):
        found.add_stamp(Trust.ORIGINAL, stamp_at(int(document["photoTakenTime"]["timestamp"]), Clock.UTC))
    found.trashed = isinstance(document, dict) and document.get("trashed") is True
    for field in ("geoData", "geoDataExif"):
        with suppress(*_MISSHAPEN):
            found.add_position(float(document[field]["latitude"]), float(document[field]["longitude"]))
