"""Finding the original of a smaller or recompressed copy, by look. The thumbnail workers do the decoding.

Decoding is costly, so ask only about pairs that their sizes and times make suspect.
"""

from collections.abc import Mapping, Sequence

from photoevents.media import looks
from photoevents.thumbnails.pool import ask_about_each

_MOST_COMPARED = 12  # of a burst's frames, all of which have much the same look


def looks_of(paths: Sequence[str]) -> list[bytes]:
    """Each file's look, which is worth storing. It is empty if the file shows no picture."""
    return [look or b"" for look in ask_about_each("look", paths)]


def find_originals(suspects: Mapping[str, Sequence[str]], known_looks: Mapping[str, bytes]) -> dict[str, str]:
    """For each suspected copy, the one among its possible originals that shows the same shot, if any does.

    All are paths, and `known_looks` has the look of each.
    """
    shortlists = {}
    for copy, originals in suspects.items():
        nearest = looks.alike(known_looks[copy], [known_looks[original] for original in originals])
        if nearest:
            shortlists[copy] = [originals[index] for index in nearest[:_MOST_COMPARED]]
    paths = sorted(set(shortlists).union(*shortlists.values()))
    portraits = {path: answer or b"" for path, answer in zip(paths, ask_about_each("portrait", paths), strict=True)}
    found = {}
    for copy, originals in shortlists.items():
        difference, best = min((looks.difference(portraits[copy], portraits[path]), path) for path in originals)
        if difference <= 1:
            found[copy] = best
    return found
