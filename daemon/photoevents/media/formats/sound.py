"""Voice memos and recorders' takes in WAV files."""

from photoevents.media.byte_reader import ByteReader
from photoevents.media.findings import CUT_OFF, Findings, Trust
from photoevents.media.formats import riff
from photoevents.media.stamps import parse_stamp

_BROADCAST_DATE = 320  # in the `bext` chunk of EBU Tech 3285: ten characters of date, then eight of time


def parse_wav(reader: ByteReader, found: Findings) -> None:
    """Silence is zeros, so only the stated length can show that the file is whole."""
    chunks = {chunk.name: chunk for chunk in riff.leaves(reader, 12, reader.size)}
    if note := chunks.get(b"bext"):
        text = reader.read(note.start + _BROADCAST_DATE, 18).decode(errors="replace")
        found.add_stamp(Trust.ORIGINAL, parse_stamp(f"{text[:10]} {text[10:]}"))
    samples = chunks.get(b"data")
    found.end_checked = samples is not None and samples.length not in riff.UNSTATED
    if samples and found.end_checked and samples.start + samples.length > reader.size:
        found.problem = CUT_OFF
