"""Small, whole files of each format, built from the formats' descriptions.

`taken` is a naive local time, and `utc` a naive time in UTC. Another `salt` gives other bytes.
"""

import hashlib
import io
import json
import struct
import zlib

import brotli
from PIL import Image

from photoevents.demo import samples
from photoevents.times import to_seconds

LONG, UNDEFINED = 4, 7


def noise(length, salt=""):
    """Bytes without zeros or 0xFF, so that they hold no marker of any format."""
    return hashlib.shake_128(repr(salt).encode()).digest(length).replace(b"\0", b"\1").replace(b"\xff", b"\1")


def picture(size=(64, 48), salt=""):
    return Image.frombytes("RGB", size, noise(3 * size[0] * size[1], salt))


def encode(image, image_format, **options):
    encoded = io.BytesIO()
    image.save(encoded, image_format, **options)
    return encoded.getvalue()


def still(image_format, taken=None, *, salt="", **details):
    """A JPEG, PNG, WEBP, AVIF or TIFF of noise, with EXIF."""
    return encode(picture(salt=salt), image_format, exif=samples.exif_block(taken, **details))


def png(taken=None, *, salt="", chunks=(), **details):
    """`chunks` are (name, content) pairs, placed after the picture."""
    whole = still("PNG", taken, salt=salt, **details) if taken else encode(picture(salt=salt), "PNG")
    return whole[:-12] + b"".join(png_chunk(*chunk) for chunk in chunks) + whole[-12:]


def png_chunk(name, content):
    return len(content).to_bytes(4) + name + content + zlib.crc32(name + content).to_bytes(4)


# JPEG


def segment(marker, content):
    return bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2) + content


def jpeg_with(*segments, salt=""):
    plain = encode(picture(salt=salt), "JPEG")
    return plain[:2] + b"".join(segments) + plain[2:]


def exif_segment(main=None, details=None, gps=None, *, after=b""):
    """Tags as for `directory`. `after` ends the segment, as a thumbnail does."""
    main = dict(main or {})
    main |= {tag: tags for tag, tags in ((0x8769, details), (0x8825, gps)) if tags}
    return segment(0xE1, b"Exif\0\0" + tiff(main) + after)


def xmp_segment(packet):
    return segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + packet)


def iptc_segment(*records):
    """Each record is a dataset's number and its text."""
    block = b"".join(struct.pack(">BBBH", 0x1C, 2, n, len(text.encode())) + text.encode() for n, text in records)
    return segment(0xED, b"Photoshop 3.0\0008BIM\4\4\0\0" + len(block).to_bytes(4) + block)


def motion_photo(taken):
    video = mp4(taken)
    packet = xmp(attributes=f'GCamera:MicroVideo="1" GCamera:MicroVideoOffset="{len(video)}"')
    return jpeg_with(exif_segment(details={0x9003: exif_time(taken)}), xmp_segment(packet)) + video


def two_pictures(taken):
    """A JPEG with a large preview appended and listed in a multi-picture index."""
    first, second = picture(salt=1), picture(salt=2)
    return encode(first, "MPO", save_all=True, append_images=[second], exif=samples.exif_block(taken))


# TIFF and raw files


def exif_time(taken):
    return f"{taken:%Y:%m:%d %H:%M:%S}"


def directory(tags, position, order="<"):
    """A TIFF directory for `position`. A value is text, bytes, a number, fractions or a nested directory."""
    entries, extra = b"", b""
    extra_position = position + 2 + 12 * len(tags) + 4
    for tag, value in sorted(tags.items()):
        here = extra_position + len(extra)
        if isinstance(value, dict):
            extra += directory(value, here, order)
            value = here
        value_type, count, data = _tiff_value(value, order)
        if len(data) > 4:
            extra += data + bytes(len(data) % 2)
            data = struct.pack(order + "I", here)
        entries += struct.pack(order + "HHI4s", tag, value_type, count, data)
    return struct.pack(order + "H", len(tags)) + entries + bytes(4) + extra


def _tiff_value(value, order):
    if isinstance(value, str):
        return 2, len(value.encode()) + 1, value.encode() + b"\0"
    if isinstance(value, bytes):
        return UNDEFINED, len(value), value
    if isinstance(value, int):
        return LONG, 1, struct.pack(order + "I", value)
    return 5, len(value), b"".join(struct.pack(order + "II", *fraction) for fraction in value)


def tiff(tags, *, magic=b"II*\0", data=b""):
    """`data` lies at position 8, before the directory."""
    order = "<" if magic.startswith(b"II") else ">"
    position = 8 + len(data)
    return magic + struct.pack(order + "I", position) + data + directory(tags, position, order)


def raw(taken, *, magic=b"II*\0", make="Demo", model="Camera", salt="", preview=b"", extra=None):
    """A raw file built on TIFF, with its directories first and its sensor data last."""
    sensor = noise(6000, salt)

    def front(start):
        tags = {0x0103: 1, 0x0106: 32803, 0x010F: make, 0x0110: model, 0x0117: len(sensor)}
        tags |= {0x0111: start + len(preview), **(extra or {})}
        if taken:
            tags[0x8769] = {0x9003: exif_time(taken)}
        if preview:
            tags[0x014A] = {0x0103: 6, 0x0201: start, 0x0202: len(preview)}
        return tiff(tags, magic=magic)

    return front(len(front(0))) + preview + sensor


def dng(taken, **options):
    return raw(taken, extra={0xC612: b"\1\4\0\0"}, **options)


def orf(taken, **options):
    return raw(taken, magic=b"IIRO", make="OLYMPUS CORPORATION", model="E-M5", **options)


def pef(taken, **options):
    return raw(taken, magic=b"MM\0*", make="PENTAX", model="PENTAX K-5", extra={0x0103: 65535}, **options)


def rw2(taken, *, salt=""):
    preview, sensor = samples.jpeg(taken), noise(700 * 400 * 16 // 14, salt)

    def front(start):
        return tiff({0x02: 700, 0x03: 400, 0x2D: 4, 0x2E: preview, 0x0118: start}, magic=b"IIU\0")

    return front(len(front(0))) + sensor


def raf(taken, *, salt=""):
    preview, sensor = samples.jpeg(taken), noise(6000, salt)
    extents = struct.pack(">6I", 148, len(preview), 0, 0, 148 + len(preview), len(sensor))
    return (b"FUJIFILMCCD-RAW ".ljust(84, b"\0") + extents).ljust(148, b"\0") + preview + sensor


# ISO base media files


def box(name, *parts):
    content = b"".join(parts)
    return (8 + len(content)).to_bytes(4) + name + content


def full_box(name, *parts, version=0):
    return box(name, bytes([version, 0, 0, 0]), *parts)


def iso_6709(position):
    return f"{position[0]:+08.4f}{position[1]:+09.4f}/"


def text_note(name, text):
    return box(name, struct.pack(">HH", len(text), 0x15C7), text.encode())


def keyed_notes(texts):
    keys = (box(b"mdta", key.encode()) for key in texts)
    values = (
        box(number.to_bytes(4), box(b"data", struct.pack(">II", 1, 0), text.encode()))
        for number, text in enumerate(texts.values(), start=1)
    )
    handler = full_box(b"hdlr", bytes(4), b"mdta", bytes(13))
    return box(b"meta", handler, full_box(b"keys", len(texts).to_bytes(4), *keys), box(b"ilst", *values))


def movie_index(utc, frames_start, frame_length, *notes, duration_seconds=1):
    seconds = to_seconds(utc) + 2_082_844_800 if utc else 0
    table = box(
        b"stbl",
        full_box(b"stsd", (1).to_bytes(4), box(b"avc1", bytes(78))),
        full_box(b"stsc", struct.pack(">4I", 1, 1, 4, 1)),
        full_box(b"stsz", struct.pack(">6I", 0, 4, *[frame_length] * 4)),
        full_box(b"stco", struct.pack(">II", 1, frames_start)),
    )
    header = full_box(b"mvhd", struct.pack(">IIII", seconds, seconds, 600, 600 * duration_seconds), bytes(80))
    return box(b"moov", header, box(b"trak", box(b"mdia", box(b"minf", table))), *notes)


def mp4(utc, *, position=None, salt="", notes=(), brand=b"isom", index_first=False, duration_seconds=1):
    """A video whose header has the time in UTC. `notes` are further boxes for its index."""
    kind, frames = box(b"ftyp", brand, bytes(4), brand), box(b"mdat", noise(4000, salt))
    if position:
        notes = (*notes, box(b"udta", text_note(b"\xa9xyz", iso_6709(position))))
    if not index_first:
        return kind + frames + movie_index(utc, len(kind) + 8, 1000, *notes, duration_seconds=duration_seconds)
    start = len(kind) + len(movie_index(utc, 0, 1000, *notes)) + 8
    return kind + movie_index(utc, start, 1000, *notes) + frames


def mov(taken, *, offset="+00:00", position=None, camera="Demo Camera", salt=""):
    """The video of a Live Photo, with its local time."""
    texts = {
        "com.apple.quicktime.creationdate": taken.isoformat() + offset.replace(":", ""),
        "com.apple.quicktime.model": camera,
    }
    if position:
        texts["com.apple.quicktime.location.ISO6709"] = iso_6709(position)
    return mp4(taken, salt=salt, notes=[keyed_notes(texts)], brand=b"qt  ")


def write_sparse_mp4(path, utc, size):
    """A video of about `size` bytes that takes no room on disk, with its index last as cameras write it."""
    front = box(b"ftyp", b"isom", bytes(4), b"isom") + struct.pack(">I4sQ", 1, b"mdat", size)
    with open(path, "wb") as file:
        file.write(front + noise(4000))
        file.seek(len(front) - 16 + size)
        file.write(movie_index(utc, len(front), 1000))


def heic(taken, *, salt="", **details):
    """The container of a HEIC. Its picture is noise, which no decoder can show."""
    items = ((b"Exif", (6).to_bytes(4) + samples.exif_block(taken, **details)), (b"hvc1", noise(4000, salt)))

    def front(start):
        types, places = [], []
        for number, (item_type, content) in enumerate(items, start=1):
            types.append(full_box(b"infe", struct.pack(">HH4sx", number, 0, item_type), version=2))
            places.append(struct.pack(">HHHII", number, 0, 1, start, len(content)))
            start += len(content)
        meta = full_box(b"meta", full_box(b"iinf", b"\0\2", *types), full_box(b"iloc", b"\x44\0\0\2", *places))
        return box(b"ftyp", b"heic", bytes(4), b"mif1") + meta

    return front(len(front(0)) + 8) + box(b"mdat", *(content for _, content in items))


def cr3(taken):
    uuid = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
    main, details = tiff({0x010F: "Canon", 0x0110: "Canon EOS R6"}), tiff({0x9003: exif_time(taken)})
    notes = [box(b"uuid", uuid, box(b"CMT1", main), box(b"CMT2", details))]
    return mp4(None, notes=notes, brand=b"crx ", index_first=True)


def jxl(taken, *, compressed=False):
    exif = bytes(4) + samples.exif_block(taken)[6:]
    notes = box(b"brob", b"Exif", brotli.compress(exif)) if compressed else box(b"Exif", exif)
    front = box(b"JXL ", b"\r\n\x87\n") + box(b"ftyp", b"jxl ", bytes(4), b"jxl ")
    return front + notes + box(b"jxlc", b"\xff\x0a", noise(16_000))


# Other videos


def riff_chunk(name, *parts):
    content = b"".join(parts)
    return name + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)


def avi(written_time):
    header = riff_chunk(b"avih", struct.pack("<12xI40x", 0x10))
    notes = riff_chunk(b"LIST", b"hdrl", header, riff_chunk(b"IDIT", written_time.encode() + b"\n\0"))
    frames = riff_chunk(b"LIST", b"movi", riff_chunk(b"00dc", noise(4000)))
    return riff_chunk(b"RIFF", b"AVI ", notes, frames, riff_chunk(b"idx1", b"00dc", struct.pack("<3I", 16, 4, 4000)))


def wav(taken=None):
    """A voice memo. With a time, it is a broadcast WAV, as recorders write."""
    note = riff_chunk(b"bext", bytes(320), f"{taken:%Y-%m-%d%H:%M:%S}".encode(), bytes(264)) if taken else b""
    layout = riff_chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 8000, 8000, 1, 8))
    return riff_chunk(b"RIFF", b"WAVE", note, layout, riff_chunk(b"data", noise(4000)))


def element(identifier, *parts):
    content = b"".join(parts)
    return bytes.fromhex(identifier) + (len(content) | 1 << 28).to_bytes(4) + content


def mkv(utc, *, tags=None):
    """Its tags and cues follow the frames, where only the table of contents leads."""
    info = element("1549A966", element("4461", ((to_seconds(utc) - 978_307_200) * 10**9).to_bytes(8)))
    pairs = (
        element("67C8", element("45A3", name.encode()), element("4487", text.encode()))
        for name, text in (tags or {}).items()
    )
    middle, notes = info + element("1F43B675", noise(4000)), element("1254C367", element("7373", *pairs))

    def contents(start):
        positions = (start + len(middle), start + len(middle) + len(notes))
        return element("114D9B74", *(element("4DBB", element("53AC", p.to_bytes(4))) for p in positions))

    segment = element("18538067", contents(len(contents(0))), middle, notes, element("1C53BB6B", noise(20)))
    return element("1A45DFA3", element("4282", b"matroska")) + segment


def mts(taken, *, zone=0x02):
    """AVCHD from a Sony camcorder. The camera's notes straddle two packets."""
    digits = bytes.fromhex(f"{taken:%Y%m%d%H%M%S}")
    notes = b"\3\x18" + bytes([zone]) + digits[:3] + b"\x19" + digits[3:] + b"\xe0\1\x08\1\1"
    notes = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM" + notes.replace(b"\0\0", b"\0\0\3")
    stream = (noise(160) + notes + noise(4000))[: 20 * 184]
    return b"".join(b"\0\0\0\1G\x10\x11\x10" + stream[start : start + 184] for start in range(0, len(stream), 184))


# Sidecars


def xmp(taken=None, *, offset="", position=None, tags=(), attributes="", elements=""):
    if taken:
        attributes += f' exif:DateTimeOriginal="{taken.isoformat()}{offset}"'
    if position:
        for name, degrees, sides in zip(("Latitude", "Longitude"), position, ("NS", "EW"), strict=True):
            attributes += f' exif:GPS{name}="{int(abs(degrees))},{abs(degrees) % 1 * 60:.6f}{sides[degrees < 0]}"'
    if tags:
        listed = "".join(f"<rdf:li>{tag}</rdf:li>" for tag in tags)
        elements += f"<dc:subject><rdf:Bag>{listed}</rdf:Bag></dc:subject>"
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:xmpMM="http://ns.adobe.com/xap/1.0/mm/" xmlns:GCamera="http://ns.google.com/photos/1.0/camera/"
 {attributes}>{elements}</rdf:Description>
</rdf:RDF>
</x:xmpmeta>""".encode()


def takeout_json(utc, *, position=(0.0, 0.0), title="photo.jpg"):
    document = {
        "title": title,
        "creationTime": {"timestamp": "1700000000"},
        "photoTakenTime": {"timestamp": str(to_seconds(utc))},
        "geoData": {"latitude": position[0], "longitude": position[1]},
    }
    return json.dumps(document, indent=2).encode()


def aae(salt=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict><key>adjustmentData</key><string>{salt}</string>
<key>adjustmentTimestamp</key><date>2030-01-01T00:00:00Z</date></dict></plist>""".encode()
