"""What the setting `file_name` makes of the base of a file's name: the part that its companions share."""

import os
import re
from string import Formatter
from typing import NamedTuple

from photoevents.filing.names import safe_part
from photoevents.filing.template_syntax import without

PLAIN = "{original}"
_BASE_BYTES = 180  # leaves room for a clash's suffix and a sidecar's long ending
_ANY_TIME = {"date": r"\d{4}-\d\d-\d\d", "time": r"\d{6}"}


class Shot(NamedTuple):
    """The values of a photo's fields. Each is empty where it isn't known."""

    date: str
    time: str
    camera: str
    owner: str


def base_name(template: str, shot: Shot, original: str) -> str:
    """A name that holds what the template would add stays as it is, and so does one that it would leave empty."""
    values = shot._replace(camera=safe_part(shot.camera), owner=safe_part(shot.owner))._asdict()
    if not shot.date and PLAIN not in template:
        return original
    template = without(template, *(field for field, value in values.items() if not value))
    first, slot, last = template.partition(PLAIN)
    before, after = (part.format(original="", **values) for part in (first, last))
    if slot and original.startswith(before) and original.endswith(after):
        return original
    base = f"{before}{original if slot else ''}{after}".strip()
    while len(os.fsencode(base)) > _BASE_BYTES:
        base = base[:-1]
    return base


def could_give(template: str, base: str, original: str, shot: Shot) -> bool:
    """Whether the template gives this base for the same shot at some other time."""
    values = {"original": original, "camera": safe_part(shot.camera), "owner": safe_part(shot.owner)}
    patterns = _ANY_TIME | {field: re.escape(value) for field, value in values.items()}
    pieces = Formatter().parse(without(template, *(field for field, value in values.items() if not value)))
    pattern = "".join(re.escape(literal) + patterns.get(field or "", "") for literal, field, _, _ in pieces)
    return bool(re.fullmatch(pattern, base))
