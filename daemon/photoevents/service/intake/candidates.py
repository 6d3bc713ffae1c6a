"""Source files, each with what is already known of it, so that an unchanged one needn't be read."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from photoevents import system
from photoevents.media.companions import companion_key
from photoevents.service.examination import Examined, signature_of
from photoevents.service.intake.sources import Source
from photoevents.settings import Mode
from photoevents_store import Store
from photoevents_store.files import State
from photoevents_store.sources import Removal, SourceFile, Verdict

_KEYS_AT_ONCE = 500


@dataclass(slots=True)
class Candidate:
    folder: str
    name: str
    key: str
    source: Source
    mode: Mode
    size: int = 0
    known: SourceFile | None = None  # set if the file needn't be read
    staged: str | None = None  # where its copy goes, in the library
    examined: Examined | None = None
    must_copy: bool = False

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.name)

    @property
    def needs_work(self) -> bool:
        """False if a watched inbox has nothing more to do with it."""
        row = self.known
        return row is None or (self.mode == "move" and row.verdict == Verdict.KNOWN and not row.removal)


@dataclass(frozen=True)
class Rules:
    """What an import takes that a watched inbox doesn't."""

    retake: tuple[int, ...] = ()  # the states of content to bring back
    reread: tuple[int, ...] = ()  # the verdicts not to trust, besides a failure
    take_incomplete: bool = False
    watching: bool = False


def families(
    store: Store, source: Source, folder: str, names: Iterable[str], rules: Rules
) -> Iterator[list[Candidate]]:
    """The named files of one folder, those that may be companions together."""
    keyed = sorted((companion_key(name), name) for name in names)
    groups = [(key, [name for _, name in group]) for key, group in groupby(keyed, key=lambda pair: pair[0])]
    mode = source.mode_in(folder)
    for start in range(0, len(groups), _KEYS_AT_ONCE):
        some = groups[start : start + _KEYS_AT_ONCE]
        rows = store.sources.with_keys(store.sources.find_origin(folder), (key for key, _ in some))
        by_name = _still_true(store, rows, rules) if rows and system.keeps_change_times(folder) else {}
        orphans = [row for row in rows if row.verdict == Verdict.ORPHAN]
        for key, group in some:
            family = [Candidate(folder, name, key, source, mode) for name in group]
            for candidate in family:
                _recall(candidate, by_name.get(candidate.name), rules)
            if orphans and any(candidate.known is None for candidate in family):  # their photo may have come
                waiting = {row.name for row in orphans if row.companion_key == key}
                family = [candidate for candidate in family if candidate.name not in waiting]
                family += [Candidate(folder, name, key, source, mode) for name in sorted(waiting)]
            yield family


def _recall(candidate: Candidate, row: SourceFile | None, rules: Rules) -> None:
    try:
        found = os.lstat(f"{candidate.folder}/{candidate.name}")
    except OSError:
        return  # reading it will say why
    candidate.size = found.st_size
    if row and row.signature == signature_of(found):
        retry = row.removal == Removal.REFUSED and not rules.watching
        candidate.known = row._replace(removal=Removal.NO) if retry else row


def _still_true(store: Store, rows: list[SourceFile], rules: Rules) -> dict[str, SourceFile]:
    """By name, the verdicts that stand as long as their files are unchanged."""
    wanted_again = store.files.in_states({row.file for row in rows}, (State.LOST, *rules.retake))
    doubted = (Verdict.FAILED, *rules.reread)
    return {s.name: s for s in rows if s.verdict not in doubted and s.file not in wanted_again}


def forget_vanished(store: Store) -> None:
    """Held-back files that are no longer there aren't held back."""
    if gone := [row for folder, row in store.sources.held() if not os.path.lexists(f"{folder}/{row.name}")]:
        with store.transaction():
            store.sources.forget(gone)
