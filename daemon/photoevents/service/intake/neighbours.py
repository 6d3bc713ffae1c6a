"""The files that came earlier from the same folders as new ones, and so may be their companions."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence

from photoevents.service.catalog.namesakes import Neighbour
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.origins import Origin, known_parts
from photoevents.service.reading.signatures import same_size_and_time, signature_of
from photoevents_store import Store
from photoevents_store.sources import SourceFile, Verdict


def neighbours_of(store: Store, candidates: Sequence[Candidate], tree_ids: Mapping[Origin, int]) -> list[Neighbour]:
    """Unless another file has since taken its name. `tree_ids` has the id of each folder's `tree_path`."""
    keys = defaultdict(set)
    for candidate in candidates:
        keys[tree_ids[candidate.origin]].add(candidate.key)
    parts = {
        part: (tree, path) for origin, tree in tree_ids.items() for part, path in known_parts(store, origin).items()
    }
    found = [
        (tree, path, row)
        for part, (tree, path) in parts.items()
        for row in store.sources.with_keys(part, keys[tree])
        if row.verdict == Verdict.KNOWN
    ]
    just_read = {(candidate.origin.path, candidate.name) for candidate in candidates} if found else ()
    found = [(tree, path, row) for tree, path, row in found if (path, row.name) not in just_read]
    files = store.files.by_id(row.file for _, _, row in found)
    return [
        Neighbour(tree, row.companion_key, row.name, files[row.file])
        for tree, path, row in found
        if not _is_replaced(path, row)
    ]


def _is_replaced(folder: str, row: SourceFile) -> bool:
    try:
        return not same_size_and_time(signature_of(os.lstat(os.path.join(folder, row.name))), row.signature)
    except OSError:
        return False
