"""MP4, MOV and 3GP, and Canon's CR3, which is built like them."""

from collections.abc import Iterator

from photoevents.media.byte_reader import KIB, ByteReader
from photoevents.media.facts import Clock, Kind
from photoevents.media.findings import Findings, Trust
from photoevents.media.formats import movie
from photoevents.media.formats.boxes import Box, boxes, child, children, content
from photoevents.media.metadata import exif, makers, videotags, xmp
from photoevents.media.metadata.tiff_tags import Tiff
from photoevents.media.stamps import SECONDS_1904_TO_1970, Stamp, parse_offset, stamp_at
from photoevents.media.zones import MAX_OFFSET_SECONDS
from photoevents.times import DAY, MINUTE

CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_THUMBNAIL_HOLDERS = frozenset({b"CNTH", b"PANA", b"LEIC", b"PENT", b"QVMI", b"RMKN", b"OLYM", b"TAGS"})
_MUSIC_TAGS = frozenset({"©alb", "©art"})  # an album and an artist, which no voice memo has
# GoPros, and still cameras from before time zone settings, write their own clock where UTC belongs.
_LOCAL_CLOCK_SIGNS = frozenset({b"GPMF", b"FIRM", b"GoPr", b"TAGS"})
_PANASONIC_LATE_THUMBNAIL = 0x200080  # where models from the GH6 on put it, within their box
_YEAR_1990 = 631_152_000


def parse(reader: ByteReader, found: Findings) -> None:
    top: list[Box] = []
    for box in boxes(reader, 0, reader.size):
        top.append(box)
        if box.name == b"moov":
            _Movie(reader, found).read(box)
        elif box.name in (b"uuid", b"meta"):
            _Movie(reader, found).read_notes([box])
    found.problem = movie.check(reader, top)
    # A file of fragments that is cut between two of them looks whole.
    found.end_checked = not movie.is_fragmented(top) or top[-1].name == b"mfra"


class _Movie:
    """Gathers the notes that are scattered over a movie's boxes."""

    def __init__(self, reader: ByteReader, found: Findings) -> None:
        self.reader = reader
        self.found = found
        self.texts: dict[str, str] = {}
        self.keeps_local_time = False
        self.offset_seconds: int | None = None

    def read(self, index: Box) -> None:
        parts = list(children(self.reader, index))
        self.read_notes(parts)
        for box in parts:
            if box.name == b"mvhd":
                self.found.add_stamp(Trust.CONTAINER, self._creation_time(box))
                self.found.duration_seconds = self._duration_seconds(box)
            elif box.name == b"trak" and (track := child(self.reader, box, b"tkhd")):
                # Its last two numbers, in 16.16 fixed point.
                self.found.add_dimensions(self.reader.number(track.end - 8, 2), self.reader.number(track.end - 4, 2))

    def read_notes(self, parts: list[Box]) -> None:
        for box in parts:
            if box.name == b"udta":
                for note in children(self.reader, box):
                    self._read_note(note)
            elif box.name == b"meta":
                self._read_meta(box)
            elif box.name == b"uuid":
                self._read_extension(box)
        videotags.read_tags(self.texts, self.found)
        if self.found.kind is Kind.SOUND and not _MUSIC_TAGS.isdisjoint(self.texts):
            self.found.kind = Kind.OTHER

    def _creation_time(self, header: Box) -> Stamp | None:
        is_wide = self.reader.number(header.start, 1) == 1
        seconds = self.reader.number(header.start + 4, 8 if is_wide else 4)
        if seconds >= SECONDS_1904_TO_1970:
            seconds -= SECONDS_1904_TO_1970
        elif seconds < _YEAR_1990:  # anything later is from a program that counts from 1970
            return None
        offset = self.offset_seconds
        if offset is None:
            offset = parse_offset(self.texts.get("com.samsung.android.utc_offset"))
        if offset is not None:
            return stamp_at(seconds + offset, Clock.LOCAL, offset)
        return stamp_at(seconds, Clock.LOCAL if self.keeps_local_time else Clock.UTC)

    def _duration_seconds(self, header: Box) -> int | None:
        width = 8 if self.reader.number(header.start, 1) == 1 else 4
        scale_start = header.start + 4 + 2 * width
        ticks_per_second, ticks = self.reader.number(scale_start, 4), self.reader.number(scale_start + 4, width)
        # All ones stand for a length that isn't known.
        return ticks // ticks_per_second if ticks < min(DAY * ticks_per_second, 256**width - 1) else None

    def _read_note(self, note: Box) -> None:
        reader, found = self.reader, self.found
        self.keeps_local_time |= note.name in _LOCAL_CLOCK_SIGNS
        if note.name.startswith(b"\xa9") or note.name == b"date":
            self.texts.setdefault(note.name.decode("latin-1").lower(), self._text(note))
        elif note.name in (b"manu", b"modl"):
            self.texts.setdefault(note.name.decode(), content(reader, note, skip=6).decode(errors="replace"))
        elif note.name == b"meta":
            self._read_meta(note)
        elif note.name == b"XMP_":
            self._read_xmp(content(reader, note))
        elif note.name == b"loci":
            self._read_place(content(reader, note, skip=6))
        elif note.name == b"GPMF":
            self._read_gopro(content(reader, note))
        elif note.name == b"MVTG":
            exif.read_bare_directory(content(reader, note, skip=16), found)
        elif note.name == b"NCDT" and (tags := child(reader, note, b"NCTG")):
            makers.read_nikon(content(reader, tags), found)
        elif note.name in _THUMBNAIL_HOLDERS:
            for start in range(note.start, note.end, _PANASONIC_LATE_THUMBNAIL)[:2]:
                makers.read_thumbnail(reader.read(start, min(note.end - start, 128 * KIB)), found)

    def _text(self, note: Box) -> str:
        """A text follows a length and a language, or lies in a `data` box, or stands alone."""
        data = self.reader.read(note.start, min(note.end - note.start, KIB))
        if data[4:8] == b"data":
            data = data[16 : int.from_bytes(data[:4])]
        elif (length := int.from_bytes(data[:2])) <= len(data):
            data = data[4 : 4 + length]
        return data.decode(errors="replace")

    def _read_meta(self, meta: Box) -> None:
        # In MP4 this box begins with a version and flags; in QuickTime it doesn't.
        skip = 0 if self.reader.number(meta.start, 4) else 4
        parts = {box.name: box for box in children(self.reader, meta, skip=skip)}
        names = dict(self._key_names(parts[b"keys"])) if b"keys" in parts else {}
        for item in children(self.reader, parts[b"ilst"]) if b"ilst" in parts else ():
            name = names.get(item.name, item.name).decode("latin-1").lower()
            self.texts.setdefault(name, self._text(item))
        if b"xml " in parts and makers.is_sony_xml(document := content(self.reader, parts[b"xml "])):
            makers.read_sony_xml(document, self.found)

    def _key_names(self, keys: Box) -> Iterator[tuple[bytes, bytes]]:
        for number, key in enumerate(children(self.reader, keys, skip=8), start=1):
            yield number.to_bytes(4), self.reader.read(key.start, min(key.end - key.start, 100))

    def _read_extension(self, box: Box) -> None:
        uuid = self.reader.read(box.start, 16)
        if uuid == _XMP_UUID:
            self._read_xmp(content(self.reader, box, skip=16))
        elif uuid == CANON_UUID:
            for part in children(self.reader, box, skip=16):
                if part.name in (b"CMT1", b"CMT2"):
                    exif.read_block(content(self.reader, part), self.found)
                elif part.name == b"CMT4":
                    tiff = Tiff(content(self.reader, part))
                    exif.read_gps(tiff, tiff.main_directory(), self.found)
                elif part.name == b"CNTH":
                    self._read_note(part)

    def _read_xmp(self, packet: bytes) -> None:
        """Editors copy the header's UTC into XMP. There it says no more about the place than before."""
        xmp.read_embedded(packet, self.found)
        stamp = self.found.stamps.get(Trust.XMP_DIGITIZED)
        if stamp and stamp.offset_seconds == 0:
            self.found.stamps[Trust.XMP_DIGITIZED] = Stamp(stamp.seconds, Clock.UTC)

    def _read_place(self, place: bytes) -> None:
        """3GPP's form: a name, a role, then longitude and latitude in 16.16 fixed point."""
        numbers = place.partition(b"\0")[2][1:9]
        lon, lat = (int.from_bytes(half, signed=True) / 65536 for half in (numbers[:4], numbers[4:]))
        self.found.add_position(lat, lon)

    def _read_gopro(self, settings: bytes) -> None:
        """The models that state a time zone keep the header in UTC."""
        self.found.add_camera("GoPro", makers.gopro_field(settings, b"MINFc").decode(errors="replace"))
        if zone := makers.gopro_field(settings, b"TZONs"):
            offset = int.from_bytes(zone[:2], signed=True) * MINUTE
            self.offset_seconds = offset if abs(offset) <= MAX_OFFSET_SECONDS else None
