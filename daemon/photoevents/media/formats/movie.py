"""Whether an MP4, MOV or CR3 file is whole, by its boxes and by its index of samples."""

import struct

from photoevents.media.byte_reader import KIB, MAX_BLOCK_BYTES, ByteReader
from photoevents.media.findings import CUT_OFF, ZERO_TAIL
from photoevents.media.formats.boxes import Box, boxes, child, children, runs_past_end

NO_INDEX = "its index is missing, as when a recording or a transfer stops early"

# Codecs whose samples are never just zeros, as silence and black are in uncompressed tracks.
_COMPRESSED = (b"avc", b"hvc", b"hev", b"dvh", b"av01", b"vp0", b"mp4", b"s263", b"jpeg", b"mjp", b"ap", b"CRAW")


def check(reader: ByteReader, top: list[Box], *, origin: int = 0) -> str | None:
    """`top` is the outermost boxes, and `origin` is where the movie begins in the file."""
    if runs_past_end(reader, top):
        return CUT_OFF
    index = next((box for box in top if box.name == b"moov"), None)
    if index is None:
        return NO_INDEX
    data = [box for box in top if box.name == b"mdat"]
    if is_fragmented(top):
        return _check_fragments(reader, top, data)
    if not data and reader.ends_in_zeros(top[-1].end, reader.size - top[-1].end, window=KIB):
        return ZERO_TAIL
    states_length = bool(data) and not data[-1].is_open_ended
    if states_length and any(reader.tail(4)):
        return None
    for track in children(reader, index):
        if track.name == b"trak" and (problem := _check_track(reader, track, origin, states_length)):
            return problem
    return None


def check_appended(reader: ByteReader, start: int) -> str | None:
    return check(reader, list(boxes(reader, start, reader.size)), origin=start)


def is_fragmented(top: list[Box]) -> bool:
    return any(box.name == b"moof" for box in top)


def _check_fragments(reader: ByteReader, top: list[Box], data: list[Box]) -> str | None:
    if top[-1].name == b"moof" or not data:
        return CUT_OFF
    last = data[-1]
    return ZERO_TAIL if reader.ends_in_zeros(last.start, last.end - last.start, window=4 * KIB) else None


def _check_track(reader: ByteReader, track: Box, origin: int, states_length: bool) -> str | None:
    tables = sample_tables(reader, track)
    sample = last_sample(reader, tables)
    if sample is None:
        return ZERO_TAIL if _stops_short(reader, track) else None
    start, length = sample
    if origin + start + length > reader.size:
        return None if states_length else CUT_OFF
    is_compressed = reader.read(tables[b"stsd"].start + 12, 4).startswith(_COMPRESSED)
    if is_compressed and reader.ends_in_zeros(origin + start, length, window=64 * KIB):
        return ZERO_TAIL
    return None


def _stops_short(reader: ByteReader, parent: Box, depth: int = 0) -> bool:
    """Whether a track's own description runs into unwritten space."""
    last = [parent._replace(end=parent.start), *children(reader, parent)][-1]
    if parent.end - last.end >= 16:
        return reader.ends_in_zeros(last.end, parent.end - last.end, window=KIB)
    if last.name in (b"stco", b"co64"):
        return reader.number(last.start + 4, 4) > 0 and not reader.number(last.end - 4, 4)
    return depth < 3 and last.name in (b"mdia", b"minf", b"stbl") and _stops_short(reader, last, depth + 1)


def sample_tables(reader: ByteReader, track: Box) -> dict[bytes, Box]:
    table = child(reader, track, b"mdia", b"minf", b"stbl")
    return {box.name: box for box in children(reader, table)} if table else {}


def last_sample(reader: ByteReader, tables: dict[bytes, Box]) -> tuple[int, int] | None:
    """The position and length of a track's last sample, which ends its last chunk."""
    chunks = tables.get(b"stco") or tables.get(b"co64")
    if not chunks or not tables.keys() >= {b"stsd", b"stsc", b"stsz"}:
        return None
    runs, sizes = tables[b"stsc"].start, tables[b"stsz"].start
    width = 4 if chunks.name == b"stco" else 8
    chunk_count, run_count = reader.number(chunks.start + 4, 4), reader.number(runs + 4, 4)
    chunk_start = reader.number(chunks.start + 8 + (chunk_count - 1) * width, width)
    in_chunk = reader.number(runs + 8 + (run_count - 1) * 12 + 4, 4)
    common_size, sample_count = reader.number(sizes + 4, 4), reader.number(sizes + 8, 4)
    if not (chunk_count and chunk_start and run_count and 0 < in_chunk <= min(sample_count, MAX_BLOCK_BYTES // 4)):
        return None
    if common_size:
        return chunk_start + (in_chunk - 1) * common_size, common_size
    listed = reader.read(sizes + 12 + 4 * (sample_count - in_chunk), 4 * in_chunk)
    lengths = struct.unpack(f">{in_chunk}I", listed)
    return chunk_start + sum(lengths[:-1]), lengths[-1]
