"""A glance at a JPEG: the thumbnail in its EXIF, in grey at 8 x 8. That is far cheaper than decoding it.

Like `thumbnails`, this is for the thumbnail workers.
"""

import io
from contextlib import suppress

from PIL import Image
from PIL.ExifTags import IFD, Base

from photoevents.media.byte_reader import open_regular

EDGE = 8


def glance(path: str) -> bytes | None:
    """The grey levels, row by row, whichever way up the picture is stored. None if it has no thumbnail."""
    # Decoders raise errors of every sort on damaged files, and all of them mean the same here.
    with suppress(Exception), open_regular(path) as file:
        picture = Image.open(file, formats=["JPEG"])
        tags, tiff = picture.getexif().get_ifd(IFD.IFD1), picture.info["exif"].removeprefix(b"Exif\0\0")
        content = tiff[tags[Base.JpegIFOffset] :][: tags[Base.JpegIFByteCount]]
        small = Image.open(io.BytesIO(content), formats=["JPEG"]).convert("L")
        # Cameras fill a thumbnail of another shape with black bars.
        scale = min(small.width / picture.width, small.height / picture.height)
        left, top = (small.width - scale * picture.width) / 2, (small.height - scale * picture.height) / 2
        inside = max(left, 0), max(top, 0), small.width - max(left, 0), small.height - max(top, 0)
        return small.resize((EDGE, EDGE), Image.Resampling.BOX, box=inside).tobytes()
    return None
