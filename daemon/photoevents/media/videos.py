"""A video's poster and its length, through PyAV. Only the thumbnail workers may load this module."""

from contextlib import suppress
from fractions import Fraction
from typing import BinaryIO

import av
from av.container import InputContainer
from PIL import Image

from photoevents.media.byte_reader import open_regular

MAX_FRAME_PIXELS = 80_000_000  # an 11K panorama has 61 million
_POSTER_SECONDS = 1.0  # past a fade from black
# FFmpeg also reads playlists, which would have it open other files and addresses.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,mxf,dv,ogg"


def poster(file: BinaryIO, *, edge: int) -> Image.Image | None:
    """An early frame as a player shows it, scaled down to fit in a square of `edge` pixels."""
    with _open(file) as container:
        stream = container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.cctx.width * stream.cctx.height > MAX_FRAME_PIXELS:
            return None
        frame = _early_frame(container, stream)
        if frame is None:
            return None
        shown_width = frame.width * (stream.sample_aspect_ratio or 1)  # camcorders' pixels aren't square
        scale = min(Fraction(1), Fraction(edge) / max(shown_width, frame.height))
        width, height = (max(1, round(side * scale)) for side in (shown_width, frame.height))
        picture = frame.to_image(width=width, height=height, interpolation="AREA")
        return picture.rotate(frame.rotation, expand=True)


def length_seconds(path: str) -> float | None:
    """How long the video plays. None for any other file, and for one that doesn't say."""
    with suppress(OSError, av.FFmpegError), open_regular(path) as file, _open(file) as container:
        if container.streams.video and container.duration and container.duration > 0:
            return container.duration / av.time_base
    return None


def _open(file: BinaryIO) -> InputContainer:
    file.seek(0)
    return av.open(file, "r", container_options={"format_whitelist": _CONTAINERS})


def _early_frame(container: InputContainer, stream: av.VideoStream) -> av.VideoFrame | None:
    """The first frame that isn't black, or the one a second in. Each frame of a 4K clip is costly to decode."""
    first = frame = None
    with suppress(av.FFmpegError):  # a clip that breaks off still shows its last good frame
        for frame in container.decode(stream):
            first = first or frame
            if not _is_black(frame) or (frame.time or 0) - (first.time or 0) >= _POSTER_SECONDS or frame.time is None:
                break
    return frame


def _is_black(frame: av.VideoFrame) -> bool:
    small = frame.reformat(width=16, height=16, format="gray").planes[0]
    levels = bytes(small)
    return all(max(levels[row : row + 16]) < 32 for row in range(0, 16 * small.line_size, small.line_size))
