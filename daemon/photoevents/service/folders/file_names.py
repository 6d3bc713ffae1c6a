"""The name that each file wants: by the template, in step with its companions, and plain for the best original.

A name is a base, which a photo's files share, and an ending: `DSC_0412` and `.NEF.xmp`. Only the base ever changes.
"""

from collections import defaultdict
from collections.abc import Mapping

from photoevents.filing.file_template import PLAIN, Shot, base_name, could_give
from photoevents.filing.marker import INCOMING
from photoevents.filing.names import Templates
from photoevents.media.companions import rank, with_suffix
from photoevents.media.facts import Clock, Kind
from photoevents.media.filenames import MAX_NAME_BYTES, split_name
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import member_of
from photoevents.times import to_datetime
from photoevents_store.file_places import Misplaced
from photoevents_store.files import File
from photoevents_store.folders import fold
from photoevents_store.photos import Kept, Photo, Pin
from photoevents_store.versions import Versions

_USERS = (Kept.INDEXED, Kept.BY_HAND)


def is_users(photo: Photo, file: File) -> bool:
    """Whether it was indexed where it lay or placed by hand, so that it moves or is renamed only on request."""
    return photo.kept in _USERS or file.kept in _USERS or (file.origin < 0 and file.kind != Kind.SIDECAR)


class WantedNames:
    """For one plan. A file that it has no word on keeps its name, which for a new file is the one that it came with."""

    def __init__(self, catalog: Catalog, templates: Templates, *, wished: Mapping[int, str]) -> None:
        """The `wished` names, by file, go before all others."""
        self._store, self._changes, self._templates = catalog.store, catalog.changes, templates
        self._incoming = self._store.folders.find(INCOMING)
        self._joined = self._store.file_places.joined_from(self._incoming)
        self._owners = self._store.photos.owners()
        self._wished, self._names = wished, dict(wished)
        self.afresh: set[int] = set()  # the photos that are named anew, without the suffix of an earlier clash

    def is_new(self, file: Misplaced | File) -> bool:
        """Whether it has yet to get its first place."""
        return file.folder == self._incoming

    def name_now(self, file: Misplaced | File) -> str:
        """A new file's copy waits under a name that means nothing."""
        return file.original_name if self.is_new(file) else file.name

    def name_of(self, file: Misplaced) -> str:
        """The name that it wants."""
        return self._names.get(file.id) or self.name_now(file)

    def is_all_new(self, file: Misplaced) -> bool:
        """Whether none of its photo's files has a place yet."""
        return self.is_new(file) and file.photo not in self._joined

    def with_renamed(self, misplaced: list[Misplaced]) -> list[Misplaced]:
        """Work out the names. Returns these files and those that are renamed where they lie, the best ones first."""
        store, requested = self._store, self._changes.requested_names
        if self._templates.file_name == PLAIN:
            photos = self._joined | store.file_places.with_given_names(requested)
        else:
            photos = {*self._changes.photos, *self._joined}
        if not photos:
            return misplaced
        moving, files = {file.id: file for file in misplaced}, store.files.present_by_photo(photos)
        ordered = [file for file in misplaced if file.photo not in photos]
        for photo in store.photos.get(filter(files.__contains__, photos)):
            ranked = self._ranked(files[photo.id])
            names = self._names_for(photo, ranked)
            self._names.update((file, name) for file, name in names.items() if file not in self._wished)
            ordered += [moving.get(f.id) or in_place(photo, f) for f in ranked if f.id in moving or f.id in names]
        return ordered

    def _ranked(self, files: list[File]) -> list[File]:
        """The best original first. Of several with one name, the first gets it, and an edit in the library keeps it."""
        if len(files) == 1:
            return files
        by_name = defaultdict(list)
        for file in sorted(files, key=lambda file: (rank(member_of(file)), file.digest)):
            by_name[fold(file.original_name)].append(file)
        holders = [file.id for file in files if not self.is_new(file) and not is_numbered(file)]
        edited = Versions(self._store.db).edited(holders) if len(by_name) < len(files) else ()

        def claim(file: File) -> tuple[bool, ...]:
            comes_second = file.kind == Kind.SIDECAR if self.is_new(file) else is_numbered(file)
            return file.id not in edited, file.is_copy, file.edited, comes_second

        return [file for namesakes in by_name.values() for file in sorted(namesakes, key=claim)]

    def _names_for(self, photo: Photo, files: list[File]) -> dict[int, str]:
        placed = [file for file in files if not self.is_new(file)]
        shot, lead = self._shot(photo), files[0].original_name
        if self._is_due(photo, placed, shot):
            names = self._with_lasting_suffix(photo, placed, self._by_template(photo, files, shot))
            if len(placed) < len(files) or not _has_names(files, names):
                return names
        names = {file.id: self._late_name(file, placed, shot, lead) for file in files if self.is_new(file)}
        return names | self._making_way(photo, files, names) if placed else names

    def _is_due(self, photo: Photo, placed: list[File], shot: Shot) -> bool:
        """A new template applies only on request. A name that today's gave follows a corrected time or owner."""
        if not placed or any(file.id in self._wished for file in placed):
            return False
        if photo.id in self._changes.requested_names:
            return True
        template, best = self._templates.file_name, placed[0]
        if template == PLAIN or any(is_users(photo, file) for file in placed):
            return False
        if photo.inferred and photo.pin != Pin.NONE and not photo.shift_seconds and photo.id not in self._joined:
            return False  # only its neighbours have moved its time, and its path has settled
        base, original = _parts(best.name)[0].removesuffix(photo.suffix), _parts(best.original_name)[0]
        if base == base_name(template, shot, original):
            return False
        was_undated = self._templates.is_undated(self._store.folders.path(best.folder)) and photo.taken is not None
        cameras, owners = {shot.camera, best.camera or ""}, self._owners.values()
        shots = (shot._replace(camera=camera, owner=owner) for camera in cameras for owner in owners)
        return was_undated or any(could_give(template, base, original, each) for each in shots)

    def _by_template(self, photo: Photo, files: list[File], shot: Shot) -> dict[int, str]:
        """What the user named stays. A file that was made in the library follows the one that it was named after."""
        bases: dict[str, str] = {}
        names, lead = {}, files[0]
        for file in sorted(files, key=lambda file: file.origin < 0):
            base, ending = _parts(self.name_now(file), self.name_now(lead))
            is_follower = file.origin < 0 and base in bases
            if self.is_new(file) or (has_our_name(file, photo.suffix) and not is_follower):
                original, ending = _parts(file.original_name, lead.original_name)
                new_base = base_name(self._templates.file_name, shot, original)
                if not self.is_new(file):
                    bases.setdefault(base, new_base)
                names[file.id] = _fitted(new_base, ending)
            elif base in bases:
                names[file.id] = _fitted(bases[base], ending)
        return names

    def _with_lasting_suffix(self, photo: Photo, placed: list[File], names: dict[int, str]) -> dict[int, str]:
        """A clash's suffix stays as long as the rest of the base does."""
        if not photo.suffix or not names:
            return names
        lead = min(names.values(), key=len)
        suffixed = {file: with_suffix(name, photo.suffix, lead=lead) for file, name in names.items()}
        if any(_parts(file.name)[0] == _parts(suffixed[file.id])[0] for file in placed if file.id in names):
            return suffixed
        self.afresh.add(photo.id)
        return names

    def _late_name(self, file: File, placed: list[File], shot: Shot, lead: str) -> str:
        """Whatever a companion's name has gained or become, by a template, a clash or the user, this one's does too."""
        own, ending = _parts(file.original_name, lead)
        for companion in placed:
            if companion.companion_key == file.companion_key:
                was, now = _parts(companion.original_name, lead)[0], _parts(companion.name)[0]
                if companion.name == companion.original_name:
                    return file.original_name
                return _fitted(now.replace(was, own, 1) if was in now else now, ending)
        if self._templates.file_name == PLAIN:
            return file.original_name
        return _fitted(base_name(self._templates.file_name, shot, own), ending)

    def _making_way(self, photo: Photo, files: list[File], names: dict[int, str]) -> dict[int, str]:
        """The files whose names better originals want. They come second, and so they get a number."""
        claimed, yielding = set(), {}
        for file in files:
            if file.id in names:
                claimed.add(fold(names[file.id]))
            elif fold(file.name) in claimed and file.kind != Kind.SIDECAR and not is_users(photo, file):
                yielding[file.id] = file.name
        edited = Versions(self._store.db).edited(yielding)
        return {file: name for file, name in yielding.items() if file not in edited}

    def _shot(self, photo: Photo) -> Shot:
        date = time = ""
        if photo.taken is not None:
            date, _, time = to_datetime(photo.taken).isoformat().replace(":", "").partition("T")
            if photo.clock == Clock.DAY:  # its time of day is only our guess
                time = "000000"
        return Shot(date=date, time=time, camera=photo.camera or "", owner=self._owners[photo.owner])


def is_numbered(file: File) -> bool:
    """Whether it lies beside another version that has its name."""
    return file.name != file.original_name and "~" in split_name(file.name).edit_mark


def has_our_name(file: File, suffix: str) -> bool:
    """Whether the user has left its name alone. Format 1 remembered only the `suffix` of its photo."""
    if file.given_name:
        return file.name == file.given_name
    return file.name in (file.original_name, with_suffix(file.original_name, suffix))


def _has_names(files: list[File], names: dict[int, str]) -> bool:
    """Whether the files have these names already, but for the numbers of further versions."""
    met = set()
    for file in files:
        if (name := names.get(file.id)) and fold(name) not in met:
            met.add(fold(name))
            if file.name != name:
                return False
    return True


def _parts(name: str, lead: str | None = None) -> tuple[str, str]:
    """The base and the ending. The `lead` of its photo shows whether a mark such as `_01` belongs to the base."""
    base, _, ending = with_suffix(name, "/", lead=lead).partition("/")
    return base, ending


def _fitted(base: str, ending: str) -> str:
    name = base + ending
    return name if len(name) * 4 <= MAX_NAME_BYTES else with_suffix(name, "")


def in_place(photo: Photo, file: File) -> Misplaced:
    """The file as one that stays in its folder."""
    assert file.folder
    return Misplaced(
        id=file.id,
        photo=photo.id,
        folder=file.folder,
        name=file.name,
        original_name=file.original_name,
        target=file.folder,
        suffix=photo.suffix,
        photo_digest=photo.digest,
    )
