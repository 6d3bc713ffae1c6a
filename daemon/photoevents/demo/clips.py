"""Made-up videos that really play, for the tests."""

import io
from datetime import datetime

import av
from PIL import Image

_FRAMES_PER_SECOND = 5
_CODECS = {"mp4": "libx264", "webm": "libvpx-vp9"}


def clip(
    taken_utc: datetime | None, *, seconds: float = 2, container: str = "mp4", size: tuple[int, int] = (96, 64)
) -> bytes:
    """A small H.264 MP4 or VP9 WebM, whose colour changes from red to blue as it plays."""
    encoded = io.BytesIO()
    frame_count = round(seconds * _FRAMES_PER_SECOND)
    with av.open(encoded, "w", format=container) as output:
        if taken_utc:
            output.metadata["creation_time"] = f"{taken_utc:%Y-%m-%dT%H:%M:%S}Z"
        stream = output.add_stream(_CODECS[container], rate=_FRAMES_PER_SECOND)
        assert isinstance(stream, av.VideoStream)
        stream.cctx.width, stream.cctx.height = size
        stream.cctx.gop_size = _FRAMES_PER_SECOND
        for number in range(frame_count):
            blue = 255 * number // frame_count
            picture = Image.new("RGB", size, (255 - blue, 60, blue))
            output.mux(stream.encode(av.VideoFrame.from_image(picture)))
        output.mux(stream.encode(None))
    return encoded.getvalue()
