"""Stopping an import. It is answered like a read, because the writer is busy with that import."""

from photoevents.service.replies import Reply
from photoevents.service.requests import StopImport
from photoevents.service.views.state import View


def stop_import(view: View, request: StopImport) -> Reply:
    """If the import has begun, its own reply says what it has filed. If not, it will file nothing."""
    view.activity.stopped_tickets.add(request.ticket)
    return {"begun": view.activity.ticket == request.ticket}
