"""The requests that `api` still imports from here. They are defined in service/requests.py."""

from photoevents.service.requests import ApplyRegroup, ShowFile, ShowPhoto, ShowStrip, ShowThumbnail, ShowYear
from photoevents.service.requests import ListEvents as FindEvents

__all__ = ["ApplyRegroup", "FindEvents", "ShowFile", "ShowPhoto", "ShowStrip", "ShowThumbnail", "ShowYear"]
