"""What `{owner}` and `{country}` stand for in a folder's template. Each is looked up only if the template has it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from photoevents.filing.names import Whose
from photoevents_store import Store
from photoevents_store.outline import Sampled
from photoevents_store.photos import Photo
lazy from photoevents.places.names import OFFSHORE_KM
lazy from photoevents.places.towns import Position, distance_km, nearest_town

_MOST_LOOKUPS = 200


def uses_whose(template: str) -> bool:
    """Whether the template has either field."""
    return "{owner}" in template or "{country}" in template


def whose_event(store: Store, template: str, event: int) -> Whose:
    """Going by its own photos, and not by its guests from other times."""
    owner = _owner(store, store.outline.sample(event) or store.photos.of_event(event)) if "{owner}" in template else ""
    country = _country(store.outline.positions(event)) if "{country}" in template else ""
    return Whose(owner, country)


def whose_photos(store: Store, template: str, photos: Sequence[Photo]) -> Whose:
    """Who took most of them, and the country where most were taken."""
    positions = ((photo.lat, photo.lon) for photo in photos if photo.lat is not None and photo.lon is not None)
    owner = _owner(store, photos) if "{owner}" in template else ""
    country = _country(positions) if "{country}" in template else ""
    return Whose(owner, country)


def _owner(store: Store, photos: Iterable[Photo | Sampled]) -> str:
    names = store.photos.owners()
    return _commonest([names[photo.owner] for photo in photos])


def _country(positions: Iterable[Position]) -> str:
    return _commonest(_countries(sorted(positions)))


def _countries(positions: Sequence[Position]) -> list[str]:
    sample = positions[:: len(positions) // _MOST_LOOKUPS + 1]
    towns = ((position, nearest_town(*position)) for position in sample)
    return [town.country for position, town in towns if town and distance_km(position, town.position) <= OFFSHORE_KM]


def _commonest(names: list[str]) -> str:
    """A tie goes to the name that sorts first, so that the order of arrival doesn't matter."""
    counts = Counter(sorted(names))
    return max(counts, key=counts.__getitem__, default="")
