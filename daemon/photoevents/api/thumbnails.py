"""The routes that serve a photo's thumbnail, a video's length and the files themselves, by the photo's id."""

import asyncio
import os
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from aiohttp import web

from photoevents.api.app import Api
from photoevents.api.routes import ROUTES, Route, parse
from photoevents.errors import NotFound
from photoevents.media.extensions import KINDS, extension_of
from photoevents.media.facts import Kind
from photoevents.service.views import photos
from photoevents.service.views.requests import ShowPhoto, ShowThumbnail
from photoevents.thumbnails.cache import ThumbnailCache
from photoevents.thumbnails.pool import ThumbnailPool

ROUTE = Route("GET", "/v1/photos/{id}/thumbnail", ShowThumbnail, photos.pictures)
EDGES = {"small": 320, "large": 2048}  # the thumbnail inside an iPhone's HEIC fills 320, which spares a decode


class _File(NamedTuple):
    path: str
    size: int
    checksum: str

    def is_unchanged(self) -> bool:
        """If it has been edited since we read it, the checksum is another picture's, and nothing may be cached."""
        with suppress(OSError):
            return os.path.getsize(self.path) == self.size
        return False


class Thumbnails:
    def __init__(self, api: Api) -> None:
        self._api, self._cache, self._pool = api, ThumbnailCache(), ThumbnailPool()

    def routes(self) -> list[web.RouteDef]:
        """For the light table's listener."""
        return [
            web.get(ROUTE.path, self._thumbnail),
            web.get("/v1/photos/{id}/length", self._length),
            web.get("/v1/photos/{id}/file", self._file),
        ]

    async def close(self) -> None:
        """End the workers."""
        await self._pool.close()

    async def _files(self, http: web.Request) -> tuple[ShowThumbnail, list[_File]]:
        fields = {**http.query, **http.match_info}
        version = fields.pop("version", None)
        request = parse(ROUTE, fields)
        assert isinstance(request, ShowThumbnail)
        files = [_File(**picture) for picture in (await self._api.read(ROUTE, request))["pictures"]]
        lead = await self._api.read(ROUTES["photo"], ShowPhoto(id=request.id))
        if KINDS.get(extension_of(lead["path"])) == Kind.VIDEO:
            with suppress(OSError):
                files.insert(0, _File(lead["path"], os.path.getsize(lead["path"]), lead["checksum"]))
        return request, [file for file in files if version in (None, file.checksum)]

    async def _thumbnail(self, http: web.Request) -> web.Response:
        request, files = await self._files(http)
        for file in files:
            if content := await self._picture_of(file, EDGES[request.size]):
                caching = "private, max-age=3600" if request.checksum else "no-store"
                return web.Response(body=content, content_type="image/jpeg", headers={"Cache-Control": caching})
        raise NotFound(f"Photo {request.id} has no picture that can be shown.")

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
        file = await self._first_file(http)
        seconds = await asyncio.to_thread(self._cache.get_length, file.checksum)
        if seconds is None:
            seconds = await self._pool.length_seconds(file.path)
            if seconds is not None and await asyncio.to_thread(file.is_unchanged):
                await asyncio.to_thread(self._cache.put_length, file.checksum, seconds)
        return web.json_response({"seconds": seconds})

    async def _file(self, http: web.Request) -> web.FileResponse:
        """It honours `Range`, by which a browser seeks. As an attachment, no file can act as a page of ours."""
        file = await self._first_file(http)
        name = quote(os.path.basename(file.path), safe="", errors="replace")
        return web.FileResponse(file.path, headers={"Content-Disposition": f"attachment; filename*=UTF-8''{name}"})

    async def _first_file(self, http: web.Request) -> _File:
        request, files = await self._files(http)
        if not files:
            raise NotFound(f"Photo {request.id} has no such file.")
        return files[0]
