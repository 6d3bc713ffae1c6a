"""The pairs of pictures that may be a copy and its original, going by what their files say. Nothing is decoded."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, permutations
from operator import attrgetter

from photoevents.media.facts import Kind
from photoevents.spans import spans
from photoevents.times import DAY
from photoevents_store.versions import Picture, Versions

_SENT_WITHIN_SECONDS = 30 * DAY  # a guess: people pass photos on in the weeks after they took them
_DAY_SLACK_SECONDS = 2 * DAY  # a copy's name may give only its day, and in another zone
_RECOMPRESSED_SHARE = 0.8  # the frames of a burst differ in bytes by a few percent
_SHAPE_TOLERANCE = 0.03  # a HEIC file may show a little less than it stores; 4:3 and 3:2 are 0.08 apart
_MOST_NAMESAKES = 50  # beyond that, a name such as image.jpg says nothing

_SECONDS = attrgetter("seconds")
Suspect = tuple[Picture, list[Picture]]  # a picture, and those that it may be a copy of


def suspected_copies(versions: Versions, first_file: int) -> dict[Picture, set[Picture]]:
    """Each suspect with its possible originals. In every pair, one is new: its id is at least `first_file`."""
    suspects = defaultdict(set)
    searches = (_in_the_same_second, _sent_later, _of_the_same_name)
    for copy, originals in chain.from_iterable(search(versions, first_file) for search in searches):
        others = (other for other in originals if other.photo != copy.photo and max(copy.id, other.id) >= first_file)
        if likely := [other for other in others if _may_be_copy(copy, other)]:
            suspects[copy].update(likely)
    return suspects


def _in_the_same_second(versions: Versions, first_file: int) -> Iterator[Suspect]:
    """An export keeps the time and the camera. A photo that has a raw file is an original."""
    pictures = versions.sharing_a_second(first_file)
    with_raw = {picture.photo for picture in pictures if picture.kind == Kind.RAW}
    by_second = defaultdict(list)
    for picture in _best_of_each(pictures):
        by_second[picture.seconds].append(picture)
    for copy, original in chain.from_iterable(permutations(some, 2) for some in by_second.values()):
        is_recompressed = copy.pixels != original.pixels or copy.size < _RECOMPRESSED_SHARE * original.size
        if is_recompressed and _agree(copy.milliseconds, original.milliseconds) and copy.photo not in with_raw:
            yield copy, [original]


def _sent_later(versions: Versions, first_file: int) -> Iterator[Suspect]:
    """A chat app's copy has no metadata, and a date that isn't long after its original's."""
    before, after = _SENT_WITHIN_SECONDS, _DAY_SLACK_SECONDS
    for first, last in spans(versions.new_days(first_file), join_within=before):
        bare = versions.bare(first - after, last + DAY + before)
        if not bare:
            continue
        has_new = any(picture.id >= first_file for picture in bare)
        around = versions.described(first - before, last + DAY + after, first_file=0 if has_new else first_file)
        originals = sorted(_best_of_each(around), key=_SECONDS)
        for copy in bare:
            start, end = (bisect_left(originals, copy.seconds + step, key=_SECONDS) for step in (-before, after))
            yield copy, _plausible_without_time(copy, originals[start:end])


def _of_the_same_name(versions: Versions, first_file: int) -> Iterator[Suspect]:
    """A download may have lost its date altogether, and kept its name."""
    bare = versions.bare_namesakes(first_file)
    by_key = defaultdict(list)
    for original in _best_of_each(versions.described_namesakes({picture.companion_key for picture in bare})):
        by_key[original.companion_key].append(original)
    for copy in bare:
        if len(by_key[copy.companion_key]) <= _MOST_NAMESAKES:
            yield copy, _plausible_without_time(copy, by_key[copy.companion_key])


def _plausible_without_time(copy: Picture, originals: list[Picture]) -> list[Picture]:
    """A camera whose clock isn't set writes no time either. So one that names its camera must have been scaled."""
    return [original for original in originals if 0 < copy.pixels < original.pixels] if copy.camera else originals


def _best_of_each(pictures: Iterable[Picture]) -> Iterable[Picture]:
    """One for each photo. A raw file stands for it only if there is no other, since its preview may differ."""
    ranked = sorted(pictures, key=lambda picture: (picture.kind == Kind.IMAGE, picture.pixels, picture.size))
    return {picture.photo: picture for picture in ranked}.values()


def _agree(one: object, other: object) -> bool:
    return one is None or other is None or one == other


def _may_be_copy(copy: Picture, original: Picture) -> bool:
    if not _agree(copy.camera, original.camera):
        return False
    # A raw file's stated size may be that of its thumbnail, and format 1 stored none.
    if original.kind == Kind.RAW or not (copy.pixels and original.pixels):
        return copy.size < _RECOMPRESSED_SHARE * original.size
    is_less = (copy.pixels, copy.size) < (original.pixels, original.size)
    return is_less and abs(copy.shape - original.shape) <= _SHAPE_TOLERANCE
