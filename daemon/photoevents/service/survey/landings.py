"""Files that lie where we didn't put them, and where that leaves their photos."""

from collections import defaultdict
from collections.abc import Container
from enum import Enum, auto
from typing import NamedTuple

from photoevents.filing.folder_roles import Role, role_of
from photoevents.media.facts import Kind
from photoevents.service.batch import Batch
from photoevents.service.mirror.describing import lead_of, present_files
from photoevents_store.files import File
from photoevents_store.photos import Kept


class Way(Enum):
    """How a file came to lie there."""

    FOUND = auto()  # it is new to us
    RESTORED = auto()  # it had been deleted
    RECORDED = auto()  # in a rebuild: the record says that the user put it there
    MOVED = auto()
    CARRIED = auto()  # moved, and the folder that it lay in is gone


class Landing(NamedTuple):
    file: int
    photo: int
    folder: int
    way: Way

    @property
    def by_hand(self) -> bool:
        return self.way in (Way.MOVED, Way.CARRIED)

    def keeps(self, before: int) -> Kept:
        """Why it stays there. Renaming a folder of files that were only found says nothing about them."""
        only_found = self.way in (Way.FOUND, Way.RESTORED) or (self.way is Way.CARRIED and before == Kept.FOUND)
        return Kept.FOUND if only_found else Kept.BY_HAND


def homes_of(batch: Batch, landings: list[Landing]) -> dict[int, Landing]:
    """By photo, the landing that decides where it now lives. Its other files follow, unless they landed too."""
    store = batch.store
    by_photo: defaultdict[int, dict[int, Landing]] = defaultdict(dict)
    for landing in landings:
        by_photo[landing.photo][landing.file] = landing
    paths = store.folders.paths(landing.folder for landing in landings)
    event_folders = {event.folder for event in store.events.in_folders(paths)}
    roles = {folder: role_of(path) for folder, path in paths.items()}
    homes = {}
    for photo, files in present_files(store, by_photo).items():
        landed = by_photo[photo]
        home = files[0] if len(files) == 1 else _deciding_file(files, landed, event_folders, roles)
        if home.id in landed:
            homes[photo] = landed[home.id]
        for file in (file for file in files if file.id in landed):
            # A sidecar that only went along with its folder wasn't parted from its photo on purpose.
            left_behind = file.kind == Kind.SIDECAR and not file.kept and landed[file.id].way is Way.CARRIED
            kept = Kept.NO if file.folder == home.folder or left_behind else landed[file.id].keeps(file.kept)
            if kept != file.kept:
                store.files.update([file.id], kept=kept)
    batch.note(store.photos.get(by_photo))
    return homes


def _deciding_file(
    files: list[File], landed: dict[int, Landing], event_folders: Container[int | None], roles: dict[int, Role]
) -> File:
    media = [file for file in files if file.kind != Kind.SIDECAR]
    known = [file for file in media if file.id not in landed or landed[file.id].by_hand]
    if not known:  # an export in a portfolio doesn't take the original out of its event
        order = [Role.NAMED, Role.CALENDAR, Role.PART, Role.COLLECTION]
        best = min(order.index(roles[file.folder or 0]) for file in media)
        return lead_of(file for file in media if roles[file.folder or 0] is order[best])
    into_events = [file for file in known if file.id in landed and file.folder in event_folders]
    return lead_of(into_events or [file for file in known if not file.kept] or known)
