"""Planning the fewest moves that make the folders mirror the events."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from photoevents.filing.disk import Disk, ancestors
from photoevents.filing.marker import INCOMING
from photoevents.filing.names import Templates
from photoevents.filing.plan import Phase, Step
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.summaries import middle_folder
from photoevents.service.folders.event_folders import choose_folders
from photoevents.service.folders.file_moves import in_the_way, misplaced_files, move_files
from photoevents.service.folders.file_names import WantedNames
from photoevents.service.folders.folder_renames import rename_folders
from photoevents.service.folders.leftovers import Leftovers, prune
from photoevents.service.folders.listings import Listings
from photoevents.service.folders.name_clashes import Clashes, NameGiver
from photoevents.service.folders.part_folders import place_in_parts
from photoevents.service.folders.successions import Succession, with_successors
from photoevents_store.history import Leftover
from photoevents_store.photos import Kept


class Wishes(NamedTuple):
    """Paths and names that go before the usual ones, as those that an undo brings back."""

    event_folders: Mapping[int, str] = frozendict()
    made_for: Mapping[int | None, int] = frozendict()  # by folder, the event that it was made for
    photo_folders: Mapping[int, str] = frozendict()  # for photos that are kept apart from their events
    file_folders: Mapping[int, str] = frozendict()  # for files that are kept apart from their photos
    file_names: Mapping[int, str] = frozendict()
    leftovers: Sequence[Leftover] = ()  # to be given back
    first_steps: Sequence[Step] = ()
    successions: Sequence[Succession] = ()


class Plan(NamedTuple):
    steps: Sequence[Step] = ()
    leftovers: Sequence[Leftover] = ()  # the notes and subfolders that go to another event's folder
    clashes: Clashes = Clashes({}, {})


def plan_moves(catalog: Catalog, disk: Disk, templates: Templates, *, min_photos: int, wishes: Wishes) -> Plan:
    """The rows get the new places at once, so they hold the library as it will be once the plan has run."""
    store = catalog.store
    catalog.files.place((heir.file, heir.folder, heir.name) for heir in wishes.successions)
    chosen = choose_folders(catalog, templates, min_photos=min_photos, preferred=wishes.event_folders)
    folder_steps, renames = rename_folders(catalog, disk, chosen, made_for=wishes.made_for)
    for photo in store.photos.get(wishes.photo_folders):  # only now, or a renamed folder would take them along
        if photo.kept != Kept.IN_PART:
            catalog.photos.keep([photo], photo.kept, store.folders.id_of(wishes.photo_folders[photo.id]))
    place_in_parts(catalog, templates, wished=wishes.photo_folders)

    cleared = (step.source for step in wishes.first_steps if step.phase == Phase.DISCARD)
    listings = Listings(store, disk, renames, cleared=cleared)
    wanted = WantedNames(catalog, templates, wished=wishes.file_names)
    misplaced = wanted.with_renamed(misplaced_files(catalog, templates, apart=wishes.file_folders))
    catalog.folders.suspect([*_vanished(catalog, disk), *in_the_way(store, listings, misplaced)])
    giver = NameGiver(catalog, listings, wanted)
    steps = [*wishes.first_steps, *folder_steps, *move_files(catalog, listings, giver.give(misplaced))]
    incoming = store.folders.find(INCOMING)
    assert not store.files.any_in(incoming), "a new file was given no place"

    left = store.folders.paths({file.folder for file in misplaced if file.folder != file.target} - {incoming})
    leftovers = Leftovers(catalog, listings, steps)
    leftovers.give_back(wishes.leftovers)
    handed_over = leftovers.hand_over(left)
    _show_own_folders(catalog)
    steps = with_successors(store, steps, wishes.successions)
    return Plan(steps + prune(store, left.values(), folder_steps), handed_over, giver.clashes)


def _vanished(catalog: Catalog, disk: Disk) -> list[str]:
    """The folders in which touched events are said to lie, but which aren't there."""
    changes = catalog.changes
    paths = {changes.paths_before[event.lies_in] for event in changes.events_before.values() if event and event.lies_in}
    return [path for path in paths if not disk.exists(path)]


def _show_own_folders(catalog: Catalog) -> None:
    """An event whose photos all lie in subfolders of its folder doesn't lie elsewhere."""
    store = catalog.store
    for event in store.events.get(catalog.changes.events_before):
        if event.lies_in:
            folder = middle_folder(store, event)
            paths = store.folders.paths([folder, event.folder])
            is_inside = folder is None or paths.get(event.folder) in ancestors(paths[folder])
            catalog.events.save_derived([replace(event, lies_in=None if is_inside else folder)])
