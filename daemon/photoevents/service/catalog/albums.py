"""Putting photos in albums, so that the later stages know of it."""

from collections.abc import Collection

from msgspec.structs import replace

from photoevents.service.catalog.catalog import Catalog
from photoevents_store.albums import Album, Albums


def add_to_album(
    catalog: Catalog,
    source: str,
    name: str,
    photos: Collection[int],
    *,
    released: bool = False,
    action: int | None = None,
) -> bool:
    """The album is made if need be. One that is there takes the name, and stays released if it is.

    Returns whether it has gained a photo. `action` is the import whose `undo` takes them out again.
    """
    albums = Albums(catalog.store.db)
    album = albums.find(source) or albums.create(source, name)
    added = albums.add_photos(album.id, photos, action=action)
    changed = catalog.store.photos.get(added)
    updated = replace(album, name=name, released=album.released or released)
    if updated != album:
        albums.save(updated, "name", "released")
        changed = albums.photos_of(album.id)
    catalog.photos.review(changed)
    return bool(added)


def note_renamed(catalog: Catalog, old: Album, new: Album) -> None:
    """The old album gives up its path, which another folder may take."""
    retired = replace(old, source=f"{old.source}\n{old.id}", renamed_to=new.id)
    Albums(catalog.store.db).save(retired, "source", "renamed_to")


def inherit_albums(catalog: Catalog, photo: int, heir: int) -> None:
    """When two photos turn out to be one, the one that remains is in the albums of both."""
    for album in Albums(catalog.store.db).holding([photo]):
        add_to_album(catalog, album.source, album.name, [heir])
