"""Damaged, huge and deeply nested input ends quietly, and within the limits."""

import io
import os
import random
import struct
import tracemalloc
import zlib

import brotli
import pytest

from photoevents.media.byte_reader import MAX_READS, MIB
from photoevents.media.reading import read
from tests.media import builders as build
from tests.media.fuzzing import check, damage
from tests.media.support import one_of_each

FILES = one_of_each()


@pytest.mark.parametrize("name", FILES)
def test_random_damage_gives_sane_facts_and_no_noise(name, capfd, caplog):
    rng = random.Random(name)
    for _ in range(200):
        check(damage(FILES[name], rng), name)
    assert capfd.readouterr() == ("", "")
    assert caplog.records == []


def entity_bomb():
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    return f'<!DOCTYPE x [<!ENTITY e0 "bang">{levels}]>'.encode() + build.xmp(tags=["&e9;"])


def nested(wrap, depth):
    content = b""
    for _ in range(depth):
        content = wrap(content)
    return content


def zip_bomb():
    packer = zlib.compressobj(1)
    return b"".join(packer.compress(b" " * MIB) for _ in range(80)) + packer.flush()


def crw_that_holds_itself():
    records = struct.pack("<HII", 0x300A, 1010, 0) * 100
    return b"II\x1a\0\0\0HEAPCCDR".ljust(26, b"\0") + b"data\x64\0" + records + b"\4\0\0\0"


MOVIE_START = build.box(b"ftyp", b"isom", bytes(4))
HOSTILE = {
    "entities.xmp": entity_bomb,
    "entities.jpg": lambda: build.jpeg_with(build.xmp_segment(entity_bomb())),
    "deep.xmp": lambda: build.xmp(elements="<dc:a>" * 200_000),
    "wide.xmp": lambda: build.xmp(elements="<dc:a/>" * 900_000),
    "deep.jpg.json": lambda: b'{"photoTakenTime":' + b"[" * 200_000,
    "number.jpg.json": lambda: b'{"photoTakenTime": {"timestamp": 1e999}}',
    "bomb.png": lambda: build.png(chunks=[(b"zTXt", b"XML:com.adobe.xmp\0\0" + zip_bomb())] * 3),
    "bomb.jxl": lambda: build.jxl(None) + build.box(b"brob", b"xml ", brotli.compress(b" " * 80 * MIB, quality=1)),
    "chunks.png": lambda: build.png(chunks=[(b"juNk", b"")] * 2 * MAX_READS),
    "segments.jpg": lambda: build.jpeg_with(b"\xff\xe3\0\2" * 2 * MAX_READS),
    "boxes.mp4": lambda: MOVIE_START + build.box(b"free") * 2 * MAX_READS,
    "deep.mp4": lambda: MOVIE_START + build.box(b"moov", nested(lambda inner: build.box(b"udta", inner), 3000)),
    "deep.avi": lambda: build.riff_chunk(
        b"RIFF", b"AVI ", nested(lambda inner: build.riff_chunk(b"LIST", b"hdrl", inner), 3000)
    ),
    "deep.mkv": lambda: build.element("1A45DFA3") + nested(lambda inner: build.element("18538067", inner), 3000),
    "loop.tif": lambda: build.tiff({0x014A: 8, 0x8769: 8, 0x8825: 8}),
    "count.tif": lambda: b"II*\0\x08\0\0\0\xff\xff" + struct.pack("<HHII", 0x010F, 2, 2**32 - 1, 8) * 65535,
    "loop.crw": crw_that_holds_itself,
}


class CountingFile(io.BytesIO):
    reads = 0

    def read(self, size):
        self.reads += 1
        assert size <= 4 * MIB
        return super().read(size)


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_structure_stays_within_the_limits(name):
    file = CountingFile(HOSTILE[name]())
    tracemalloc.start()
    try:
        reading = read(file, name, os.stat(__file__), trust_mtime=False)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (reading.facts.seconds, reading.tags) == (None, ())
    assert peak < 40 * MIB
    assert file.reads <= MAX_READS
