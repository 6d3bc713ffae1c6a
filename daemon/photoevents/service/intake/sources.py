"""Listing an inbox or a card. Links are never followed, and the library is never entered."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from photoevents.errors import BadInput, Paused
from photoevents.filing import marker
from photoevents.filing.disk import is_within
from photoevents.filing.marker import UNDONE
from photoevents.filing.names import safe_part
from photoevents.filing.sameness import is_same_folder
from photoevents.media.housekeeping import Standing, in_sync_folder, standing_of
from photoevents.service.intake.ignore_patterns import IgnorePatterns, compiled
from photoevents.service.location import Location
from photoevents.settings import Mode, Settings


@dataclass(frozen=True)
class Source:
    """A folder or file to take photos from, on whose behalf, and how."""

    path: str
    owner: str
    mode: Mode
    trusted: bool = False  # the mode is this inbox's own setting
    excluded: frozenset[str] = frozenset()  # folders inside it that are inboxes of their own
    ignore: IgnorePatterns = field(default_factory=IgnorePatterns)

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        """Whether the setting `ignore` leaves the path out."""
        return bool(self.ignore.patterns) and self.ignore.matches(path, is_folder=is_folder)

    def mode_in(self, folder: str) -> Mode:
        """A deletion in a sync tool's folder reaches the phone, so only the inbox's own setting allows it."""
        return "copy" if self.mode == "move" and not self.trusted and in_sync_folder(folder) else self.mode


class Entry(NamedTuple):
    path: str
    is_folder: bool


@dataclass
class Skipped:
    """What a walk has passed over."""

    housekeeping: int = 0
    links: list[str] = field(default_factory=list)  # and pipes and devices
    hidden: list[Entry] = field(default_factory=list)
    ignored: list[Entry] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)


def source_for(
    path: str,
    settings: Settings,
    *,
    owner: str | None = None,
    mode: Mode | None = None,
    ignore: Sequence[str] | None = None,
) -> Source:
    """Options come before the settings of the inbox that holds the path, and those before the general ones."""
    path = os.path.realpath(path)
    inboxes = [inbox for inbox in settings.inbox if is_within(path, os.path.realpath(inbox.path))]
    inbox = max(inboxes, key=lambda inbox: len(inbox.path), default=None)
    own_mode = inbox.mode if inbox else None
    patterns = tuple(settings.ignore if ignore is None else ignore)
    if patterns:
        compiled(patterns)  # a wrong one is refused now
    return Source(
        path,
        owner=owner or (inbox and inbox.owner) or settings.owner,
        mode=mode or own_mode or settings.mode,
        trusted=own_mode == "move",
        ignore=IgnorePatterns(patterns, top=os.path.realpath(inbox.path) if inbox else path),
    )


def check_name(name: str | None) -> None:
    """Refuse a name for an import's event that would leave nothing in a folder's name."""
    if name is not None and not safe_part(name):
        raise BadInput(f"{name!r} can't be an event's name, because nothing of it can stand in a folder's.")


def check_sources(paths: Sequence[str], root: str) -> None:
    """Refuse a source that isn't there, or lies in the library."""
    for path in paths:
        if not os.path.isabs(path):
            raise BadInput(f"A source must be an absolute path, and {path} isn't.")
        if not os.path.exists(path):
            raise BadInput(f"There is no file or folder {path}.")
        refuse_inside_library(os.path.realpath(path), root)


def refuse_inside_library(path: str, root: str) -> None:
    root = _as_seen_from(path, os.path.realpath(root))
    if is_within(path, root) and not is_within(path, os.path.join(root, UNDONE)):
        raise BadInput(
            f"{path} is inside the library {root}, so nothing can be imported from it. Choose a folder outside "
            "the library. Photos that already lie in the library are indexed where they are."
        )


def _as_seen_from(path: str, root: str) -> str:
    """The library's folder among those above the path, if another mount or spelling leads into it."""
    while not _is_library_at(path, root):
        path, name = os.path.split(path)
        if not name:
            return root
    return path


def is_library(folder: str, location: Location) -> bool:
    return _is_library_at(folder, location.root)


def _is_library_at(folder: str, root: str) -> bool:
    """By its marker too, so that no other mount or spelling hides it. A backup of it is just a folder of photos."""
    if folder == root or marker.is_second_disk(folder, root):
        return True
    try:
        library_id = marker.read_id(folder)
        if not library_id or library_id != marker.read_id(root):
            return False
    except Paused:
        return False
    try:
        return is_same_folder(os.path.join(root, marker.MARKER), os.path.join(folder, marker.MARKER))
    except OSError:
        return True


def walk(
    top: str,
    location: Location,
    skipped: Skipped,
    excluded: Container[str] = (),
    *,
    ignores: Callable[..., bool] = lambda path, is_folder: False,
) -> Iterator[tuple[str, list[str]]]:
    """Each folder at or below `top`, in order, with the names of its regular files."""
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        if folder in excluded or is_library(folder, location):
            continue
        try:
            names, folders = _list(folder, skipped, ignores)
        except OSError as error:
            if folder == top and isinstance(error, NotADirectoryError):  # a single file
                yield os.path.dirname(top), [os.path.basename(top)]
            else:
                skipped.unreadable[folder] = f"the folder can't be read: {error.strerror}"
            continue
        waiting += sorted(folders, reverse=True)
        if names:
            yield folder, names


def _list(folder: str, skipped: Skipped, ignores: Callable[..., bool]) -> tuple[list[str], list[str]]:
    names, folders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            standing = standing_of(folder, entry.name, is_folder=is_folder)
            if standing is Standing.HOUSEKEEPING:
                skipped.housekeeping += 1
            elif not (is_folder or entry.is_file(follow_symlinks=False)):
                skipped.links.append(entry.path)
            elif ignores(entry.path, is_folder=is_folder):
                skipped.ignored.append(Entry(entry.path, is_folder))
            elif standing is Standing.HIDDEN:
                skipped.hidden.append(Entry(entry.path, is_folder))
            elif is_folder:
                folders.append(entry.path)
            else:
                names.append(entry.name)
    return names, folders
