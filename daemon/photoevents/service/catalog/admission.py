"""Files that have been read become photos: duplicates are recognised, and companions find each other."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from msgspec.structs import replace

from photoevents.media.companions import Member, pairing, rank
from photoevents.media.facts import Facts, Kind
from photoevents.media.shapes import is_scaled_down
from photoevents.service.catalog.arrivals import Arrival, in_joining_order, told_by_sidecars
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import described, member_of, with_new_facts
from photoevents.service.catalog.fates import Fate, fate_of
from photoevents.service.catalog.namesakes import Namesakes, Neighbour, Neighbours
from photoevents_store.files import File, State
from photoevents_store.photos import Kept, Photo

# All else a newer save takes over from the earlier one, unless it says otherwise.
_OWN_TO_A_SAVE = ("digest", "picture_digest", "size", "mtime_ns", "folder", "name", "origin", "action", "damage")


def admit(
    catalog: Catalog,
    arrivals: Sequence[Arrival],
    neighbours: Iterable[Neighbour],
    *,
    retake: Container[int],
    restored: set[int] | None = None,
) -> list[tuple[Fate, File | None]]:
    """Add what is new. Returns each arrival's fate, and the file that stands for its content.

    `restored` gains the new files that take the place of lost ones.
    """
    families: defaultdict[str, list[int]] = defaultdict(list)
    for index, arrival in enumerate(arrivals):
        families[arrival.file.companion_key].append(index)
    arrivals = told_by_sidecars(arrivals)
    admission = _Admission(catalog, arrivals, neighbours, retake, families)
    order = in_joining_order(arrivals, families)
    fates = {index: admission.take(arrivals[index]) for index in order}
    admission.save()
    if restored is not None:
        restored |= admission.restored
    return [fates[index] for index in range(len(arrivals))]


class _Admission:
    def __init__(
        self,
        catalog: Catalog,
        arrivals: Sequence[Arrival],
        neighbours: Iterable[Neighbour],
        retake: Container[int],
        families: Mapping[str, list[int]],
    ) -> None:
        self.catalog, self.store, self.retake = catalog, catalog.store, retake
        self.known = self.store.files.with_digests(arrival.file.digest for arrival in arrivals)
        times = [arrival.file.seconds for arrival in arrivals if arrival.file.seconds is not None]
        self.namesakes, self.neighbours = Namesakes(self.store, families, times), Neighbours(neighbours)
        self.repeated = {key for key, family in families.items() if len(family) > 1}  # no other is asked for again
        self.next_file, self.next_photo = self.store.files.next_id(), self.store.photos.next_id()
        self.new_files: list[File] = []
        self.new_photos: dict[int, Photo] = {}
        self.replaced: list[File] = []
        self.restored: set[int] = set()
        self.files_of: dict[int | None, list[File]] = {}  # a photo's files, in any state
        self.told: dict[int, Facts] = {}  # by new file, what its sidecar says, which joins the photo only later
        self.claims: defaultdict[str, set[int]] = defaultdict(set)  # the photos that each owner brought again
        self.owner_ids: dict[str, int] = {}

    def take(self, arrival: Arrival) -> tuple[Fate, File | None]:
        if arrival.file.kind == Kind.SIDECAR:
            fate, file = self._take_sidecar(arrival)
        elif arrival.succeeds and arrival.succeeds.state not in self.retake:
            fate, file = self._take_newer_save(arrival, arrival.succeeds)
        else:
            fate, file = self._take_media(arrival)
        if file and file.kind != Kind.SIDECAR:
            if (key := arrival.file.companion_key) in self.repeated:
                self.neighbours.add(Neighbour(arrival.file.origin, key, arrival.member.name, file))
            joined = fate != Fate.NEW or len(self.files_of[file.photo]) > 1
            if arrival.claims and joined and file.photo and fate != Fate.DELETED:
                self.claims[arrival.owner].add(file.photo)
        return fate, file

    def _take_media(self, arrival: Arrival) -> tuple[Fate, File | None]:
        digest = arrival.file.digest
        known = self.known.get(digest, [])
        fate, file = fate_of(digest, known, self.retake)
        if fate != Fate.NEW:
            return fate, file
        if known:  # it comes back
            self.catalog.files.set_state([file.id for file in known if file.state != State.PRESENT], State.LOST)
            for former in self.store.photos.get([known[-1].photo]):
                arrival = replace(arrival, shift_seconds=former.shift_seconds)
        photo, _ = self._best_photo(arrival)
        file = self._add(arrival, arrival.file, photo or self._new_photo(arrival))
        if known and all(former.state == State.LOST for former in known):
            self.restored.add(file.id)
        self.known[digest] = [file]
        return Fate.NEW, file

    def _take_sidecar(self, arrival: Arrival) -> tuple[Fate, File | None]:
        photo, beside = self._best_photo(arrival)
        if photo is None:
            neighbours = self.neighbours.beside(arrival.file, arrival.member.name)
            gone = [n.file for n in neighbours if n.file.state in (State.DELETED, State.UNDONE)]
            return (Fate.DELETED, gone[0]) if gone else (Fate.ORPHAN, None)
        if arrival.succeeds and arrival.succeeds.photo == photo:
            return self._take_newer_save(arrival, arrival.succeeds)
        digest = arrival.file.digest
        same = [file for file in self.known.get(digest, ()) if file.photo == photo]
        fate, file = fate_of(digest, same, self.retake)
        if fate != Fate.NEW:
            return fate, file
        file = arrival.file
        if beside:
            file = replace(file, original_name=_matching_name(arrival.member.name, beside))
        file = self._add(arrival, file, photo)
        self.known.setdefault(digest, []).append(file)
        return Fate.NEW, file

    def _take_newer_save(self, arrival: Arrival, earlier: File) -> tuple[Fate, File | None]:
        """Bytes that an earlier save had are new again: the person has gone back to them."""
        new, known = arrival.file, self.known.setdefault(arrival.file.digest, [])
        same = [file for file in known if new.kind != Kind.SIDECAR or file.photo == earlier.photo]
        fate, file = fate_of(new.digest, (file for file in same if file.state != State.REPLACED), self.retake)
        if fate != Fate.NEW:
            return fate, file
        if earlier.state == State.DELETED:
            return Fate.DELETED, earlier
        (photo,) = self.store.photos.get([earlier.photo])
        own = {name: getattr(new, name) for name in _OWN_TO_A_SAVE}
        new = replace(with_new_facts(earlier, arrival.member.facts, photo), **own)
        files = self._files_of(photo.id)
        if arrival.displaces:
            self.replaced.append(replace(earlier, state=State.REPLACED, replaced_in=new.action))
            files[:] = [file for file in files if file.id != earlier.id]
        else:
            new = replace(new, given_name=None, kept=Kept.NO, earlier_seconds=())
        known.append(file := self._add(arrival, new, photo.id))
        return Fate.NEW, file

    def _best_photo(self, arrival: Arrival) -> tuple[int | None, Neighbour | None]:
        """The photo that the arrival is a companion of, and its file in the arrival's folder."""
        neighbours = self.neighbours.beside(arrival.file, arrival.member.name)
        near = self.namesakes.photos_near(arrival.file.companion_key, arrival.member)
        if not neighbours and not near:
            return None, None
        beside = {n.file.photo: n for n in neighbours if n.file.state == State.PRESENT and n.file.kind != Kind.SIDECAR}
        candidates = near.union(filter(None, beside))
        scores = [(pairing(arrival.member, self._members(photo, neighbours)), photo) for photo in candidates]
        score, photo = max(scores, default=(0, 0))
        return (photo, beside.get(photo)) if score else (None, None)

    def _members(self, photo: int, neighbours: Iterable[Neighbour]) -> list[Member]:
        """The photo's files; those that also lie in the arrival's folder, as they are known there."""
        here, members = {neighbour.file.id: neighbour for neighbour in neighbours}, []
        for file in self._files_of(photo):
            if file.state == State.PRESENT:
                member = replace(member_of(file), told=self.told.get(file.id))
                if neighbour := here.get(file.id):
                    member = replace(member, name=neighbour.name, origin=neighbour.origin)
                members.append(member)
        return sorted(members, key=rank)

    def _files_of(self, photo: int) -> list[File]:
        if photo not in self.files_of:
            self.files_of[photo] = self.store.files.of_photos([photo])
        return self.files_of[photo]

    def _new_photo(self, arrival: Arrival) -> int:
        if arrival.owner not in self.owner_ids:
            self.owner_ids[arrival.owner] = self.store.photos.owner_id(arrival.owner)
        photo, owner = self.next_photo + len(self.new_photos), self.owner_ids[arrival.owner]
        self.new_photos[photo] = Photo(
            id=photo, owner=owner, shift_seconds=arrival.shift_seconds, undated_in=arrival.undated_in
        )
        self.files_of[photo] = []
        return photo

    def _add(self, arrival: Arrival, file: File, photo: int) -> File:
        file = replace(file, id=self.next_file + len(self.new_files), photo=photo)
        self.new_files.append(file)
        self._files_of(photo).append(file)
        if file.companion_key in self.repeated:
            self.namesakes.add(file)
        if arrival.member.told:
            self.told[file.id] = arrival.member.told
        return file

    def save(self) -> None:
        copies = [copy for files in self.files_of.values() if len(files) > 1 for copy in _scaled_copies(files)]
        photos = [described(photo, self.files_of[photo.id]) for photo in self.new_photos.values()]
        self.catalog.files.add(self.new_files)
        self.catalog.files.save_versions(self.replaced + copies)
        self.catalog.photos.add(photos)
        self.catalog.photos.redescribe({file.photo for file in self.new_files} - self.new_photos.keys())
        for owner, claimed in sorted(self.claims.items()):
            claim(self.catalog, claimed, owner)


def _scaled_copies(files: list[File]) -> list[File]:
    """Among one photo's files, the unedited pictures that turn out to be smaller copies of another, marked so."""
    stills = [file for file in files if file.kind == Kind.IMAGE and file.state == State.PRESENT and not file.edited]
    return [
        replace(file, is_copy=True)
        for file in stills
        if any(is_scaled_down((file.width, file.height), (other.width, other.height)) for other in stills)
        and not any(member_of(each).is_marked_edit for each in stills)
    ]


def claim(catalog: Catalog, photos: Iterable[int], owner: str) -> None:
    """A photo that two owners bring belongs to the one whose name sorts first."""
    if losing := catalog.store.photos.owned_after(photos, owner):
        catalog.photos.set_owner(losing, catalog.store.photos.owner_id(owner))


def _matching_name(sidecar: str, beside: Neighbour) -> str:
    """A sidecar that came with a renamed duplicate takes the name of the library's copy."""
    here, there = beside.name.rpartition(".")[0], beside.file.original_name.rpartition(".")[0]
    return there + sidecar[len(here) :] if here and there and sidecar.startswith(here) else sidecar
