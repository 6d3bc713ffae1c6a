"""The syntax of the settings that are templates: checking one, and the pattern of all that it can give."""

import re
from functools import cache
from string import Formatter

from photoevents.errors import BadInput
from photoevents.filing.marker import UNDONE

DATES = r"\d{4}-\d\d-\d\d(?: to (?:\d{4}-)?\d\d-\d\d)?"
_PATTERNS = {
    "year": r"\d{4}",
    "month": r"\d\d",
    "day": r"\d\d",
    "dates": DATES,
    "name": "([^/]*?)",
    "owner": "[^/]+?",
    "country": "[^/]*?",
}
_MAY_BE_EMPTY = ("{name}", "{country}")
_UNPORTABLE = r'[:*?"<>|\x00-\x1f]'
_EXTENSION = r"(?i)\.(jpe?g|heic|png|tiff?|dng|raw|mp4|mov|ext)$"


def check_folder(setting: str, template: str, allowed: tuple[str, ...]) -> None:
    """Refuse a template that doesn't give a visible folder inside the library."""
    _check_fields(setting, template, allowed)
    if "\\" in template:
        raise BadInput(f"The setting `{setting}` has a backslash. Separate folders with /.")
    parts = template.split("/")
    if any(not part.strip() or part.strip().startswith(".") for part in parts) or parts[0] == UNDONE:
        raise BadInput(f"The setting `{setting}` must be a visible folder inside the library, not {template!r}.")


def check_subfolder(setting: str, template: str, allowed: tuple[str, ...]) -> None:
    """Refuse a template that doesn't give one folder, whose name tells it from the others beside it."""
    check_folder(setting, template, allowed)
    if "/" in template:
        raise BadInput(f"The setting `{setting}` names one folder inside the event's, so it can't have a /.")
    if not re.search(r"\{(dates|day|name|country)\}", template):
        raise BadInput(f"The setting `{setting}` gives all parts the same name. Use {{dates}} or {{name}} in it.")


def check_file(setting: str, template: str, allowed: tuple[str, ...]) -> None:
    """Refuse a template that doesn't give a visible file a name of its own."""
    _check_fields(setting, template, allowed)
    if re.search(r"[/\\]", template):
        raise BadInput(f"The setting `{setting}` names a file, so it can't have a slash. See `event_folder`.")
    if refused := re.search(_UNPORTABLE, template):
        raise BadInput(f"The setting `{setting}` has {refused[0]!r}, which exFAT and SMB refuse in a name.")
    if template.lstrip().startswith("."):
        raise BadInput(f"The setting `{setting}` starts with a dot, which would hide the files.")
    if extension := re.search(_EXTENSION, template):
        raise BadInput(f"The setting `{setting}` ends in {extension[0]}. Leave that out: a file keeps its extension.")
    if not re.search(r"\{(original|time|date)\}", template):
        raise BadInput(f"The setting `{setting}` gives all photos the same name. Use {{original}} or {{time}} in it.")


def _check_fields(setting: str, template: str, allowed: tuple[str, ...]) -> None:
    try:
        fields = [field for field in Formatter().parse(template) if field[1] is not None]
    except ValueError as error:
        raise BadInput(f"The setting `{setting}` is wrong: {error}.") from None
    offer = ", ".join(f"{{{name}}}" for name in allowed)
    for _, field, spec, conversion in fields:
        if field not in allowed:
            raise BadInput(f"The setting `{setting}` can't use {{{field}}}. It may use {offer}.")
        if spec or conversion:
            raise BadInput(f"The setting `{setting}` gives {{{field}}} a format. Write only {{{field}}}.")


@cache
def folder_pattern(template: str) -> re.Pattern[str]:
    """Matches the folders that the template gives. Its groups are the name."""
    *above, leaf = template.split("/")
    pattern = "".join(f"(?:{_part_pattern(part)}/){'?' * (part in _MAY_BE_EMPTY)}" for part in above)
    if above and leaf == "{country}":
        return re.compile(f"{pattern.removesuffix('/)')})(?:/[^/]+)?")
    return re.compile(pattern + _part_pattern(leaf))


def _part_pattern(part: str) -> str:
    """Punctuation is optional, because `safe_part` drops some, and all that is left beside an empty name."""
    patterns = _PATTERNS
    if "{name}" in part:  # nothing shows where the name begins, so the others are taken to be a word each
        patterns = patterns | {"owner": r"[^/ ]+", "country": r"[^/ ]*"}
    return "".join(
        "".join(re.escape(c) + "?" * (not c.isalnum()) for c in literal) + patterns.get(field or "", "")
        for literal, field, _, _ in Formatter().parse(part)
    )


def has_words(template: str) -> bool:
    """Whether it has letters besides its fields, by which its folders can be known."""
    return any(re.search(r"[^\W\d_]", literal) for literal, *_ in Formatter().parse(template))


@cache
def without(template: str, *fields: str) -> str:
    """The template as it reads when these fields are empty: `{name} ({country})` without a country is `{name}`."""
    for field in fields:
        slot = re.escape(f"{{{field}}}")
        template = re.sub(rf"[ _-]*(?:\({slot}\)|\[{slot}\])|[ _,.-]+{slot}|{slot}[ _,.-]*", "", template)
    return template


@cache
def for_unnamed(template: str) -> str:
    """Where nothing else gives an event's day, its dates stand in for a missing name, and for the year beside it."""
    if "{dates}" in template or "{day}" in template:
        return template
    parts = [without(part, "year", "month") if "{name}" in part else part for part in template.split("/")]
    return "/".join(parts).replace("{name}", "{dates}")
