"""The pipeline from source files to filed photos, which `import` and the watcher share.

It works in rounds. While one round is stored and filed, the workers read and copy the next.
"""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count

from photoevents.errors import Paused
from photoevents.filing.marker import INCOMING
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.examining import Examined, Job, Outcome
from photoevents.service.intake.releasing import UNSAFE, release_sources
from photoevents.service.intake.storing import Stored, store_round
from photoevents.service.intake.summary import Summary
from photoevents.service.intake.workers import Workers
from photoevents.service.library import Library
from photoevents.service.survey.reconciling import operate

ROUND_FILES = 2000  # enough to make the syncs cheap, and little to read again after a crash
_ROUND_BYTES = 512 << 20
_CHEAP_BYTES = 256 << 10  # copying a smaller duplicate costs less than asking whether it may be one

Round = list[Candidate]


class Intake:
    def __init__(self, library: Library, rules: Rules) -> None:
        self.library = library
        self.rules = rules
        self.summary = Summary()
        self.busy: list[Candidate] = []  # still being written; only a watched inbox waits for them
        self._action: int | None = None
        self._names = (f"{INCOMING}/{run}-{number}" for run in [os.urandom(4).hex()] for number in count())

    def run(self, families: Iterable[list[Candidate]], *, reselect: bool = False) -> None:
        """File them all, and with `reselect` end at a freshly selected scale."""
        with Workers(self.library.disk) as workers:
            started = (self._start(workers, candidates) for candidates in self._rounds(families))
            current = next(started, None) or self._start(workers, [])
            for following in chain(started, [None]):
                last = reselect and following is None
                if again := self._file(*current, reselect=last):
                    self._file(*self._start(workers, again), reselect=last)
                if following:
                    self.library.check_not_stopping()
                    current = following

    def _rounds(self, families: Iterable[list[Candidate]]) -> Iterator[Round]:
        if self.library.rehearsing:  # nothing is put in place, so a later round would find nothing there
            yield list(chain.from_iterable(families))
            return
        candidates: Round = []
        size = 0
        for family in families:
            candidates += family
            size += sum(candidate.size for candidate in family if not candidate.known)
            if len(candidates) >= ROUND_FILES or size >= _ROUND_BYTES:
                yield candidates
                candidates, size = [], 0
        if candidates:
            yield candidates

    def _start(self, workers: Workers, candidates: Round) -> tuple[Round, Iterator[Examined]]:
        return candidates, workers.start([self._job(c) for c in candidates if not c.known])

    def _job(self, candidate: Candidate) -> Job:
        likely: list[bytes] = []
        if not self.library.rehearsing:
            candidate.staged = next(self._names)
            if candidate.size > _CHEAP_BYTES and not candidate.must_copy:
                files = self.library.store.files
                likely = files.digests_like(candidate.key, candidate.size, except_states=self.rules.retake)
        link, rules = candidate.mode == "link", self.rules
        return Job(candidate.path, candidate.staged, link, tuple(likely), rules.take_incomplete, rules.watching)

    def _file(self, candidates: Round, results: Iterator[Examined], *, reselect: bool) -> Round:
        """Store and file one round. Returns the candidates that turn out to need copying after all."""
        library, progress = self.library, self.library.activity.progress
        copies = set()
        for candidate in candidates:
            if not candidate.known:
                candidate.examined = next(results)
                if candidate.examined.copied and candidate.staged:
                    copies.add(candidate.staged)
            if progress:
                progress.done = min(progress.done + 1, progress.total)
        if copies:
            library.disk.sync(copies | {INCOMING})
        work = partial(store_round, candidates=candidates, rules=self.rules, action=self._action, reselect=reselect)
        stored = operate(library, work)
        self._action = stored.action
        self.summary.absorb(stored.summary)
        self.busy += stored.busy
        for copy in copies - stored.used_copies:
            library.disk.remove(copy)
        self._release(candidates, stored)
        for candidate in candidates:
            if candidate.examined and candidate.examined.outcome == Outcome.NO_ROOM:
                library.check()
                raise Paused(f"Cannot file {candidate.path}: {candidate.examined.reason}. Nothing is lost.")
        return stored.again

    def _release(self, candidates: Round, stored: Stored) -> None:
        just_read = {candidate.path for candidate in candidates if candidate.examined}
        stayed = release_sources(self.library, just_copied=stored.new_files, just_read=just_read)
        filed = {c.path for c in candidates if c.staged in stored.used_copies} if stayed else set()
        for path, reason in stayed.items():
            if reason in UNSAFE:
                self.summary.counts["filed" if path in filed else "duplicate"] -= 1
                self.summary.problem("failed", path, reason)
            else:
                self.summary.note(f"Some sources were filed but not removed: {reason}.")
