"""Source files, each with what is already known of it, so that an unchanged one needn't be read."""

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from photoevents.media.companions import companion_key
from photoevents.service.intake.admitting import Fate, fate_of
from photoevents.service.intake.examining import Examined, signature_of
from photoevents.service.intake.scanning import Origin
from photoevents.settings import Mode
from photoevents_store import Store
from photoevents_store.files import File
from photoevents_store.sources import Removal, Source, Verdict

_KEYS_AT_ONCE = 500


@dataclass(slots=True)
class Candidate:
    folder: str
    name: str
    key: str
    origin: Origin
    mode: Mode
    size: int = 0
    known: Source | None = None  # set if the file needn't be read
    staged: str | None = None  # where its copy goes, in the library
    examined: Examined | None = None
    must_copy: bool = False

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.name)

    @property
    def needs_work(self) -> bool:
        """False if a watched inbox has nothing more to do with it."""
        source = self.known
        return source is None or (self.mode == "move" and source.verdict == Verdict.KNOWN and not source.removal)


@dataclass(frozen=True)
class Rules:
    """What an import takes that a watched inbox doesn't."""

    retake: tuple[int, ...] = ()  # the states of content to bring back
    reread: tuple[int, ...] = ()  # the verdicts not to trust, besides a failure
    take_incomplete: bool = False
    watching: bool = False


def families(
    store: Store, origin: Origin, folder: str, names: Iterable[str], rules: Rules
) -> Iterator[list[Candidate]]:
    """The named files of one folder, those that may be companions together."""
    keyed = sorted((companion_key(name), name) for name in names)
    groups = [(key, [name for _, name in group]) for key, group in groupby(keyed, key=lambda pair: pair[0])]
    mode = origin.mode_in(folder)
    for start in range(0, len(groups), _KEYS_AT_ONCE):
        some = groups[start : start + _KEYS_AT_ONCE]
        sources = store.sources.with_keys(store.sources.find_origin(folder) or 0, (key for key, _ in some))
        files = {file.id: file for file in store.files.get({source.file for source in sources})}
        by_name = {source.name: source for source in sources}
        orphans = [source for source in sources if source.verdict == Verdict.ORPHAN]
        for key, group in some:
            family = [Candidate(folder, name, key, origin, mode) for name in group]
            for candidate in family:
                _recall(candidate, by_name.get(candidate.name), files, rules)
            if orphans and any(candidate.known is None for candidate in family):  # their photo may have come
                waiting = {source.name for source in orphans if source.companion_key == key}
                family = [candidate for candidate in family if candidate.name not in waiting]
                family += [Candidate(folder, name, key, origin, mode) for name in sorted(waiting)]
            yield family


def _recall(candidate: Candidate, source: Source | None, files: dict[int, File], rules: Rules) -> None:
    try:
        found = os.lstat(f"{candidate.folder}/{candidate.name}")
    except OSError:
        return  # reading it will say why
    candidate.size = found.st_size
    if source and source.signature == signature_of(found) and _still_holds(source, files, rules.retake, rules.reread):
        candidate.known = source if rules.watching else source._replace(removal=source.removal % Removal.REFUSED)


def _still_holds(source: Source, files: dict[int, File], retake: Container[int], reread: Container[int]) -> bool:
    if source.verdict == Verdict.KNOWN:
        return fate_of(source.digest or b"", [files[source.file or 0]], retake)[0] != Fate.NEW
    return source.verdict != Verdict.FAILED and source.verdict not in reread
