"""Files on their way into the catalog: what is known of each, and the order in which they join their photos."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from photoevents.media.companions import Member, joining_order, with_sidecars
from photoevents.media.facts import Kind
from photoevents.media.filenames import split_name
from photoevents_store.files import File


class Arrival(Struct, frozen=True, gc=False):
    """A whole file. Its `file` has no id or photo yet."""

    file: File
    member: Member
    owner: str
    shift_seconds: int = 0
    claims: bool = True  # whether its owner may take over a photo that is already there
    undated_in: str | None = None  # its source's subfolders
    previous: File | None = None  # what its source's path was filed as before, which may be another photo
    succeeds: File | None = None  # the file that it is a newer save of
    displaces: bool = False  # whether it takes that file's place


def told_by_sidecars(arrivals: Sequence[Arrival]) -> Sequence[Arrival]:
    """Each learns the time that the sidecar beside it gives."""
    dated = [arrival.file for arrival in arrivals if arrival.file.kind == Kind.SIDECAR and arrival.file.seconds]
    if not dated:
        return arrivals
    cut = {file.companion_key for file in dated if split_name(file.original_name).may_be_cut}
    beside = defaultdict(list)
    for index, arrival in enumerate(arrivals):
        key = arrival.file.companion_key
        beside[key, arrival.file.origin, key in cut or split_name(arrival.member.name).shared].append(index)
    told = list(arrivals)
    for indexes in beside.values():
        for index, member in zip(indexes, with_sidecars([arrivals[i].member for i in indexes]), strict=True):
            told[index] = replace(arrivals[index], member=member)
    return told


def in_joining_order(arrivals: Sequence[Arrival], families: Mapping[str, list[int]]) -> list[int]:
    """By name, so that bursts keep their order; originals before their edits; sidecars last, to find their photos."""
    order = []
    for _, family in sorted(families.items()):
        order += family if len(family) == 1 else sorted(family, key=lambda i: joining_order(arrivals[i].member))
    return sorted(order, key=lambda index: arrivals[index].file.kind == Kind.SIDECAR)
