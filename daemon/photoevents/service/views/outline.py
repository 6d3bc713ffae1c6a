"""Reading events as the light table orders them: by the dates that their folders have.

An event's `start` elsewhere counts its guests, so dropping one old photo on it would send it back by years.
"""

from photoevents.service.replies import Reply, event_replies
from photoevents.service.requests import Request, ShowYear, parse_period
from photoevents.service.views.state import View


def years(view: View, _: Request) -> Reply:
    """How many events and photos each year has, and how many photos have no date."""
    listed = [{"year": year, "events": n, "photos": photos} for year, n, photos in view.store.outline.years()]
    return {"years": listed, "undated": view.store.photos.undated_count()}


def events(view: View, request: ShowYear) -> Reply:
    """Those that start in the year, oldest first."""
    first, last = parse_period(f"{request.year:04}")
    starting = [event for event in view.store.outline.touching(first, last) if event.start >= first]
    return {"events": event_replies(view.store, starting)}
