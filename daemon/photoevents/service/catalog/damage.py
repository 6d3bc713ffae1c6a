"""What is known to be wrong with the bytes of the library's files."""

from collections.abc import Mapping, Sequence

from photoevents_store import Store
from photoevents_store.damage import IN_DOUBT, Damage
from photoevents_store.files import File
from photoevents_store.writes import Writes
lazy from photoevents.service.catalog.catalog import Catalog

CHANGED = "its bytes have changed without an edit"
ADVICE = "Import its card or folder again to repair it, or restore it from a backup"
_NAMED = 5  # how many damaged files a warning names


def note_damage(catalog: Catalog, reasons: Mapping[int, str | None]) -> None:
    """By file, what is wrong with it, or None for one that has been found whole."""
    files = [File(b"", id=file, damage=reason) for file, reason in reasons.items()]
    Writes(catalog.store.db).files.save(files, "damage")


def have_read_again(catalog: Catalog, files: Sequence[File]) -> None:
    """The next look at the library reads and judges them, although their sizes and times are as they were."""
    note_damage(catalog, {file.id: IN_DOUBT for file in files if not file.damage})
    folders = catalog.store.folders
    folders.set_stamps(dict.fromkeys(folders.paths(file.folder for file in files).values()))


def damage_warnings(store: Store, root: str) -> list[str]:
    """For `status`."""
    damaged = [file for file in Damage(store.db).files() if file.damage]
    folders = store.folders.paths(file.folder for file in damaged[:_NAMED])
    paths = ["/".join(part for part in (root, folders[f.folder], f.name) if part != ".") for f in damaged[:_NAMED]]
    warnings = [f"{path} is damaged: {file.damage}. {ADVICE}." for path, file in zip(paths, damaged, strict=False)]
    if more := damaged[_NAMED:]:
        warnings.append(f"Damaged too: {len(more):,} more. `photoevents verify` names them all.")
    return warnings
