"""What a picture looks like, as the low frequencies of its discrete cosine transform (Cooper et al. 2003).

The paper doesn't say how many it keeps. Here they are the lowest 8 x 8 of each of brightness and the two
colour differences, from the picture squeezed to 32 x 32.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.fft import dctn

from photoevents.media.thumbnails import open_picture

_EDGE, _KEPT = 32, 8
FEATURE_COUNT = 3 * _KEPT**2


def picture_features(picture: Image.Image) -> NDArray[np.float32]:
    small = picture.convert("RGB").resize((_EDGE, _EDGE), Image.Resampling.BOX).convert("YCbCr")
    # Centred on grey. Otherwise the mean brightness would make every two pictures' cosine nearly 1.
    spectrum = dctn(np.asarray(small, dtype=np.float32) - 128, axes=(0, 1), norm="ortho")
    return np.asarray(spectrum[:_KEPT, :_KEPT], dtype=np.float32).ravel()


def file_features(path: str) -> NDArray[np.float32]:
    """All 0 for a file that shows no picture."""
    picture = open_picture(path, edge=4 * _EDGE)
    return np.zeros(FEATURE_COUNT, dtype=np.float32) if picture is None else picture_features(picture)
