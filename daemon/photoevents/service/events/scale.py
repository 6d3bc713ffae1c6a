"""Whether the stored scale is still good. Light to import, since most operations need no more than this."""

from photoevents import __version__
from photoevents.settings import Settings
from photoevents_store import Store

_GROWTH = 1.1


def recipe(store: Store, settings: Settings) -> str:
    """Everything besides the photos that the stored tree and cuts came from."""
    return f"{__version__} {settings.method} {settings.granularity} {store.meta.get('learned', '')}"


def is_outdated(store: Store, settings: Settings) -> bool:
    """Whether other settings or another version made the stored tree."""
    return bool(store.meta.get("recipe") != recipe(store, settings))


def has_grown(store: Store) -> bool:
    return bool(store.meta.get("photos") >= _GROWTH * store.meta.get("photos_at_selection", 0))


def is_stale(store: Store) -> bool:
    """Whether the timeline has changed at all since the scale was selected."""
    return bool(store.meta.get("stale"))
