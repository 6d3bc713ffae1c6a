"""Albums that overlap in time: which of them are one occasion, and which gives it its name."""

from collections.abc import Iterator
from dataclasses import dataclass

from photoevents.service.events.album_spans import name_of
from photoevents.spans import merged
from photoevents.titles.occasions import LONGEST_SECONDS, interleave
from photoevents_store.albums import Album, Albums, counts_in_album
from photoevents_store.photos import Photo, Pin


@dataclass
class Occasion:
    """One event to be: the photos of an album, and of the smaller ones that turn out to be of the same occasion."""

    name: str
    photos: dict[int, Photo]

    def times(self) -> list[int]:
        return sorted(photo.time for photo in self.photos.values())


def occasions_in(albums: Albums, stretches: list[tuple[int, int]], *, min_photos: int) -> list[Occasion]:
    """Those that the albums in and around these stretches of time make."""
    rivalries = _rival_albums(albums, stretches)
    return [occasion for rivals in rivalries for occasion in _occasions(albums, rivals, min_photos)]


def _rival_albums(albums: Albums, stretches: list[tuple[int, int]]) -> Iterator[list[Album]]:
    """For each stretch of time, the occasions that overlap it, or overlap one that does."""
    seen: set[int] = set()
    for first, last in merged(stretches):
        rivals: list[Album] = []
        while len(found := albums.occasions_touching(first, last, longest_seconds=LONGEST_SECONDS)) > len(rivals):
            rivals = found
            first = min(first, *(album.start or 0 for album in rivals))
            last = max(last, *(album.finish or 0 for album in rivals))
        if unseen := [album for album in rivals if album.id not in seen]:
            seen.update(album.id for album in unseen)
            yield unseen


def _occasions(albums: Albums, rivals: list[Album], min_photos: int) -> list[Occasion]:
    """The largest album names an occasion. Of equals, a folder comes before an export's album, the outermost first."""
    photos = {album: _photos_of_occasion(albums, album) for album in rivals}

    def precedence(album: Album) -> tuple[int, bool, bool, int, str]:
        is_outdated, is_exports = bool(albums.get([album.renamed_to or 0])), not album.source.startswith("/")
        return -len(photos[album]), is_outdated, is_exports, album.source.count("/"), album.name

    occasions: list[Occasion] = []
    claimed: set[int] = set()
    for album in sorted(rivals, key=precedence):
        if not photos[album] or (album.released and all(photo.pin != Pin.FOLDER for photo in photos[album])):
            continue  # a released album has pins only if the release was undone
        name = name_of(album, photos[album][0].time, photos[album][-1].time)
        own = Occasion(name, {p.id: p for p in photos[album] if p.id not in claimed})
        claimed.update(own.photos)
        if same := _same_occasion(occasions, own, photos[album], min_photos):
            same.photos.update(own.photos)
        else:
            occasions.append(own)
    return occasions


def _photos_of_occasion(albums: Albums, album: Album) -> list[Photo]:
    photos = filter(counts_in_album, albums.photos_of(album.id))
    return [photo for photo in photos if (album.start or 0) <= photo.time <= (album.finish or 0)]


def _same_occasion(occasions: list[Occasion], own: Occasion, photos: list[Photo], min_photos: int) -> Occasion | None:
    """The one that has most of the album's photos already, or else one that its other photos take turns with."""
    if len(own.photos) < len(photos) and len(own.photos) < max(min_photos, len(photos) / 2):
        return max(occasions, key=lambda other: sum(photo.id in other.photos for photo in photos))
    return next((other for other in occasions if interleave(other.times(), own.times())), None)
