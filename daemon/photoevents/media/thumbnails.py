"""Small, upright pictures of photos and videos. Whatever can't be shown, for any reason, gives None.

The wheels of the HEIC and video decoders bundle GPL codecs, so only the thumbnail workers may call this module.
"""

import io
import warnings
from contextlib import suppress
from functools import cache
from typing import BinaryIO

from PIL import Image
from PIL.ExifTags import Base
lazy from pillow_heif import register_heif_opener

from photoevents.media import signatures
from photoevents.media.byte_reader import ByteReader, open_regular
from photoevents.media.extensions import KINDS, extension_of
from photoevents.media.facts import Kind
from photoevents.media.previews import MAX_PREVIEW_BYTES, find_previews
lazy from photoevents.media.videos import poster

MAX_PIXELS = 260_000_000  # as stated in the file; the largest phone photos have 200 million
MAX_DECODED_PIXELS = 110_000_000  # in memory, after a JPEG has been scaled down while it is decoded
QUALITY = 82

_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "AVIF", "HEIF")
# By EXIF orientation. A raw file's previews don't carry one, so Pillow can't turn them by itself.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def thumbnail(path: str, *, edge: int) -> bytes | None:
    """A JPEG that fits in a square of `edge` pixels."""
    picture = open_picture(path, edge=edge)
    if picture is None:
        return None
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=QUALITY, icc_profile=picture.info.get("icc_profile"))
    return encoded.getvalue()


def grey_square(path: str, *, edge: int, decoded_edge: int) -> bytes | None:
    """The grey levels of the picture, row by row, after it is squeezed into a square."""
    picture = open_picture(path, edge=decoded_edge)
    return picture.convert("L").resize((edge, edge), Image.Resampling.BICUBIC).tobytes() if picture else None


def open_picture(path: str, *, edge: int) -> Image.Image | None:
    """The picture in RGB, the right way up, and scaled down to fit in a square of `edge` pixels."""
    _set_up_pillow()
    # Decoders raise errors of every sort on damaged files, and all of them mean the same here.
    with suppress(Exception), open_regular(path) as file:
        reader = ByteReader(file)
        suggested = KINDS.get(extension_of(path))
        known = signatures.identify(reader.read(0, signatures.HEAD_BYTES), suggested)
        if known is None:
            return None
        if known.kind is Kind.VIDEO:
            return poster(file, edge=edge)
        is_raw = known.kind is Kind.RAW or (known is signatures.TIFF and suggested is Kind.RAW)
        if is_raw and (preview := _best_preview(reader, known, edge)):
            return preview
        file.seek(0)
        return _decode(file, edge)
    return None


@cache
def _set_up_pillow() -> None:
    register_heif_opener()
    warnings.filterwarnings("ignore", module=r"PIL\.")  # it warns of every flaw in a file
    # Pillow's own limit would refuse large phone photos. `_decode` applies the two above instead.
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS


def _best_preview(reader: ByteReader, known: signatures.Format, edge: int) -> Image.Image | None:
    """The smallest preview that fills the square, else the largest."""
    extents, orientation = find_previews(reader, known)
    best = None
    for start, length in extents:
        reader.file.seek(start)
        with suppress(Exception):
            picture = _decode(io.BytesIO(reader.file.read(min(length, MAX_PREVIEW_BYTES))), edge, orientation)
            if picture and (best is None or max(picture.size) > max(best.size)):
                best = picture
        if best and max(best.size) >= edge:
            break
    return best


def _decode(file: BinaryIO, edge: int, orientation: int = 0) -> Image.Image | None:
    """`orientation` overrides the picture's own."""
    picture: Image.Image = Image.open(file, formats=_FORMATS)
    if picture.width * picture.height > MAX_PIXELS:
        return None
    longest = max(picture.size)
    # This has a JPEG decoded at a smaller scale, and a HEIC's own thumbnail decoded in its place.
    picture.draft("RGB", (max(1, picture.width * edge // longest), max(1, picture.height * edge // longest)))
    if picture.width * picture.height > MAX_DECODED_PIXELS:
        return None
    picture.load()
    turn = _TURNS.get(orientation or picture.getexif().get(Base.Orientation, 1))
    profile = picture.info.get("icc_profile") if picture.mode in ("RGB", "RGBA") else None
    picture = _scaled_rgb(picture, edge)
    # A plain copy in either case, which doesn't depend on the file staying open.
    picture = picture.copy() if turn is None else picture.transpose(turn)
    picture.info = {"icc_profile": profile}
    return picture


def _scaled_rgb(picture: Image.Image, edge: int) -> Image.Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which a plain conversion would clip to white
        picture = picture.convert("I").point(lambda level: level / 256).convert("L")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    picture.thumbnail((edge, edge), Image.Resampling.BICUBIC)
    if picture.mode == "RGBA":
        return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    return picture
