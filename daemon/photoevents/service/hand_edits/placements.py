"""Files that lie where we didn't put them, and where that leaves their photos."""

from collections import defaultdict
from collections.abc import Container
from enum import Enum, auto
from typing import NamedTuple

from photoevents.filing.folder_roles import Role, role_of
from photoevents.media.facts import Kind
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import lead_of
from photoevents_store.files import File
from photoevents_store.photos import Kept


class Way(Enum):
    """How a file came to lie there."""

    NEW = auto()  # it is new to us
    RESTORED = auto()  # it had been deleted
    RECORDED = auto()  # in a rebuild: the record says that the user put it there
    MOVED = auto()
    CARRIED = auto()  # moved, and the folder that it lay in is gone


class Placement(NamedTuple):
    """A file in a folder where we didn't put it."""

    file: int
    photo: int
    folder: int
    way: Way

    @property
    def by_hand(self) -> bool:
        return self.way in (Way.MOVED, Way.CARRIED)

    def keeps(self, before: Kept) -> Kept:
        """Why it stays there. Renaming a folder of files that were only indexed says nothing about them."""
        only_indexed = self.way in (Way.NEW, Way.RESTORED) or (self.way is Way.CARRIED and before == Kept.INDEXED)
        return Kept.INDEXED if only_indexed else Kept.BY_HAND


type Placements = dict[int, Placement]  # by photo


def deciding_placements(catalog: Catalog, placements: list[Placement]) -> Placements:
    """By photo, the placement that decides where it now lives. Its other files follow, unless they placed too."""
    store = catalog.store
    by_photo: defaultdict[int | None, dict[int, Placement]] = defaultdict(dict)
    for placement in placements:
        by_photo[placement.photo][placement.file] = placement
    paths = store.folders.paths(placement.folder for placement in placements)
    event_folders = {event.folder for event in store.events.in_folders(paths)}
    roles = {folder: role_of(path) for folder, path in paths.items()}
    deciding = {}
    for photo, files in store.files.present_by_photo(by_photo).items():
        placed = by_photo[photo]
        decider = files[0] if len(files) == 1 else _deciding_file(files, placed, event_folders, roles)
        if decider.id in placed:
            deciding[placed[decider.id].photo] = placed[decider.id]
        for file in (file for file in files if file.id in placed):
            # A sidecar that only went along with its folder wasn't parted from its photo on purpose.
            left_behind = file.kind == Kind.SIDECAR and not file.kept and placed[file.id].way is Way.CARRIED
            kept = Kept.NO if file.folder == decider.folder or left_behind else placed[file.id].keeps(file.kept)
            if kept != file.kept:
                catalog.files.keep([file.id], kept)
    catalog.photos.review(store.photos.get(by_photo))
    return deciding


def _deciding_file(
    files: list[File], placed: dict[int, Placement], event_folders: Container[int | None], roles: dict[int | None, Role]
) -> File:
    media = [file for file in files if file.kind != Kind.SIDECAR]
    known = [file for file in media if file.id not in placed or placed[file.id].by_hand]
    if not known:  # an export in a portfolio doesn't take the original out of its event
        order = [Role.NAMED, Role.CALENDAR, Role.PART, Role.COLLECTION]
        best = min(order.index(roles[file.folder]) for file in media)
        return lead_of(file for file in media if roles[file.folder] is order[best])
    into_events = [file for file in known if file.id in placed and file.folder in event_folders]
    return lead_of(into_events or [file for file in known if not file.kept] or known)
