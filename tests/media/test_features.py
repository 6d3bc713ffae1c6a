import numpy as np
import pytest
from PIL import Image

from photoevents.media.features import FEATURE_COUNT, file_features, picture_features


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_a_flat_grey_has_only_its_mean_brightness():
    features = picture_features(Image.new("L", (50, 20), 138))
    assert features == pytest.approx([32 * 10] + [0] * (FEATURE_COUNT - 1), abs=1e-3)


def test_a_smaller_copy_is_alike_and_a_turned_one_is_not(tmp_path):
    picture = Image.linear_gradient("L").convert("RGB")
    picture.resize((100, 100)).save(tmp_path / "small.jpg")
    features = picture_features(picture)
    assert cosine(features, file_features(str(tmp_path / "small.jpg"))) > 0.99
    assert abs(cosine(features, picture_features(picture.rotate(90)))) < 0.05


def test_a_file_without_a_picture_has_no_features(tmp_path):
    (tmp_path / "clip.mp4").write_bytes(b"\0" * 100)
    assert file_features(str(tmp_path / "clip.mp4")).tolist() == [0] * FEATURE_COUNT
