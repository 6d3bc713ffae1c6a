"""Source files, each with what is already known of it, so that an unchanged one needn't be read."""

import operator
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import batched

from msgspec import Struct
from msgspec.structs import replace

from photoevents import system
from photoevents.media.companions import companion_key
from photoevents.service.intake.origins import Archives, Origin, archive_around, earlier_part, known_parts
from photoevents.service.intake.sources import Source
from photoevents.service.reading.jobs import Examined
from photoevents.service.reading.signatures import member_signature, same_size_and_time, signature_of
from photoevents_store import Store
from photoevents_store.files import State
from photoevents_store.sources import Removal, SourceFile, Verdict

_KEYS_AT_ONCE = 500
_SHARES = ("cifs", "smb")  # their servers number the files, so a new mount changes nothing

type _Sameness = Callable[[bytes, bytes], bool]


class Candidate(Struct):
    origin: Origin
    name: str
    key: str
    size: int = 0
    known: SourceFile | None = None  # set if the file needn't be read
    previous: int | None = None  # the library's file that this path was last filed as
    staged: str | None = None  # where its copy goes, in the library
    examined: Examined | None = None
    must_copy: bool = False
    is_shared: bool = False  # it has other hard links, and `previous` may be one
    doubted: int | None = None  # the library's copy of it, if that has been found to differ
    counts_as: str = "duplicate"  # its outcome, if the library turns out to have its bytes

    @property
    def path(self) -> str:
        return os.path.join(self.origin.path, self.name)

    @property
    def source(self) -> Source:
        return self.origin.source

    @property
    def needs_work(self) -> bool:
        """False if a watched inbox has nothing more to do with it."""
        row = self.known
        return row is None or (self.origin.mode == "move" and row.verdict == Verdict.KNOWN and not row.removal)

    def to_copy(self, *, doubted: int | None = None) -> Candidate:
        """The same file, to be read afresh and copied whatever it holds."""
        return replace(self, known=None, staged=None, examined=None, must_copy=True, doubted=doubted)


@dataclass(frozen=True)
class Rules:
    """How one import, or one pass over a watched inbox, takes its files."""

    retake: tuple[int, ...] = ()  # the states of content to bring back
    reread: tuple[int, ...] = ()  # the verdicts not to trust, besides a failure
    take_incomplete: bool = False
    watching: bool = False
    routine: bool = False  # a scan for which there is no sign that anything has changed
    is_arrival: bool = False  # an import that nobody asked for just now
    name: str | None = None  # of the one event that all new photos make


def families(
    store: Store, source: Source, folder: str, names: Iterable[str], rules: Rules
) -> Iterator[list[Candidate]]:
    """The named files of one folder on a disk, those that may be companions together."""
    wanted = [name for name in names if not source.ignores(f"{folder}/{name}", is_folder=False)]
    return families_across(store, {Origin(folder, source): wanted}, rules, archives={})


def families_across(
    store: Store, parts: Mapping[Origin, Iterable[str]], rules: Rules, *, archives: Archives
) -> Iterator[list[Candidate]]:
    """The same for a folder that is spread over the parts of an export. `archives` keeps the zips that get listed."""
    by_key: defaultdict[str, list[Candidate]] = defaultdict(list)
    for origin, names in parts.items():
        for name in sorted(names):
            key = companion_key(name)
            by_key[key].append(Candidate(origin, name, key))
    paths = {id_: path for origin in parts for id_, path in known_parts(store, origin).items()}
    tests = {origin: _test_of_sameness(origin, rules) for origin in parts if paths}
    for some in batched(sorted(by_key), _KEYS_AT_ONCE, strict=False):
        rows = {(path, row.name): row for id_, path in paths.items() for row in store.sources.with_keys(id_, some)}
        wanted_again = store.files.in_states({row.file for row in rows.values()}, (State.LOST, *rules.retake))
        orphans = defaultdict(list)
        for place, row in rows.items():
            if row.verdict == Verdict.ORPHAN:
                orphans[row.companion_key].append(place)
        for key in some:
            family = by_key[key]
            for candidate in family:
                earlier = rows.get((candidate.origin.path, candidate.name))
                is_same = tests[candidate.origin] if earlier and earlier.file not in wanted_again else None
                _recall(candidate, earlier, is_same, rules)
            if key in orphans and any(candidate.known is None for candidate in family):
                family = _with_orphans(family, orphans[key], parts, archives)
            yield family


def _test_of_sameness(origin: Origin, rules: Rules) -> _Sameness | None:
    """How to tell by two signatures that a file is unchanged. None where it must be read.

    On a card they prove nothing, so an import, which may call it safe, reads every file. A watched inbox reads them
    once each time that it is mounted, and then those that a notice names or that have a new size or time.
    """
    if origin.has_true_signatures:
        return operator.eq
    if not rules.watching:
        return None
    kinds = system.mounts()
    if kinds.get(system.mount_point(origin.path, kinds), "").startswith(_SHARES):
        return operator.eq
    return same_size_and_time if rules.routine else None  # its inodes are renumbered whenever memory is short


def _recall(candidate: Candidate, row: SourceFile | None, is_same: _Sameness | None, rules: Rules) -> None:
    origin = candidate.origin
    candidate.previous = row.file if row else None
    if origin.members is not None:
        member = origin.members[candidate.name]
        candidate.size, signature = member.size, member_signature(member)
    else:
        try:
            found = os.lstat(f"{origin.path}/{candidate.name}")
        except OSError:
            return  # reading it will say why
        candidate.size, candidate.is_shared = found.st_size, found.st_nlink > 1
        signature = signature_of(found) if is_same else b""
    if row and is_same and is_same(row.signature, signature) and row.verdict not in (Verdict.FAILED, *rules.reread):
        retry = row.removal == Removal.REFUSED and not rules.watching
        candidate.known = replace(row, removal=Removal.NO) if retry else row


def _with_orphans(
    family: list[Candidate], orphans: list[tuple[str, str]], parts: Iterable[Origin], archives: Archives
) -> list[Candidate]:
    """The sidecars that have been waiting, each by folder and name, are read again: their photo may have come."""
    origins, first = {origin.path: origin for origin in parts}, family[0]
    family = [candidate for candidate in family if (candidate.origin.path, candidate.name) not in orphans]
    for path, name in sorted(orphans):
        origin = origins.get(path) or earlier_part(path, first.source, archives)
        is_there = origin.members is None or name in origin.members
        if is_there and not origin.source.ignores(f"{path}/{name}", is_folder=False):
            family.append(Candidate(origin, name, first.key))
    return family


def forget_vanished(store: Store) -> None:
    """Held-back files that are no longer there aren't held back."""
    held = store.sources.held()
    if gone := [row for folder, row in held if not (os.path.lexists(f"{folder}/{row.name}") or archive_around(folder))]:
        with store.transaction():
            store.sources.forget(gone)
