"""Sidecars with the same bytes, which only their names tell apart once a copy has given them new times."""

from photoevents.service.hand_edits.differences import Seen, compare_folders
from photoevents.service.hand_edits.recognition import recognise
from tests.harness import put, shoot
from tests.library.support import MAY

XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"></x:xmpmeta>'


def test_each_is_matched_with_its_namesake_whichever_is_met_first(home):
    for path in shoot(home.card, "2024-05-03T10:00", prefix="A"):
        put(path.with_suffix(".xmp"), XMP)
    home.take()
    (home.library / MAY / "A_0000.xmp").unlink()
    for name in ("Other.xmp", "A_0000.xmp"):
        put(home.library / "Copies" / name, XMP)
    with home.opened() as library:
        differences = compare_folders(library, [MAY, "Copies"])
        differences.unknown = [Seen("Copies", name, len(XMP), 1) for name in ("Other.xmp", "A_0000.xmp")]
        edits = recognise(library, differences)
    assert [(file.name, seen.path) for file, seen in edits.moved] == [("A_0000.xmp", "Copies/A_0000.xmp")]
    assert [seen.path for seen, _ in edits.new] == ["Copies/Other.xmp"]
