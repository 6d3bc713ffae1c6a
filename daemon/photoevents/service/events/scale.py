"""Whether the stored scale is still good. Light to import, since most operations need no more than this."""

from enum import Enum, auto

from photoevents import __version__
from photoevents.service.events.learned import FOLLOWED, LEARNED
from photoevents.settings import Settings
from photoevents_store import Store

_CHEAP_PHOTOS = 20_000
_REVISION = 4  # of what detection decides; raise it to have libraries recompute their trees


class Reselect(Enum):
    """When a transaction that changes the timeline is to select the scale again."""

    IF_GROWN = auto()
    IF_GROWN_MUCH = auto()  # for an import's rounds before its last
    IF_WORTH_IT = auto()  # for its last: a few photos hardly change a large library's scale, and reading it takes long
    NOW = auto()


_GROWTH = {Reselect.IF_GROWN: 1.1, Reselect.IF_GROWN_MUCH: 4, Reselect.IF_WORTH_IT: 1.01, Reselect.NOW: 0}


def recipe(settings: Settings) -> str:
    """Everything besides the photos and the taste that the stored tree and cuts came from."""
    return f"{__version__}/{_REVISION} {settings.method} {settings.granularity}"


def is_outdated(store: Store, settings: Settings) -> bool:
    """Whether other settings or another version made the stored tree."""
    return bool(store.meta.get("recipe") != recipe(settings))


def is_due(store: Store, settings: Settings, reselect: Reselect, *, has_changes: bool) -> bool:
    """Whether to select the scale now. `has_changes` says that this transaction has changed the timeline."""
    is_asked_for = reselect in (Reselect.NOW, Reselect.IF_WORTH_IT)
    if not (has_changes or (is_asked_for and (is_stale(store) or is_outdated(store, settings)))):
        return False
    photos = store.meta.get("photos")
    has_grown = photos >= _GROWTH[reselect] * store.meta.get("photos_at_selection", 0)
    has_new_taste = store.meta.get(FOLLOWED) != store.meta.get(LEARNED)
    return bool(has_grown or has_new_taste or (is_asked_for and photos <= _CHEAP_PHOTOS))


def is_stale(store: Store) -> bool:
    """Whether the timeline has changed at all since the scale was selected."""
    return bool(store.meta.get("stale"))
