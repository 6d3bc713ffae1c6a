import random
import struct
import tracemalloc
import zipfile

import pytest

from photoevents.errors import BadInput
from photoevents.exports import archives
from photoevents.exports.archives import list_members, open_member

NOISE = random.Random(1).randbytes(1 << 20)


def make_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return str(path)


def patch_index(path, offset, value):
    content = bytearray(path.read_bytes())
    start = content.rindex(b"PK\1\2") + offset
    content[start : start + len(value)] = value
    path.write_bytes(content)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_member_reads_as_its_file_does_wherever_one_seeks(tmp_path, monkeypatch, method):
    monkeypatch.setattr(archives, "_BLOCK_BYTES", 10_000)
    (member,) = list_members(make_zip(tmp_path / "a.zip", {"a/": b"", "./a//Fête.jpg": NOISE}, method))
    assert (member.name, member.size) == ("a/Fête.jpg", len(NOISE))
    rng = random.Random(2)
    with open_member(member) as file:
        assert file.seek(0, 2) == len(NOISE)
        for _ in range(60):
            start, length = rng.randrange(len(NOISE) + 100), rng.randrange(50_000)
            file.seek(start)
            assert file.read(length) == NOISE[start : start + length]


def test_a_long_video_is_read_in_bounded_memory(tmp_path):
    (member,) = list_members(make_zip(tmp_path / "a.zip", {"a.mp4": NOISE * 80}, zipfile.ZIP_STORED))
    tracemalloc.start()
    with open_member(member) as file:
        while file.read(1 << 18):
            pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 << 20


def test_utf8_names_that_are_not_marked_as_such(tmp_path):
    make_zip(tmp_path / "a.zip", {"Köln/a.jpg": b"1"})
    patch_index(tmp_path / "a.zip", 8, b"\0\0")
    assert list_members(str(tmp_path / "a.zip"))[0].name == "Köln/a.jpg"


@pytest.mark.parametrize("name", ["../a.jpg", "a/../../a.jpg", "/a.jpg", "..\\a.jpg", "C:\\a.jpg"])
def test_a_path_that_climbs_out_is_refused(tmp_path, name):
    with pytest.raises(BadInput, match="leads outside"):
        list_members(make_zip(tmp_path / "a.zip", {name: b"1"}))


@pytest.mark.parametrize(
    ("offset", "value", "words"),
    [(8, b"\1\0", "encrypted"), (10, b"\x09\0", "unusual way"), (24, struct.pack("<I", 2**31), "would expand")],
)
def test_other_refusals(tmp_path, offset, value, words):
    make_zip(tmp_path / "a.zip", {"a.jpg": NOISE})
    patch_index(tmp_path / "a.zip", offset, value)
    with pytest.raises(BadInput, match=words):
        list_members(str(tmp_path / "a.zip"))


@pytest.mark.parametrize("length", [0, 3, 500_000, -5])
def test_a_cut_off_zip_is_refused(tmp_path, length):
    make_zip(tmp_path / "a.zip", {"a.jpg": NOISE})
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes()[:length])
    with pytest.raises(BadInput, match="cut off"):
        list_members(str(tmp_path / "a.zip"))


def test_a_huge_index_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_INDEX_BYTES", 1000)
    with pytest.raises(BadInput, match="too many files"):
        list_members(make_zip(tmp_path / "a.zip", {f"{number}.jpg": b"1" for number in range(50)}))


@pytest.mark.parametrize("position", [0, 500_000])
def test_damage_inside_is_an_error_and_never_wrong_bytes(tmp_path, position):
    (member,) = list_members(make_zip(tmp_path / "a.zip", {"a.jpg": NOISE}))
    content = bytearray((tmp_path / "a.zip").read_bytes())
    content[position] ^= 1
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(OSError, match="damaged"), open_member(member) as file:
        file.read()
