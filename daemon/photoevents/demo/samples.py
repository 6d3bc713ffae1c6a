"""Made-up photos for the demo, the benchmarks and the tests."""

import hashlib
import io
from datetime import datetime
from functools import cache

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

_COMMENT, _EXIF = b"\xff\xfe", b"\xff\xe1"
_SEGMENT_BYTES = 65_000  # a JPEG segment holds a little under 64 KiB
_TINTS = 32


def jpeg(
    taken: datetime | None,
    *,
    position: tuple[float, float] | None = None,
    camera: str = "Demo Camera",
    offset: str | None = None,
    salt: object = "",
    size: int | None = None,
) -> bytes:
    """A whole, tiny JPEG. Equal arguments give equal bytes, and another `salt` gives other bytes.

    `offset` is spelled as in EXIF, "+02:00". `size` pads the file with noise to about that many bytes.
    """
    noise = hashlib.shake_128(repr((taken, position, camera, offset, salt)).encode())
    picture = _picture(noise.digest(1)[0] % _TINTS)
    exif = _segment(_EXIF, exif_block(taken, position=position, camera=camera, offset=offset))
    padding = noise.digest(max(16, (size or 0) - len(picture) - len(exif) - 4))
    comments = (
        _segment(_COMMENT, padding[start : start + _SEGMENT_BYTES]) for start in range(0, len(padding), _SEGMENT_BYTES)
    )
    return b"".join((picture[:2], exif, *comments, picture[2:]))


def exif_block(
    taken: datetime | None,
    *,
    position: tuple[float, float] | None = None,
    camera: str = "Demo Camera",
    offset: str | None = None,
) -> bytes:
    """EXIF as a JPEG holds it: `Exif\\0\\0`, then a TIFF structure."""
    exif = Image.Exif()
    if camera:
        exif[Base.Model] = camera
    if taken:
        details = {Base.DateTimeOriginal: f"{taken.year:04}:{taken:%m:%d %H:%M:%S}"}
        if offset:
            details[Base.OffsetTimeOriginal] = offset
        exif[IFD.Exif] = details
    if position:
        lat, lon = position
        exif[IFD.GPSInfo] = {
            GPS.GPSLatitudeRef: "S" if lat < 0 else "N",
            GPS.GPSLatitude: _sexagesimal(lat),
            GPS.GPSLongitudeRef: "W" if lon < 0 else "E",
            GPS.GPSLongitude: _sexagesimal(lon),
        }
    return exif.tobytes()


def _sexagesimal(degrees: float) -> tuple[int, int, float]:
    minutes, milliseconds = divmod(round(abs(degrees) * 3_600_000), 60_000)
    return minutes // 60, minutes % 60, milliseconds / 1000


def _segment(marker: bytes, content: bytes) -> bytes:
    return marker + (len(content) + 2).to_bytes(2) + content


@cache
def _picture(tint: int) -> bytes:
    """A coloured gradient. There are only a few, because encoding costs more than all the rest."""
    shade = Image.linear_gradient("L").resize((48, 32)).point(lambda level: 240 - level // 2)
    hue, saturation = (Image.new("L", shade.size, level) for level in (tint * 256 // _TINTS, 130))
    encoded = io.BytesIO()
    Image.merge("HSV", (hue, saturation, shade)).convert("RGB").save(encoded, "JPEG", optimize=True)
    return encoded.getvalue()
