"""A file's name in its new folder. It keeps the name unless that clashes, and then its companions still match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from photoevents.filing.disk import Disk, child, parent
from photoevents.filing.plan import Phase, Step
from photoevents.media.companions import companion_key, with_suffix
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.listings import Listings
from photoevents_store.files import State
from photoevents_store.folders import fold
from photoevents_store.photos import Pin
from photoevents_store.placement import Misplaced

_MOST_VERSIONS = 99  # an edit's mark has two digits


class Clashes(NamedTuple):
    """What photos had before a clash gave them a suffix."""

    names: dict[int, str]  # by file
    suffixes: dict[int, str]  # by photo


class NameGiver:
    """Gives out the names for one plan."""

    def __init__(self, catalog: Catalog, listings: Listings) -> None:
        self._catalog, self._listings = catalog, listings
        self.clashes = Clashes({}, {})

    def give(self, files: list[Misplaced], names: list[str]) -> list[tuple[Misplaced, str]]:
        """One photo's files, bound for one folder, with the names that they get, given those that they want."""
        store, first = self._catalog.store, files[0]
        taken = self._listings.taken(first.target)
        if clashing := taken.intersection(map(fold, names)):
            companions = store.files.present_by_photo([first.photo])[first.photo]
            there = [
                first._replace(id=f.id, folder=first.target, name=f.name)
                for f in companions
                if f.folder == first.target
            ]
            if clashing - {fold(file.name) for file in there}:
                (photo,) = store.photos.get([first.photo])
                if photo.pin == Pin.NONE and not photo.kept:  # otherwise its paths are to stay
                    files, names = files + there, names + [file.name for file in there]
                self.clashes.suffixes[photo.id] = photo.suffix
                self.clashes.names.update((file.id, name) for file, name in zip(files, names, strict=True))
                suffix = _free_suffix(first, names, taken)
                self._catalog.photos.set_suffix([photo], photo.suffix + suffix)
                names = [with_suffix(name, suffix) for name in names]
        return [(file, _unique(name, taken)) for file, name in zip(files, names, strict=True)]


def _free_suffix(file: Misplaced, names: Iterable[str], taken: set[str]) -> str:
    suffixes = chain([] if file.suffix else [f"_{file.photo_digest.hex()[:6]}"], (f"_{n}" for n in count(2)))
    return next(s for s in suffixes if taken.isdisjoint(fold(with_suffix(name, s)) for name in names))


def _unique(name: str, taken: set[str]) -> str:
    """What clashes within one photo, such as a second version of a sidecar, gets a number."""
    free = next(other for other in chain([name], _versions(name)) if fold(other) not in taken)
    taken.add(fold(free))
    return free


def _versions(name: str) -> Iterator[str]:
    """Spelled as editors mark theirs, so that a rebuild, which has only the names, pairs them again."""
    dots = [index for index, character in enumerate(name) if character == "."]
    for number in range(2, _MOST_VERSIONS + 1):
        marked = (f"{name[:dot]}{mark}{number}{name[dot:]}" for dot in dots for mark in "~-")
        spellings = chain([with_suffix(name, f"~{number}")], marked)
        yield from islice((other for other in spellings if companion_key(other) == companion_key(name)), 1)
    yield from (with_suffix(name, f"_{number}") for number in count(2))


def give_names_back(catalog: Catalog, disk: Disk, former: Clashes) -> list[Step]:
    """Rename the files of each photo whose former names are all free again."""
    store, steps = catalog.store, []
    by_photo = defaultdict(list)
    for file in store.files.get(former.names):
        if file.photo and file.state == State.PRESENT and file.name != former.names[file.id]:
            by_photo[file.photo].append(file)
    given: set[str] = set()
    for photo, files in by_photo.items():
        folders = store.folders.paths(file.folder for file in files)
        targets = [child(folders[file.folder], former.names[file.id]) for file in files]
        if any(map(disk.exists, targets)) or not given.isdisjoint(map(fold, targets)):
            continue
        given.update(map(fold, targets))
        for file, target in zip(files, targets, strict=True):
            steps.append(Step(Phase.FILE, child(parent(target), file.name), target, file.id))
            catalog.files.rename(file.id, former.names[file.id])
        if photo in former.suffixes:
            catalog.photos.set_suffix(store.photos.get([photo]), former.suffixes[photo])
    return steps
