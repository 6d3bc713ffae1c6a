"""The route that serves a photo's picture, by the photo's id."""

import asyncio
import os
from contextlib import suppress

from aiohttp import web

from photoevents.api.app import Api
from photoevents.api.routes import Route, parse
from photoevents.errors import NotFound
from photoevents.service.views import photos
from photoevents.service.views.requests import ShowThumbnail
from photoevents.thumbnails.cache import ThumbnailCache
from photoevents.thumbnails.pool import ThumbnailPool

ROUTE = Route("GET", "/v1/photos/{id}/thumbnail", ShowThumbnail, photos.pictures)
EDGES = {"small": 320, "large": 2048}  # the thumbnail inside an iPhone's HEIC fills 320, which spares a decode


class Thumbnails:
    def __init__(self, api: Api) -> None:
        self._api, self._cache, self._pool = api, ThumbnailCache(), ThumbnailPool()

    async def handle(self, http: web.Request) -> web.Response:
        request = parse(ROUTE, {**http.query, **http.match_info})
        assert isinstance(request, ShowThumbnail)
        for picture in (await self._api.read(ROUTE, request))["pictures"]:
            if content := await self._thumbnail(EDGES[request.size], **picture):
                caching = "private, max-age=3600" if request.checksum else "no-store"
                return web.Response(body=content, content_type="image/jpeg", headers={"Cache-Control": caching})
        raise NotFound(f"Photo {request.id} has no picture that can be shown.")

    async def close(self) -> None:
        await self._pool.close()

    async def _thumbnail(self, edge: int, *, path: str, size: int, checksum: str) -> bytes | None:
        if cached := await asyncio.to_thread(self._cache.get, checksum, edge):
            return cached
        if content := await self._pool.make(path, edge):
            # Not awaited: the reply needn't wait for the cache to be trimmed.
            asyncio.get_running_loop().run_in_executor(None, self._keep, path, size, checksum, edge, content)
        return content

    def _keep(self, path: str, size: int, checksum: str, edge: int, content: bytes) -> None:
        with suppress(OSError):
            if os.path.getsize(path) == size:  # else it has been edited, and the checksum is another picture's
                self._cache.put(checksum, edge, content)
