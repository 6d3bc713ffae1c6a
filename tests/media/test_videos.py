import io
import subprocess
import sys
from datetime import datetime

import av
import pytest
from PIL import Image

from photoevents.demo.clips import clip
from photoevents.demo.samples import jpeg
from photoevents.media.thumbnails import open_picture
from photoevents.media.videos import length_seconds
from tests.harness import put
from tests.shared_data import shared


@pytest.mark.parametrize("container", ["mp4", "webm"])
def test_a_video_has_a_poster_and_a_length(tmp_path, container):
    path = tmp_path / f"a.{container}"
    put(path, clip(datetime(2024, 5, 3), seconds=3, container=container))
    picture = open_picture(str(path), edge=48)
    assert picture.size == (48, 32)
    assert picture.getpixel((9, 9)) == pytest.approx((255, 60, 0), abs=12)
    assert length_seconds(str(path)) == pytest.approx(3, abs=0.01)


def test_the_poster_is_past_a_fade_from_black_and_has_the_shape_that_a_player_shows(tmp_path):
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mpegts") as output:
        stream = output.add_stream("libx264", rate=10, options={"x264-params": "sar=2/1"})
        stream.cctx.width = stream.cctx.height = 64
        for colour in ["black"] * 3 + ["white"] * 9:
            output.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 64), colour))))
        output.mux(stream.encode(None))
    put(tmp_path / "00000.MTS", encoded.getvalue())
    picture = open_picture(str(tmp_path / "00000.MTS"), edge=320)
    assert picture.size == (128, 64)
    assert min(picture.getpixel((9, 9))) > 240


def test_a_phones_upright_video_is_upright():
    picture = open_picture(str(shared("media", "video", "nomexif_meta.mp4")), edge=320)
    assert picture.size == (180, 320)


def test_what_is_no_whole_video_has_no_length(tmp_path):
    put(tmp_path / "real.mp4", clip(None))
    playlist = b"ffconcat version 1.0\nfile real.mp4\nduration 2\n"
    for content in (b"", jpeg(None), clip(None)[:900], playlist):
        put(tmp_path / "a.mp4", content)
        assert length_seconds(str(tmp_path / "a.mp4")) is None
    assert length_seconds(str(tmp_path / "missing.mp4")) is None


def test_asking_the_workers_loads_no_decoder_in_the_asking_process(tmp_path):
    put(tmp_path / "a.mp4", clip(None))
    code = (
        "import sys; from photoevents.thumbnails.pool import ask_about_each\n"
        "print(ask_about_each('length', sys.argv[1:]), {'av', 'pillow_heif'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.mp4", tmp_path], text=True)
    assert output == "[b'2.000', None] set()\n"
