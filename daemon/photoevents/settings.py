"""The settings file, checked so that every mistake gets a message that names the setting."""

import os
import re
import tomllib
from typing import Annotated, Any, Literal
lazy import difflib

import msgspec
from msgspec import Meta, Struct

from photoevents.errors import BadInput

Mode = Literal["copy", "move", "link"]
Owner = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,100}\Z")]
Granularity = Annotated[float, Meta(ge=-3, le=3)]
PathText = Annotated[str, Meta(pattern=r"^[^\x00\ud800-\udc7f\udd00-\udfff]+$")]  # others stand for bytes
Word = Annotated[str, Meta(pattern=r"^[^\x00]*$")]

MAX_BYTES = 1_000_000
_CHOICES = {"mode": "copy, move or link", "method": "auto or similarity", "on": "changed or imported"}
_FORMS = {
    "owner": "a name of up to 100 characters, in quotes",
    "library": "a path, in quotes",
    "path": "a path, in quotes",
    "socket": "a path, in quotes",
    "listen": 'an address in quotes, such as "0.0.0.0:8765", or a list of them',
    "cards": 'true, false, or a list of folders such as ["/media/me"]',
    "run": 'a list of words in quotes, such as ["restic", "backup", "."]. No shell splits a line into words',
}
_LISTS = ("inbox", "hook", "ignore", "calendars")  # a single value stands for a list of one


class Inbox(Struct, frozen=True, forbid_unknown_fields=True):
    """A watched folder. Its owner and its mode go before the general settings."""

    path: PathText
    owner: Owner | None = None
    mode: Mode | None = None


class Hook(Struct, frozen=True, forbid_unknown_fields=True):
    """A command that gets the library's changes, or the replies of its imports, on standard input."""

    on: Literal["changed", "imported"]
    run: Annotated[tuple[Word, ...], Meta(min_length=1)]
    timeout_seconds: Annotated[float, Meta(gt=0, le=1_000_000)] = 600.0


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Every setting, with its default. docs/settings.md explains them."""

    library: PathText = "~/Pictures/Events"
    inbox: tuple[Inbox, ...] = (Inbox("~/Pictures/Import"),)
    mode: Mode = "copy"
    owner: Owner = "me"
    socket: PathText | None = None
    listen: str | tuple[str, ...] = ()
    method: Literal["auto", "similarity"] = "auto"
    granularity: Granularity = 0.0
    min_photos: Annotated[int, Meta(ge=1, le=1_000_000)] = 5
    settle_days: Annotated[float, Meta(ge=0, le=100_000)] = 7.0
    scan_minutes: Annotated[float, Meta(gt=0, le=100_000)] = 10.0
    rescale_minutes: Annotated[float, Meta(gt=0, le=100_000)] = 60.0
    event_folder: str = "{year}/{dates} {name}"
    snapshots_folder: str = "{year}/{year}-{month} Snapshots"
    undated_folder: str = "Undated"
    screenshots_folder: str = "{year}/{year} Screenshots"
    part_folder: str = ""
    file_name: str = "{original}"
    ignore: tuple[str, ...] = ()
    calendars: tuple[PathText, ...] = ()
    cards: bool | tuple[PathText, ...] = False  # or the folders below which cards count
    hook: tuple[Hook, ...] = ()


def user_folder(variable: str, default: str) -> str:
    """Our folder below an XDG base folder. The specification says to ignore a relative one."""
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(default), "photoevents")


def default_path() -> str:
    """Where the settings file is looked for."""
    return os.path.join(user_folder("XDG_CONFIG_HOME", "~/.config"), "config.toml")


def absolute(path: str, base: str = "") -> str:
    """With `~` expanded. A relative path starts at `base`, or else at the working folder."""
    return os.path.abspath(os.path.join(base, os.path.expanduser(path)))


def load(path: str | None = None) -> Settings:
    """The settings in `path`, or in the default file if there is one. All paths come back absolute."""
    file = path or default_path()
    table = _read(file) if path or os.path.lexists(file) else {}
    try:
        settings = msgspec.convert(_tidied(table), Settings, strict=False)
    except (msgspec.ValidationError, BadInput) as error:
        raise BadInput(f"{file}: {_explained(str(error))}") from None

    def located(text: str) -> str:
        expanded = os.path.expandvars(text)
        if unset := re.match(r"\$\{?\w+", expanded):
            raise BadInput(f"{file}: the path {text} starts with {unset[0]}, which isn't set.")
        return absolute(expanded, os.path.dirname(file))

    def with_program_located(hook: Hook) -> Hook:
        program, *words = hook.run
        is_path = "/" in program  # a bare name is looked for on the PATH
        return msgspec.structs.replace(hook, run=(located(program), *words)) if is_path else hook

    return msgspec.structs.replace(
        settings,
        cards=settings.cards if isinstance(settings.cards, bool) else tuple(map(located, settings.cards)),
        hook=tuple(map(with_program_located, settings.hook)),
        library=located(settings.library),
        socket=settings.socket and located(settings.socket),
        calendars=tuple(map(located, settings.calendars)),
        inbox=tuple(msgspec.structs.replace(inbox, path=located(inbox.path)) for inbox in settings.inbox),
    )


def _read(file: str) -> dict[str, Any]:
    try:
        with open(file, encoding="utf-8-sig") as stream:
            text = stream.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise BadInput(f"{file} is over 1 MB, which is too large for a settings file.")
        return tomllib.loads(text)
    except OSError as error:
        raise BadInput(f"Cannot read the settings in {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{file} isn't UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise BadInput(f"{file} is nested too deeply for a settings file.") from None
    except ValueError as error:
        raise BadInput(
            f"{file} isn't valid TOML: {error}. "
            'Write settings as name = "text" or name = 1.5, with straight quotes and plain spaces.'
        ) from None


def _tidied(table: dict[str, Any]) -> dict[str, Any]:
    """The table with names and choices in lower case, and each inbox and hook as a table."""
    tidy: dict[str, Any] = {}
    for written, value in table.items():
        name = re.sub(r"[-\s]", "_", written.strip().lower())
        if name in tidy:
            raise BadInput(f"`{name}` is set twice.")
        if isinstance(value, str):
            value = value.strip().lower() if name in _CHOICES else value.strip()
        is_card_folder = name == "cards" and isinstance(value, str) and "/" in value
        if (name in _LISTS or is_card_folder) and not isinstance(value, list):
            value = [value]
        if name == "inbox":
            value = [_tidied(inbox if isinstance(inbox, dict) else {"path": inbox}) for inbox in value]
        elif name == "hook":
            if not all(isinstance(hook, dict) for hook in value):
                raise BadInput("`hook` must be a [[hook]] block, with `on` and `run` on the lines below.")
            value = list(map(_tidied, value))
        tidy[name] = value
    return tidy


def _explained(message: str) -> str:
    """msgspec's message, in the words of a settings file."""
    problem, _, where = message.partition(" - at `$.")
    where = where.rstrip("`")  # such as hook[0].run[1]
    names = re.findall(r"[a-z_]+", where) or [""]
    if unknown := re.search(r"unknown field `(.*)`", problem, re.DOTALL):
        name = unknown[1]
        if where and name in Settings.__struct_fields__:
            return f"`{name}` belongs above the first [[{names[0]}]]."
        known = {"": Settings, "inbox": Inbox, "hook": Hook}[names[0]].__struct_fields__
        close = difflib.get_close_matches(name, known, 1)
        advice = f"Did you mean `{close[0]}`?" if close else f"The settings are {', '.join(known)}."
        return f"there is no setting `{name}`{f' in {where}' if where else ''}. {advice}"
    if missing := re.search(r"missing required field (`.*`)", problem):
        return f"`{where}` needs {missing[1]}."
    if choices := _CHOICES.get(names[-1]):
        return f"`{where}` must be {choices} ({problem})."
    if form := _FORMS.get(names[-1]):
        return f"`{where}` must be {form}."
    return f"`{where}` is wrong: {problem}." if where else problem
