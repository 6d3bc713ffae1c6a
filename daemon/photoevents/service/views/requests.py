"""What the light table's own reads ask for. Kept apart from their views, some of which need numpy."""

from typing import Annotated, Literal

from msgspec import Meta

from photoevents.service.requests import Id, Range, Request


class ShowPhoto(Request, frozen=True, kw_only=True):
    id: Id


class ShowThumbnail(ShowPhoto, frozen=True, kw_only=True):
    size: Literal["small", "large"] = "small"
    checksum: str = ""  # not read: it gives an edited photo a new address, past the browser's cache


class ShowYear(Request, frozen=True, kw_only=True):
    year: Annotated[int, Meta(ge=1, le=9999)]


class ShowStrip(Range, frozen=True, kw_only=True):
    bins: Annotated[int, Meta(ge=1, le=2000)] = 365
