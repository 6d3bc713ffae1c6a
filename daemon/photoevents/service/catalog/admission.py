"""Files that have been read become photos: duplicates are recognised, and companions find each other."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from photoevents.media.companions import Member, pairing, rank
from photoevents.media.facts import Kind
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import described, member_of
from photoevents.times import DAY
from photoevents_store.files import File, State
from photoevents_store.photos import Photo


class Fate(StrEnum):
    NEW = "filed"
    DUPLICATE = "duplicate"
    EDITED = "edited"  # the library has it, but the user has since changed that copy
    DELETED = "deleted"
    ORPHAN = "orphan"


class Arrival(NamedTuple):
    """A whole file. Its `file` has no id or photo yet."""

    file: File
    member: Member
    owner: str
    shift_seconds: int = 0
    claims: bool = True  # whether its owner may take over a photo that is already there


class Neighbour(NamedTuple):
    """A known file, under the name that it has in an arrival's folder."""

    origin: int
    companion_key: str
    name: str
    file: File


def fate_of(digest: bytes, known: Iterable[File], retake: Container[int]) -> tuple[Fate, File | None]:
    """What becomes of content, given the files that have or had it, and the states to take again."""
    standing = [file for file in known if file.state != State.LOST and file.state not in retake]
    if not standing:
        return Fate.NEW, None
    if len(standing) > 1:
        standing.sort(key=lambda file: (file.state, file.digest != digest, file.photo is None))
    file = standing[0]
    if file.state != State.PRESENT:
        return Fate.DELETED, file
    return Fate.DUPLICATE if file.digest == digest else Fate.EDITED, file


def admit(
    catalog: Catalog, arrivals: Sequence[Arrival], neighbours: Iterable[Neighbour], *, retake: Container[int]
) -> list[tuple[Fate, File | None]]:
    """Add what is new. Returns each arrival's fate, and the file that stands for its content."""
    admission = _Admission(catalog, arrivals, neighbours, retake)
    # Leads first, so that a sidecar finds its photo; then by name, so that bursts keep their order.
    order = sorted(range(len(arrivals)), key=lambda i: (arrivals[i].file.kind, arrivals[i].file.original_name))
    fates = {index: admission.take(arrivals[index]) for index in order}
    admission.save()
    return [fates[index] for index in range(len(arrivals))]


class _Admission:
    def __init__(
        self,
        catalog: Catalog,
        arrivals: Sequence[Arrival],
        neighbours: Iterable[Neighbour],
        retake: Container[int],
    ) -> None:
        self.catalog, self.store, self.retake = catalog, catalog.store, retake
        self.known = self.store.files.with_digests(arrival.file.digest for arrival in arrivals)
        # One query rules out most arrivals, which would otherwise each ask whether they have a companion.
        times = [arrival.file.seconds for arrival in arrivals if arrival.file.seconds is not None] or [0]
        keys = {arrival.file.companion_key for arrival in arrivals}
        self.keys_in_use = self.store.files.keys_between(keys, min(times) - DAY, max(times) + DAY)
        self.next_file, self.next_photo = self.store.files.next_id(), self.store.photos.next_id()
        self.new_files: list[File] = []
        self.new_photos: dict[int, Photo] = {}
        self.files_of: dict[int | None, list[File]] = {}  # a photo's files, in any state
        self.by_folder: defaultdict[tuple[str, int], list[Neighbour]] = defaultdict(list)
        self.by_day: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        self.claims: defaultdict[str, set[int]] = defaultdict(set)  # the photos that each owner brought again
        self.owner_ids: dict[str, int] = {}
        for neighbour in neighbours:
            self.by_folder[neighbour.companion_key, neighbour.origin].append(neighbour)

    def take(self, arrival: Arrival) -> tuple[Fate, File | None]:
        fate, file = self._take_sidecar(arrival) if arrival.file.kind == Kind.SIDECAR else self._take_media(arrival)
        if file and file.kind != Kind.SIDECAR:
            key, origin = arrival.file.companion_key, arrival.file.origin
            self.by_folder[key, origin].append(Neighbour(origin, key, arrival.member.name, file))
            joined = fate != Fate.NEW or len(self.files_of[file.photo]) > 1
            if arrival.claims and joined and file.photo and fate != Fate.DELETED:
                self.claims[arrival.owner].add(file.photo)
        return fate, file

    def _take_media(self, arrival: Arrival) -> tuple[Fate, File | None]:
        known = self.known.get(arrival.file.digest, [])
        fate, file = fate_of(arrival.file.digest, known, self.retake)
        if fate != Fate.NEW:
            return fate, file
        if known:  # it comes back
            self.catalog.files.set_state([file.id for file in known], State.LOST)
            for former in self.store.photos.get([known[-1].photo]):
                arrival = arrival._replace(shift_seconds=former.shift_seconds)
        photo, _ = self._best_photo(arrival)
        photo = photo or self._new_photo(arrival)
        file = self._add(arrival.file, photo)
        self.known[file.digest] = [file]
        if file.seconds is not None:
            self.by_day[file.companion_key, file.seconds // DAY].append(photo)
        return Fate.NEW, file

    def _take_sidecar(self, arrival: Arrival) -> tuple[Fate, File | None]:
        photo, beside = self._best_photo(arrival)
        if photo is None:
            neighbours = self.by_folder[arrival.file.companion_key, arrival.file.origin]
            gone = [n.file for n in neighbours if n.file.state in (State.DELETED, State.UNDONE)]
            return (Fate.DELETED, gone[0]) if gone else (Fate.ORPHAN, None)
        digest = arrival.file.digest
        same = [file for file in self.known.get(digest, ()) if file.photo == photo]
        fate, file = fate_of(digest, same, self.retake)
        if fate != Fate.NEW:
            return fate, file
        file = self._add(arrival.file._replace(original_name=_matching_name(arrival.member.name, beside)), photo)
        self.known.setdefault(digest, []).append(file)
        return Fate.NEW, file

    def _best_photo(self, arrival: Arrival) -> tuple[int | None, Neighbour | None]:
        """The photo that the arrival is a companion of, and its file in the arrival's folder."""
        key, seconds = arrival.file.companion_key, arrival.file.seconds
        neighbours = self.by_folder.get((key, arrival.file.origin), ())
        beside = {n.file.photo: n for n in neighbours if n.file.state == State.PRESENT and n.file.kind != Kind.SIDECAR}
        candidates = {photo for photo in beside if photo}
        if seconds is not None:
            if key in self.keys_in_use:
                candidates.update(self.store.files.photos_with_key(key, seconds - DAY, seconds + DAY))
            for day in range(seconds // DAY - 1, seconds // DAY + 2):
                candidates.update(self.by_day.get((key, day), ()))
        scores = [(pairing(arrival.member, self._members(photo, neighbours)), photo) for photo in candidates]
        score, photo = max(scores, default=(0, 0))
        return (photo, beside.get(photo)) if score else (None, None)

    def _members(self, photo: int, neighbours: Iterable[Neighbour]) -> list[Member]:
        """The photo's files; those that also lie in the arrival's folder, as they are known there."""
        if photo not in self.files_of:
            self.files_of[photo] = self.store.files.of_photos([photo])
        here = {neighbour.file.id: neighbour for neighbour in neighbours}
        members = [
            member_of(file)._replace(name=here[file.id].name, origin=here[file.id].origin)
            if file.id in here
            else member_of(file)
            for file in self.files_of[photo]
            if file.state == State.PRESENT
        ]
        return sorted(members, key=rank)

    def _new_photo(self, arrival: Arrival) -> int:
        if arrival.owner not in self.owner_ids:
            self.owner_ids[arrival.owner] = self.store.photos.owner_id(arrival.owner)
        photo = self.next_photo + len(self.new_photos)
        self.new_photos[photo] = Photo(
            id=photo, owner=self.owner_ids[arrival.owner], shift_seconds=arrival.shift_seconds
        )
        self.files_of[photo] = []
        return photo

    def _add(self, file: File, photo: int) -> File:
        file = file._replace(id=self.next_file + len(self.new_files), photo=photo)
        self.new_files.append(file)
        self.files_of[photo].append(file)
        return file

    def save(self) -> None:
        photos = [described(photo, self.files_of[photo.id]) for photo in self.new_photos.values()]
        self.catalog.files.add(self.new_files)
        self.catalog.photos.add(photos)
        self.catalog.photos.redescribe({file.photo for file in self.new_files} - self.new_photos.keys())
        for owner, claimed in sorted(self.claims.items()):
            claim(self.catalog, claimed, owner)


def claim(catalog: Catalog, photos: Iterable[int], owner: str) -> None:
    """A photo that two owners bring belongs to the one whose name sorts first."""
    if losing := catalog.store.photos.owned_after(photos, owner):
        catalog.photos.set_owner(losing, catalog.store.photos.owner_id(owner))


def _matching_name(sidecar: str, beside: Neighbour | None) -> str:
    """A sidecar that came with a renamed duplicate takes the name of the library's copy."""
    if beside is None:
        return sidecar
    here, there = beside.name.rpartition(".")[0], beside.file.original_name.rpartition(".")[0]
    return there + sidecar[len(here) :] if here and there and sidecar.startswith(here) else sidecar
