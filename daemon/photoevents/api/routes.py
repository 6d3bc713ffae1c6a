"""Every route, and the operation behind it. The server and both kinds of client go by this one table."""

import importlib
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any, NamedTuple

import msgspec

from photoevents.errors import BadInput
from photoevents.service import requests
from photoevents.service.activity import Activity
from photoevents.service.faults import pausing
from photoevents.service.location import Location
from photoevents.service.records import Record
from photoevents.service.requests import Request
from photoevents.service.views.requests import ShowPhoto, ShowStrip, ShowYear
from photoevents.service.views.state import View
from photoevents.settings import Settings
from photoevents_store import Store


class Route(NamedTuple):
    method: str
    path: str
    request: type[Request] = Request
    view: str | None = None  # for a read, its function in `service.views`; imported late, since some need numpy


ROUTES = {
    "status": Route("GET", "/v1/status", Request, "state:status"),
    "events": Route("GET", "/v1/events", requests.ListEvents, "state:events"),
    "current": Route("GET", "/v1/events/current", requests.ListPhotos, "state:current_event"),
    "event": Route("GET", "/v1/events/{id}", requests.ShowEvent, "state:event"),
    "undated": Route("GET", "/v1/undated", requests.ListPhotos, "state:undated"),
    "outline": Route("GET", "/v1/outline", Request, "outline:years"),
    "outline_events": Route("GET", "/v1/outline/events", ShowYear, "outline:events"),
    "photo": Route("GET", "/v1/photos/{id}", ShowPhoto, "photos:photo"),
    "inboxes": Route("GET", "/v1/inboxes", Request, "inboxes:inboxes"),
    "strip": Route("GET", "/v1/strip", ShowStrip, "strip:strip"),
    "changes": Route("GET", "/v1/changes", requests.ListChanges, "state:changes"),
    "tree": Route("GET", "/v1/tree", requests.Range, "tree:tree"),
    "preview": Route("GET", "/v1/preview", requests.Regroup, "tree:preview"),
    "import": Route("POST", "/v1/import", requests.Import),
    "rescale": Route("POST", "/v1/rescale"),
    "rename": Route("PATCH", "/v1/events/{id}", requests.Rename),
    "split": Route("POST", "/v1/events/{id}/split", requests.Split),
    "merge": Route("POST", "/v1/merge", requests.Merge),
    "move": Route("POST", "/v1/move", requests.Move),
    "regroup": Route("POST", "/v1/regroup", requests.Regroup),
    "shift": Route("POST", "/v1/shift", requests.Shift),
    "refile": Route("POST", "/v1/refile", requests.Refile),
    "undo": Route("POST", "/v1/undo"),
    "verify": Route("POST", "/v1/verify"),
    "learn": Route("POST", "/v1/learn", requests.Learn),
}


def given(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A client's fields, without those that are None."""
    return {key: value for key, value in fields.items() if value is not None}


def parse(route: Route, fields: Mapping[str, Any]) -> Request:
    try:
        # A query's values are all text, so only there may text stand for a number.
        return msgspec.convert(fields, route.request, strict=route.method != "GET")
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise BadInput(f"The request is wrong: {str(error).replace('$.', '')}.") from None


def read(route: Route, request: Request, location: Location, settings: Settings, activity: Activity) -> Record:
    """Answer on a connection of its own, so that it neither waits for the writer nor holds it up."""
    module, _, name = (route.view or "").partition(":")
    function: Callable[[View, Request], Record] = getattr(
        importlib.import_module(f"photoevents.service.views.{module}"), name
    )
    pending = activity.pending()
    with pausing(), closing(Store(location.database)) as store, store.transaction(write=False):
        return function(View(store, location, settings, activity, pending), request)
