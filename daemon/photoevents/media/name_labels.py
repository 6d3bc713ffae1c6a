"""Labels under which to index the names of one companion key, since a long numbered series shares a key.

Two names can be those of companions only if one is `sought_under` a label that the other is `listed_under`.
"""

from photoevents.media.filenames import split_name

_ALL, _CUT, _VERSION_OF = "/all", "/cut", "/"  # no name has a slash


def listed_under(name: str) -> list[str]:
    """Its base, and each base that it may be a version of."""
    parts = split_name(name)
    originals = (_VERSION_OF + base for base in (parts.duplicate_of, parts.cut_edit_of) if base)
    return [_ALL, _CUT] if parts.may_be_cut else [_ALL, parts.shared, *originals]


def sought_under(name: str) -> list[str]:
    """Where its companions, its originals and its versions are listed."""
    parts = split_name(name)
    if parts.may_be_cut:
        return [_ALL]
    return [parts.shared, _VERSION_OF + parts.shared, _CUT, *filter(None, (parts.duplicate_of, parts.cut_edit_of))]
