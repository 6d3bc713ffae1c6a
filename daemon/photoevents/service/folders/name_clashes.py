"""A file's name in its new folder. It keeps the name unless that clashes, and then its companions still match."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count, islice
from typing import NamedTuple

from msgspec.structs import replace

from photoevents.filing.disk import Disk
from photoevents.filing.plan import Step
from photoevents.media.companions import companion_key, with_suffix
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.file_moves import move_files
from photoevents.service.folders.file_names import WantedNames, has_our_name, in_place
from photoevents.service.folders.listings import Listings, Taken
from photoevents_store.file_places import Misplaced
from photoevents_store.files import File, State
from photoevents_store.folders import fold
from photoevents_store.photos import Kept, Pin

_MOST_VERSIONS = 99  # an edit's mark has two digits


class Clashes(NamedTuple):
    """What photos had before a clash gave them a suffix."""

    names: dict[int, str]  # by file
    suffixes: dict[int, str]  # by photo


class NameGiver:
    """Gives out the names for one plan."""

    def __init__(self, catalog: Catalog, listings: Listings, wanted: WantedNames) -> None:
        self._catalog, self._listings, self._wanted = catalog, listings, wanted
        self._suffixes = dict.fromkeys(wanted.afresh, "")
        self.clashes = Clashes({}, {})

    def give(self, files: list[Misplaced]) -> list[tuple[Misplaced, str]]:
        """The files with the names that they get, and any companions that are renamed to match them."""
        by_photo: defaultdict[tuple[bytes, int, int], list[Misplaced]] = defaultdict(list)
        for file in files:
            by_photo[file.photo_digest, file.photo, file.target].append(file)
            if file.folder == file.target:
                self._listings.taken(file.target).release(file.name)
        # Content, not the order of arrival, decides which of two photos keeps the plain name.
        named = [pair for _, some in sorted(by_photo.items()) for pair in self._give_one_photo(some)]
        self._save(named)
        return named

    def _give_one_photo(self, files: list[Misplaced]) -> list[tuple[Misplaced, str]]:
        """Its files that are bound for one folder, the best original first."""
        wanted, first = self._wanted, files[0]
        taken = self._listings.taken(first.target)
        if len(files) == 1 and taken.claim(name := wanted.name_of(first)):  # as nearly always
            return [(first, name)]
        names = [wanted.name_of(file) for file in files]
        if clashing := {fold(name) for name in names if name in taken}:
            there = [] if wanted.is_all_new(first) else self._companions_there(files)
            if clashing - {fold(file.name) for file in there}:
                if there and self._is_free(first.photo):
                    files, names = files + there, names + [file.name for file in there]
                names = self._with_suffix(files, names, taken)
        return [(file, _unique(name, taken)) for file, name in zip(files, names, strict=True)]

    def _companions_there(self, files: list[Misplaced]) -> list[Misplaced]:
        first, moving = files[0], {file.id for file in files}
        companions = self._catalog.store.files.present_by_photo([first.photo])[first.photo]
        there = (file for file in companions if file.folder == first.target and file.id not in moving)
        return [
            replace(first, id=file.id, folder=first.target, name=file.name, original_name=file.original_name)
            for file in there
        ]

    def _is_free(self, photo: int) -> bool:
        """Otherwise its paths are to stay."""
        (row,) = self._catalog.store.photos.get([photo])
        return row.pin == Pin.NONE and row.kept in (Kept.NO, Kept.IN_PART)

    def _with_suffix(self, files: list[Misplaced], names: list[str], taken: Taken) -> list[str]:
        first, lead = files[0], min(names, key=len)
        had = self._suffixes.get(first.photo, first.suffix)
        self.clashes.suffixes[first.photo] = had
        self.clashes.names.update((file.id, name) for file, name in zip(files, names, strict=True))
        for suffix in chain([] if had else [f"_{first.photo_digest.hex()[:6]}"], (f"_{n}" for n in count(2))):
            suffixed = [with_suffix(name, suffix, lead=lead if len(names) > 1 else None) for name in names]
            if not any(name in taken for name in suffixed):
                break
        self._suffixes[first.photo] = had + suffix
        return suffixed

    def _save(self, named: list[tuple[Misplaced, str]]) -> None:
        catalog, wanted = self._catalog, self._wanted
        renamed = [(file, name) for file, name in named if name != wanted.name_now(file)]
        _note_given_names(catalog, renamed, placed=[file for file, _ in renamed if not wanted.is_new(file)])
        photos = catalog.store.photos.get(self._suffixes)
        catalog.photos.save_filing([replace(photo, suffix=self._suffixes[photo.id]) for photo in photos])


def _note_given_names(catalog: Catalog, renamed: list[tuple[Misplaced, str]], *, placed: list[Misplaced]) -> None:
    """A name that the user chose stays theirs, also with a suffix."""
    suffixes = {file.id: file.suffix for file in placed}
    theirs = {file.id for file in catalog.store.files.get(suffixes) if not has_our_name(file, suffixes[file.id])}
    ours = ((file, name) for file, name in renamed if file.id not in theirs)
    catalog.files.set_given_names((file.id, None if name == file.original_name else name) for file, name in ours)


def _unique(name: str, taken: Taken) -> str:
    """What clashes within one photo, such as a smaller copy of the same name, gets a number."""
    return next(filter(taken.claim, chain([name], _versions(name))))


def _versions(name: str) -> Iterator[str]:
    """Spelled as editors mark theirs, so that their names alone still pair them."""
    dots = [index for index, character in enumerate(name) if character == "."]
    for number in range(2, _MOST_VERSIONS + 1):
        marked = (f"{name[:dot]}{mark}{number}{name[dot:]}" for dot in dots for mark in "~-")
        spellings = chain([with_suffix(name, f"~{number}")], marked)
        yield from islice((other for other in spellings if companion_key(other) == companion_key(name)), 1)
    yield from (with_suffix(name, f"_{number}") for number in count(2))


def give_names_back(catalog: Catalog, disk: Disk, former: Clashes) -> list[Step]:
    """Rename the files of each photo whose former names are all free again, or are given up here."""
    store, listings = catalog.store, Listings(catalog.store, disk, {})
    files = [f for f in store.files.get(former.names) if f.state == State.PRESENT and f.name != former.names[f.id]]
    while blocked := _without_free_names(listings, files, former.names):
        files = [file for file in files if file.photo not in blocked]
    photos = {photo.id: photo for photo in store.photos.get({file.photo for file in files})}
    named = [(in_place(photos[file.photo], file), former.names[file.id]) for file in files if file.photo]
    _note_given_names(catalog, named, placed=[file for file, _ in named])
    catalog.photos.save_filing([replace(p, suffix=former.suffixes.get(p.id, p.suffix)) for p in photos.values()])
    return move_files(catalog, listings, named)


def _without_free_names(listings: Listings, files: list[File], names: Mapping[int, str]) -> set[int | None]:
    """The photos of those files that want a name which another file keeps, or gets first."""
    is_free = {(file.folder, fold(file.name)): True for file in files}
    blocked = set()
    for file in files:
        place = file.folder, fold(names[file.id])
        if not is_free.get(place, file.folder and names[file.id] not in listings.taken(file.folder)):
            blocked.add(file.photo)
        is_free[place] = False
    return blocked
