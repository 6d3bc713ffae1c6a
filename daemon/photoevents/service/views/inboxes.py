"""Reading where photos can be dropped."""

from photoevents.service.records import Record
from photoevents.service.requests import Request
from photoevents.service.views.state import View


def inboxes(view: View, _: Request) -> Record:
    """Those being watched, or else those that `run` would watch."""
    watched = view.activity.inboxes
    return {"inboxes": list(watched) or [inbox.path for inbox in view.settings.inbox], "watched": bool(watched)}
