"""The routes that serve a photo's thumbnail, a video's length and the files themselves, by the photo's id."""

import asyncio
import os
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from aiohttp import web

from photoevents.api.app import Api
from photoevents.api.routes import Route, parse, reading
from photoevents.errors import NotFound
from photoevents.service.requests import ShowFile, ShowThumbnail
from photoevents.service.views import photos
from photoevents.thumbnails.cache import ThumbnailCache
from photoevents.thumbnails.pool import ThumbnailPool

_THUMBNAIL = reading("/v1/photos/{id}/thumbnail", ShowThumbnail, photos.files)
_LENGTH = reading("/v1/photos/{id}/length", ShowFile, photos.files)
_FILE = reading("/v1/photos/{id}/file", ShowFile, photos.files)
EDGES = {"small": 320, "large": 2048}  # the thumbnail inside an iPhone's HEIC fills 320, which spares a decode


class _File(NamedTuple):
    path: str
    size: int
    checksum: str
    seconds: float | None  # a video's length, if its header was read when it was filed

    def is_unchanged(self) -> bool:
        """If it has been edited since we read it, the checksum is another picture's, and nothing may be cached."""
        with suppress(OSError):
            return os.path.getsize(self.path) == self.size
        return False


class PhotoRoutes:
    def __init__(self, api: Api) -> None:
        self._api, self._cache, self._pool = api, ThumbnailCache(), ThumbnailPool()

    def routes(self) -> list[web.RouteDef]:
        """For the light table's listener."""
        return [
            web.get(_THUMBNAIL.path, self._thumbnail),
            web.get(_LENGTH.path, self._length),
            web.get(_FILE.path, self._file),
        ]

    async def close(self) -> None:
        """End the workers."""
        await self._pool.close()

    async def _files(self, route: Route, http: web.Request) -> list[_File]:
        reply = await self._api.read(route, parse(route, {**http.query, **http.match_info}))
        if not reply["files"]:
            raise NotFound(f"Photo {http.match_info['id']} has no such version.")
        return [_File(**file) for file in reply["files"]]

    async def _thumbnail(self, http: web.Request) -> web.Response:
        for file in await self._files(_THUMBNAIL, http):
            if content := await self._picture_of(file, EDGES[http.query.get("size", "small")]):
                is_lasting = http.query.get("checksum") or http.query.get("version")
                caching = "private, max-age=3600" if is_lasting else "no-store"
                return web.Response(body=content, content_type="image/jpeg", headers={"Cache-Control": caching})
        raise NotFound(f"Photo {http.match_info['id']} has no picture that can be shown.")

    async def _picture_of(self, file: _File, edge: int) -> bytes | None:
        if cached := await asyncio.to_thread(self._cache.get, file.checksum, edge):
            return cached
        if content := await self._pool.make(file.path, edge):
            # Not awaited: the reply needn't wait for the cache to be trimmed.
            asyncio.get_running_loop().run_in_executor(None, self._keep, file, edge, content)
        return content

    def _keep(self, file: _File, edge: int, content: bytes) -> None:
        if file.is_unchanged():
            self._cache.put(file.checksum, edge, content)

    async def _length(self, http: web.Request) -> web.Response:
        file, *_ = await self._files(_LENGTH, http)
        seconds = file.seconds or await asyncio.to_thread(self._cache.get_length, file.checksum)
        if seconds is None:
            seconds = await self._pool.length_seconds(file.path)
            if seconds is not None and await asyncio.to_thread(file.is_unchanged):
                await asyncio.to_thread(self._cache.put_length, file.checksum, seconds)
        return web.json_response({"seconds": seconds})

    async def _file(self, http: web.Request) -> web.FileResponse:
        """It honours `Range`, by which a browser seeks. As an attachment, no file can act as a page of ours."""
        file, *_ = await self._files(_FILE, http)
        name = quote(os.path.basename(file.path), safe="", errors="replace")
        return web.FileResponse(file.path, headers={"Content-Disposition": f"attachment; filename*=UTF-8''{name}"})
