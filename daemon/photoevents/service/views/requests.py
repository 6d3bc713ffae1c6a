"""What searches and the light table ask for. Kept apart from their views, some of which need numpy."""

from typing import Annotated, Literal

from msgspec import Meta

from photoevents.service.requests import Id, ListEvents, Range, Regroup, Request


class FindEvents(ListEvents, frozen=True, kw_only=True):
    q: Annotated[str, Meta(max_length=500)] = ""


class ApplyRegroup(Regroup, frozen=True, kw_only=True):
    dry_run: bool = False


class ShowPhoto(Request, frozen=True, kw_only=True):
    id: Id


class ShowFile(ShowPhoto, frozen=True, kw_only=True):
    version: str = ""  # the checksum of one of the photo's files


class ShowThumbnail(ShowFile, frozen=True, kw_only=True):
    size: Literal["small", "large"] = "small"
    checksum: str = ""  # not read: it gives an edited photo a new address, past the browser's cache


class ShowYear(Request, frozen=True, kw_only=True):
    year: Annotated[int, Meta(ge=1, le=9999)]


class ShowStrip(Range, frozen=True, kw_only=True):
    bins: Annotated[int, Meta(ge=1, le=2000)] = 365
