"""Finding the photos that have a file of an arrival's name and time, however many files have that name."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Container, Iterable
from operator import attrgetter, itemgetter

from photoevents.media.agreement import TOLERANCE_SECONDS, is_exact
from photoevents.media.companions import Member
from photoevents.media.facts import Facts
from photoevents.times import DAY
from photoevents_store import Store
from photoevents_store.files import File
from photoevents_store.versions import Namesake, Versions

_SECONDS = itemgetter(0)
_as_namesake = attrgetter(*Namesake._fields)
_Zone = tuple[int, int | None]  # a clock and its offset; times in one zone compare as they are


class Namesakes:
    """The library's files of the arrivals' names, and those arrivals that have been added. It only proposes photos."""

    def __init__(self, store: Store, keys: Iterable[str], times: list[int], *, repeated: Container[str]) -> None:
        """Of the keys that the library lacks, only the `repeated` ones can be asked for again."""
        self._by_key: defaultdict[str, defaultdict[_Zone, list[Namesake]]] = defaultdict(lambda: defaultdict(list))
        self._repeated, self._longest_seconds = repeated, 0
        for namesake in Versions(store.db).namesakes(keys, min(times) - DAY, max(times) + DAY) if times else ():
            self._insert(namesake)

    def add(self, file: File) -> None:
        """It has just been given its photo."""
        if file.companion_key in self._repeated and file.seconds is not None:
            self._insert(Namesake._make(_as_namesake(file)))

    def _insert(self, namesake: Namesake) -> None:
        insort(self._by_key[namesake.companion_key][namesake.clock, namesake.offset_seconds], namesake, key=_SECONDS)
        self._longest_seconds = max(self._longest_seconds, namesake.duration_seconds or 0)

    def photos_near(self, key: str, member: Member) -> set[int]:
        """Those that it may belong to by its time, wherever it came from."""
        if key not in self._by_key:
            return set()
        facts = member.facts
        earlier = (facts._replace(seconds=seconds) for seconds in facts.earlier_seconds)
        accounts = [account for account in (facts, member.told, *earlier) if account and is_exact(account)]
        # A photo never has two unedited files of one name and size, which rules out a whole series at once.
        twin = None if facts.edited or member.is_sidecar else (member.name, facts.width, facts.height, False)
        near = (namesake for account in accounts for namesake in self._near(key, account))
        return {namesake.photo for namesake in near if namesake[-4:] != twin}

    def _near(self, key: str, facts: Facts) -> Iterable[Namesake]:
        seconds = facts.seconds or 0
        for zone, namesakes in self._by_key[key].items():
            reach = DAY
            if zone == (facts.clock, facts.offset_seconds):  # a video's header may give its end
                reach = TOLERANCE_SECONDS + max(self._longest_seconds, facts.duration_seconds or 0)
            first, last = (bisect_left(namesakes, end, key=_SECONDS) for end in (seconds - reach, seconds + reach + 1))
            yield from namesakes[first:last]
