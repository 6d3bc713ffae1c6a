import pytest

from photoevents.exports.takeout import album_title, as_one_tree
from tests.shared_data import shared


@pytest.mark.parametrize(
    "part",
    ["takeout-20240601T101500Z-3-001.zip/Takeout", "takeout-002/Takeout", "takeout-002", "Takeout 2", "b.zip/Takeout"],
)
def test_all_parts_are_one_tree(part):
    assert as_one_tree(f"home/{part}/Google Fotos/Rom".split("/")) == ("home", "Takeout", "Google Fotos", "Rom")


def test_other_folders_are_left_as_they_are():
    assert as_one_tree(["Takeout night", "a.zip", "b"]) == ("Takeout night", "a.zip", "b")


@pytest.mark.parametrize(
    ("content", "title"),
    [
        (b'{"title": "Rome: day/night", "date": {"timestamp": "1"}}', "Rome: day/night"),
        (b'\xef\xbb\xbf{"albumData": {"title": "K\\u00f6ln\\n2019"}}', "Köln 2019"),
        (b'{"title": ""}', ""),
        *((content, None) for content in (b"", b"[]", b'{"title": ["Memories"]}', b'{"albumData": 3}', b"[" * 9999)),
    ],
    ids=range(8),
)
def test_an_albums_title(content, title):
    assert album_title(content) == title


def test_a_photos_json_names_no_album():
    assert album_title(shared("media", "other", "takeout_PXL_20231006_063000139.jpg.json").read_bytes()) is None
