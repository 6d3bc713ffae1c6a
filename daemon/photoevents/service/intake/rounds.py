"""Reading source files in rounds. While one round is stored and filed, the workers read and copy the next."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, count
from typing import NamedTuple

from msgspec.structs import replace

from photoevents.exports.layout import Layout
from photoevents.filing.marker import INCOMING
from photoevents.service.activity import Activity
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.library import Library
from photoevents.service.reading.jobs import Examined, Job
from photoevents.service.reading.workers import Workers

ROUND_FILES = 2000  # enough to make the syncs cheap, and little to read again after a crash
_ROUND_BYTES = 256 << 20
_CHEAP_BYTES = 256 << 10  # copying a smaller duplicate costs less than asking whether it may be one

type _Digests = dict[tuple[str, int], list[bytes]]  # of the files in the library, by companion key and size


class Round(NamedTuple):
    candidates: list[Candidate]
    results: Iterator[Examined]  # of those that aren't known already

    def wait(self, activity: Activity) -> set[str]:
        """Give each candidate its result. Returns the copies that have been made."""
        copies, progress = set(), activity.progress
        for candidate in self.candidates:
            if activity.stopped_tickets:
                activity.check_not_interrupted()
            if not candidate.known:
                candidate.examined = next(self.results)
                if candidate.examined.copied and candidate.staged:
                    copies.add(candidate.staged)
            if progress:
                progress.done = min(progress.done + 1, progress.total)
        return copies


class Reader:
    """Without `copies`, all files make one round, since a later one would find nothing in place."""

    def __init__(self, library: Library, workers: Workers, rules: Rules, layout: Layout, *, copies: bool) -> None:
        self._layout, self._is_export = layout, cache(layout.is_export)
        self._library, self._workers, self._rules, self._copies = library, workers, rules, copies
        run = os.urandom(4).hex()
        self._names = (f"{INCOMING}/{run}-{number}" for number in count())

    def read_ahead(self, families: Iterable[list[Candidate]]) -> Iterator[tuple[Round, bool]]:
        """Each round, and whether it is the last. There is at least one."""
        started = map(self.start, _in_rounds(families) if self._copies else [list(chain.from_iterable(families))])
        current = next(started, None) or self.start([])
        for following in started:
            yield current, False
            self._library.check_not_stopping()
            current = following
        yield current, True

    def start(self, candidates: list[Candidate]) -> Round:
        """Have the workers begin on those that need reading."""
        unread = [candidate for candidate in candidates if not candidate.known]
        likely = self._likely_digests(unread)
        results = self._workers.start([self._job(candidate, likely) for candidate in unread])
        return Round(candidates, map(self._amended, unread, results, strict=True))

    def _amended(self, candidate: Candidate, examined: Examined) -> Examined:
        """An export may say elsewhere when a file was taken, or that it was in the trash."""
        folder = candidate.origin.path
        if not self._is_export(folder):
            return examined
        return replace(examined, facts=self._layout.amend(folder, candidate.name, examined.facts))

    def _likely_digests(self, unread: list[Candidate]) -> _Digests:
        files = ((each.key, each.size) for each in unread if self._copies and each.size > _CHEAP_BYTES)
        return self._library.store.files.digests_like(files, except_states=self._rules.retake)

    def _job(self, candidate: Candidate, likely: _Digests) -> Job:
        rules, origin = self._rules, candidate.origin
        if self._copies:
            candidate.staged = next(self._names)
        return Job(
            f"{origin.path}/{candidate.name}",
            candidate.staged,
            link=origin.mode == "link",
            unless=() if candidate.must_copy else tuple(likely.get((candidate.key, candidate.size), ())),
            take_incomplete=rules.take_incomplete,
            patient=rules.watching,
            trust_mtime=not self._is_export(origin.path),
            folders=origin.folders,
            member=origin.members[candidate.name] if origin.members else None,
        )


def _in_rounds(families: Iterable[list[Candidate]]) -> Iterator[list[Candidate]]:
    candidates: list[Candidate] = []
    size = 0
    for family in families:
        candidates += family
        size += sum(candidate.size for candidate in family if not candidate.known)
        if len(candidates) >= ROUND_FILES or size >= _ROUND_BYTES:
            yield candidates
            candidates, size = [], 0
    if candidates:
        yield candidates
