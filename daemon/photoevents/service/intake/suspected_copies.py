"""The pairs of pictures that may be a copy and its original, going by what their files say. Nothing is decoded."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, permutations
from operator import attrgetter

from photoevents.media.facts import Kind
from photoevents.spans import spans
from photoevents.times import DAY
from photoevents_store.versions import Picture, Versions

# How long before and after the date of a copy without a capture time its original may have been taken.
_BEFORE_SECONDS = 30 * DAY  # a guess: people pass photos on in the weeks after they took them
_AFTER_SECONDS = 2 * DAY  # a copy's name may give only its day, and in another zone
_RECOMPRESSED_SHARE = 0.8  # the frames of a burst differ in bytes by a few percent
_SHAPE_TOLERANCE = 0.03  # a HEIC file may show a little less than it stores; 4:3 and 3:2 are 0.08 apart
_MOST_NAMESAKES = 50  # beyond that, a name such as image.jpg says nothing

_SECONDS = attrgetter("seconds")
type Suspect = tuple[Picture, list[Picture]]  # a picture, and those that it may be a copy of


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
    new = sorted(versions.new_bare(first_file), key=_SECONDS)
    for first, last in spans(list(map(_SECONDS, new)), join_within=_BEFORE_SECONDS):
        originals = versions.described(first - _BEFORE_SECONDS, last + _AFTER_SECONDS)
        yield from _with_earlier(_between(new, first, last), originals)
    for first, last in spans(versions.new_days(first_file), join_within=_BEFORE_SECONDS):
        bare = versions.bare(first - _AFTER_SECONDS, last + DAY + _BEFORE_SECONDS)
        if old := [picture for picture in bare if picture.id < first_file]:
            yield from _with_earlier(old, versions.described(first, last + DAY, first_file=first_file))


def _with_earlier(copies: list[Picture], originals: list[Picture]) -> Iterator[Suspect]:
    """A camera's pictures of one size are ruled out together, by the heaviest of them."""
    alike = defaultdict(list)
    for original in sorted(_best_of_each(originals), key=_SECONDS):
        alike[original.kind, original.camera, original.width, original.height].append(original)
    for group in alike.values():
        heaviest = max(group, key=attrgetter("size"))
        for copy in copies:
            if _may_be_bare_copy(copy, heaviest):
                yield copy, _between(group, copy.seconds - _BEFORE_SECONDS, copy.seconds + _AFTER_SECONDS)


def _between(pictures: list[Picture], first: int, last: int) -> list[Picture]:
    return pictures[bisect_left(pictures, first, key=_SECONDS) : bisect_right(pictures, last, key=_SECONDS)]


def _of_the_same_name(versions: Versions, first_file: int) -> Iterator[Suspect]:
    """A download may have lost its date altogether, and kept its name."""
    bare = versions.bare_namesakes(first_file)
    by_key = defaultdict(list)
    for original in _best_of_each(versions.described_namesakes({picture.companion_key for picture in bare})):
        by_key[original.companion_key].append(original)
    for copy in bare:
        if len(by_key[copy.companion_key]) <= _MOST_NAMESAKES:
            yield copy, [other for other in by_key[copy.companion_key] if _may_be_bare_copy(copy, other)]


def _may_be_bare_copy(copy: Picture, original: Picture) -> bool:
    """A camera whose clock isn't set writes no time either. So one that names its camera must have been scaled."""
    return _may_be_copy(copy, original) and (copy.camera is None or 0 < copy.pixels < original.pixels)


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
