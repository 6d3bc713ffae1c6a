"""Whether the stored scale is still good. Light to import, since most operations need no more than this."""

from photoevents import __version__
from photoevents.service.events.learned import FOLLOWED, LEARNED
from photoevents.settings import Settings
from photoevents_store import Store

_GROWTH = 1.1
_GROWTH_IN_IMPORT = 4  # a large import ends with a reselection anyway
_CHEAP_PHOTOS, _SLIGHT_GROWTH = 20_000, 1.01
_REVISION = 4  # of what detection decides; raise it to have libraries recompute their trees


def recipe(settings: Settings) -> str:
    """Everything besides the photos and the taste that the stored tree and cuts came from."""
    return f"{__version__}/{_REVISION} {settings.method} {settings.granularity}"


def is_outdated(store: Store, settings: Settings) -> bool:
    """Whether other settings or another version made the stored tree."""
    return bool(store.meta.get("recipe") != recipe(settings))


def has_new_taste(store: Store) -> bool:
    """Whether something has been learned or forgotten that the stored tree doesn't follow yet."""
    return bool(store.meta.get(FOLLOWED) != store.meta.get(LEARNED))


def has_grown(store: Store, *, importing: bool = False) -> bool:
    """Whether the timeline has outgrown the scale that was selected for it."""
    growth = _GROWTH_IN_IMPORT if importing else _GROWTH
    return bool(store.meta.get("photos") >= growth * store.meta.get("photos_at_selection", 0))


def is_worth_reselecting(store: Store) -> bool:
    """At the end of an import. A few photos hardly change a large library's scale, and reading it all takes long."""
    photos = store.meta.get("photos")
    return bool(photos <= _CHEAP_PHOTOS or photos >= _SLIGHT_GROWTH * store.meta.get("photos_at_selection", 0))


def is_stale(store: Store) -> bool:
    """Whether the timeline has changed at all since the scale was selected."""
    return bool(store.meta.get("stale"))
