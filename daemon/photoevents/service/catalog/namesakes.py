"""The known files that may be an arrival's companions, by folder or by time, however many have names like it."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from photoevents.media.agreement import TOLERANCE_SECONDS, is_exact
from photoevents.media.companions import Member
from photoevents.media.facts import Facts
from photoevents.media.name_labels import listed_under, sought_under
from photoevents.times import DAY
from photoevents_store import Store
from photoevents_store.files import File
from photoevents_store.versions import Namesake, Versions

_SECONDS = itemgetter(0)
_as_namesake = attrgetter(*Namesake._fields)
type _Zone = tuple[int, int | None]  # a clock and its offset; times in one zone compare as they are


class Neighbour(Struct, frozen=True, gc=False):
    """A known file, under the name that it has in an arrival's folder."""

    origin: int
    companion_key: str
    name: str
    file: File


class Neighbours:
    """The files of the arrivals' folders, by name."""

    def __init__(self, neighbours: Iterable[Neighbour]) -> None:
        self._by_label: dict[tuple[str, int], defaultdict[str, list[Neighbour]]] = {}
        for neighbour in neighbours:
            self.add(neighbour)

    def add(self, neighbour: Neighbour) -> None:
        """It has just been found in that folder."""
        family = self._by_label.setdefault((neighbour.companion_key, neighbour.origin), defaultdict(list))
        for label in listed_under(neighbour.name):
            family[label].append(neighbour)

    def beside(self, file: File, name: str) -> list[Neighbour]:
        """Those that may be companions of a file that came with this name."""
        family = self._by_label.get((file.companion_key, file.origin))
        return [neighbour for label in sought_under(name) for neighbour in family[label]] if family else []


class Namesakes:
    """The library's dated files of the arrivals' names, and those arrivals that have been added."""

    def __init__(self, store: Store, keys: Iterable[str], times: list[int]) -> None:
        self._by_label: dict[str, dict[str, dict[_Zone, list[Namesake]]]] = {}
        self._longest_seconds = 0
        for namesake in Versions(store.db).namesakes(keys, min(times) - DAY, max(times) + DAY) if times else ():
            self._insert(namesake)

    def add(self, file: File) -> None:
        """It has just been given its photo."""
        if file.seconds is not None:
            self._insert(Namesake._make(_as_namesake(file)))

    def _insert(self, namesake: Namesake) -> None:
        family, zone = self._by_label.setdefault(namesake.companion_key, {}), (namesake.clock, namesake.offset_seconds)
        for label in listed_under(namesake.original_name):
            insort(family.setdefault(label, {}).setdefault(zone, []), namesake, key=_SECONDS)
        self._longest_seconds = max(self._longest_seconds, namesake.duration_seconds or 0)

    def photos_near(self, key: str, member: Member) -> set[int]:
        """Those that it may belong to by its time, wherever it came from."""
        if not (family := self._by_label.get(key)):
            return set()
        facts, found = member.facts, list(filter(None, map(family.get, sought_under(member.name))))
        earlier = (replace(facts, seconds=seconds) for seconds in facts.earlier_seconds)
        accounts = [account for account in (facts, member.told, *earlier) if account and is_exact(account)]
        # A photo never has two unedited files of one name and size, which rules out a whole series at once.
        twin = None if facts.edited or member.is_sidecar else (member.name, facts.width, facts.height, False)
        near = (namesake for zones in found for account in accounts for namesake in self._near(zones, account))
        return {namesake.photo for namesake in near if namesake[-4:] != twin}

    def _near(self, zones: dict[_Zone, list[Namesake]], facts: Facts) -> Iterable[Namesake]:
        seconds = facts.seconds or 0
        for zone, namesakes in zones.items():
            reach = DAY
            if zone == (facts.clock, facts.offset_seconds):  # a video's header may give its end
                reach = TOLERANCE_SECONDS + max(self._longest_seconds, facts.duration_seconds or 0)
            first, last = (bisect_left(namesakes, end, key=_SECONDS) for end in (seconds - reach, seconds + reach + 1))
            yield from namesakes[first:last]
