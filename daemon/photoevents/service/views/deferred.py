"""The views that need numpy. They are imported when they are first asked for, so that `status` starts quickly."""

from photoevents.service.replies import Reply
from photoevents.service.requests import Range, Regroup, ShowStrip
from photoevents.service.views.state import View


def tree(view: View, request: Range) -> Reply:
    from photoevents.service.views.tree import tree

    return tree(view, request)


def preview(view: View, request: Regroup) -> Reply:
    from photoevents.service.views.tree import preview

    return preview(view, request)


def strip(view: View, request: ShowStrip) -> Reply:
    from photoevents.service.views.strip import strip

    return strip(view, request)
