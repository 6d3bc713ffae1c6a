"""A file's name in its new folder. It keeps the name unless that clashes, and then its companions still match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from photoevents.filing.disk import child, parent
from photoevents.filing.plan import Phase, Step
from photoevents.media.companions import companion_key, with_suffix
from photoevents.service.batch import Batch, Returns
from photoevents.service.mirror.describing import present_files
from photoevents_store.files import Misplaced, State
from photoevents_store.folders import fold
from photoevents_store.photos import Pin

_MOST_VERSIONS = 99  # an edit's mark has two digits


def named(batch: Batch, files: list[Misplaced], names: list[str], taken: set[str]) -> list[tuple[Misplaced, str]]:
    """One photo's files with the names that they get, given those they want. `taken` is folded, and gains them."""
    if clashes := taken.intersection(map(fold, names)):
        there = _already_there(batch, files[0])
        if clashes - {fold(file.name) for file in there}:
            (photo,) = batch.store.photos.get([files[0].photo])
            if photo.pin == Pin.NONE and not photo.kept:  # otherwise its paths are to stay
                files, names = files + there, names + [file.name for file in there]
            batch.returns.suffixes[photo.id] = photo.suffix
            batch.returns.names.update((file.id, name) for file, name in zip(files, names, strict=True))
            suffix = _free_suffix(files[0], names, taken)
            batch.store.photos.update([photo.id], suffix=photo.suffix + suffix)
            names = [with_suffix(name, suffix) for name in names]
    return [(file, _unique(name, taken)) for file, name in zip(files, names, strict=True)]


def _already_there(batch: Batch, like: Misplaced) -> list[Misplaced]:
    files = present_files(batch.store, [like.photo])[like.photo]
    return [like._replace(id=f.id, folder=like.target, name=f.name) for f in files if f.folder == like.target]


def _free_suffix(file: Misplaced, names: Iterable[str], taken: set[str]) -> str:
    suffixes = chain([] if file.suffix else [f"_{file.photo_digest.hex()[:6]}"], (f"_{n}" for n in count(2)))
    return next(s for s in suffixes if taken.isdisjoint(fold(with_suffix(name, s)) for name in names))


def _unique(name: str, taken: set[str]) -> str:
    """What clashes within one photo, such as a second version of a sidecar, gets a number."""
    free = next(other for other in chain([name], _versions(name)) if fold(other) not in taken)
    taken.add(fold(free))
    return free


def _versions(name: str) -> Iterator[str]:
    """Spelled as editors mark theirs, so that a rebuild, which has only the names, pairs them again."""
    dots = [index for index, character in enumerate(name) if character == "."]
    for number in range(2, _MOST_VERSIONS + 1):
        marked = (f"{name[:dot]}{mark}{number}{name[dot:]}" for dot in dots for mark in "~-")
        spellings = chain([with_suffix(name, f"~{number}")], marked)
        yield from islice((other for other in spellings if companion_key(other) == companion_key(name)), 1)
    yield from (with_suffix(name, f"_{number}") for number in count(2))


def give_names_back(batch: Batch, returns: Returns) -> None:
    """After an undo: a name can be taken only once the file that held it has left."""
    store, disk = batch.store, batch.library.disk
    by_photo = defaultdict(list)
    for file in store.files.get(returns.names):
        if file.photo and file.state == State.PRESENT and file.name != returns.names[file.id]:
            by_photo[file.photo].append(file)
    given: set[str] = set()
    for photo, files in by_photo.items():
        folders = store.folders.paths(file.folder for file in files)
        targets = [child(folders[file.folder or 0], returns.names[file.id]) for file in files]
        if any(map(disk.exists, targets)) or not given.isdisjoint(map(fold, targets)):
            continue
        given.update(map(fold, targets))
        for file, target in zip(files, targets, strict=True):
            batch.steps.append(Step(Phase.FILE, child(parent(target), file.name), target, file.id))
            store.files.update([file.id], name=returns.names[file.id])
        if photo in returns.suffixes:
            store.photos.update([photo], suffix=returns.suffixes[photo])
