"""Every route, and the operation behind it. The server and both kinds of client go by this one table."""

from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any, NamedTuple

import msgspec

from photoevents.errors import BadInput
from photoevents.service import requests
from photoevents.service.activity import Activity
from photoevents.service.faults import pausing
from photoevents.service.location import Location
from photoevents.service.replies import Reply
from photoevents.service.requests import Request
from photoevents.service.views import outline, photos, state
from photoevents.service.views.import_stops import stop_import
from photoevents.service.views.state import View
from photoevents.settings import Settings
from photoevents_store import Store
lazy from photoevents.service.views.strip import strip
lazy from photoevents.service.views.tree import preview, tree


class Route(NamedTuple):
    method: str
    path: str
    request: type[Request] = Request
    view: Callable[[View, Any], Reply] | None = None  # None where the operation of the route's name answers


def reading[R: Request](path: str, request: type[R], view: Callable[[View, R], Reply]) -> Route:
    """A read, whose view is checked against its request's type."""
    return Route("GET", path, request, view)


ROUTES = {
    "status": reading("/v1/status", Request, state.status),
    "events": reading("/v1/events", requests.ListEvents, state.events),
    "current": reading("/v1/events/current", requests.ListPhotos, state.current_event),
    "event": reading("/v1/events/{id}", requests.ShowEvent, state.event),
    "undated": reading("/v1/undated", requests.ListPhotos, state.undated),
    "outline": reading("/v1/outline", Request, outline.years),
    "outline_events": reading("/v1/outline/events", requests.ShowYear, outline.events),
    "photo": reading("/v1/photos/{id}", requests.ShowPhoto, photos.photo),
    "inboxes": reading("/v1/inboxes", Request, state.inboxes),
    "changes": reading("/v1/changes", requests.ListChanges, state.changes),
    # These three need numpy. Behind a lambda, they stay unloaded until they are asked for.
    "strip": reading("/v1/strip", requests.ShowStrip, lambda view, request: strip(view, request)),
    "tree": reading("/v1/tree", requests.Range, lambda view, request: tree(view, request)),
    "preview": reading("/v1/preview", requests.Regroup, lambda view, request: preview(view, request)),
    "import": Route("POST", "/v1/import", requests.Import),
    "stop_import": Route("POST", "/v1/import/stop", requests.StopImport, stop_import),
    "rescale": Route("POST", "/v1/rescale"),
    "rename": Route("PATCH", "/v1/events/{id}", requests.Rename),
    "split": Route("POST", "/v1/events/{id}/split", requests.Split),
    "merge": Route("POST", "/v1/merge", requests.Merge),
    "move": Route("POST", "/v1/move", requests.Move),
    "regroup": Route("POST", "/v1/regroup", requests.ApplyRegroup),
    "shift": Route("POST", "/v1/shift", requests.Shift),
    "release": Route("POST", "/v1/events/{id}/release", requests.Release),
    "refile": Route("POST", "/v1/refile", requests.Refile),
    "undo": Route("POST", "/v1/undo", requests.Undo),
    "verify": Route("POST", "/v1/verify"),
    "learn": Route("POST", "/v1/learn", requests.Learn),
}


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A client's fields, without those that are None."""
    return {key: value for key, value in fields.items() if value is not None}


def parse(route: Route, fields: Mapping[str, Any]) -> Request:
    """The route's request, or `BadInput` for a field that is unknown or wrong."""
    try:
        # A query's values are all text, so only there may text stand for a number.
        return msgspec.convert(fields, route.request, strict=route.method != "GET")
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise BadInput(f"The request is wrong: {str(error).replace('$.', '')}.") from None


def read(route: Route, request: Request, location: Location, settings: Settings, activity: Activity) -> Reply:
    """Answer on a connection of its own, so that it neither waits for the writer nor holds it up."""
    assert route.view
    pending = activity.pending()
    with pausing(), closing(Store(location.database)) as store, store.transaction(write=False):
        return route.view(View(store, location, settings, activity, pending), request)
