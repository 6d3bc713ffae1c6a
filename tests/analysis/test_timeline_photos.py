import os
from datetime import datetime

import numpy as np
import pytest

from photoevents.analysis import feature_cache
from photoevents.analysis.feature_cache import cached_features
from photoevents.analysis.timeline_photos import read_photos
from photoevents.demo.samples import jpeg
from photoevents.errors import BadInput


def photo(path, day=1, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jpeg(datetime(2026, 5, day, 12), salt=path.name, **options))
    return str(path)


def test_folders_are_events_but_snapshots_and_loose_photos_are_not(tmp_path):
    names = ["2025/Party/a", "2025/Party/b", "2026/Party/c", "2026/2026-05 Snapshots/d", "e"]
    for day, name in enumerate(names, 1):
        photo(tmp_path / f"{name}.jpg", day)
    (tmp_path / "2025/Party/notes.txt").write_text("cake")
    assert read_photos(tmp_path).labels.tolist() == [0, 0, 1, -1, -1]


def test_names_and_metadata_stay_text_in_a_spreadsheet(tmp_path, monkeypatch):
    photo(tmp_path / "=card" / "a\x1b[2J.jpg", camera="@SUM(A1)", position=(-33.5, -70.25))
    monkeypatch.chdir(tmp_path)
    (row,) = read_photos((tmp_path / "=card").relative_to(tmp_path)).rows()
    assert row == ["'=card/a\\x1b[2J.jpg", "2026-05-01T12:00:00", "-33.500000", "-70.250000", "'@SUM(A1)", ""]


def test_a_folder_without_photos_is_refused(tmp_path):
    with pytest.raises(BadInput, match="Found no photos in"):
        read_photos(tmp_path)


@pytest.fixture
def decoded(monkeypatch):
    """The files whose pictures were decoded."""
    paths, real = [], feature_cache.ask_about_each
    monkeypatch.setattr(feature_cache, "ask_about_each", lambda job, asked: paths.extend(asked) or real(job, asked))
    return paths


def test_features_are_computed_once_until_the_file_changes(tmp_path, decoded):
    paths, cache = [photo(tmp_path / f"{n}.jpg") for n in range(3)], tmp_path / "cache" / "features"
    first = cached_features(paths, cache)
    assert first.any(axis=1).all()
    assert np.array_equal(cached_features(paths[::-1], cache), first[::-1])
    assert len(decoded) == 3
    photo(tmp_path / "1.jpg", size=9000)
    cached_features(paths, cache)
    assert decoded[3:] == [paths[1]]


def test_the_cache_is_private_and_forgets_the_oldest(tmp_path, decoded):
    paths, cache = [photo(tmp_path / f"{n}.jpg") for n in range(3)], tmp_path / "cache" / "features"
    for path in [*paths, paths[2], paths[0]]:
        cached_features([path], cache, most=2)
    assert decoded == [*paths, paths[0]]
    assert (cache.stat().st_mode | cache.parent.stat().st_mode) & 0o077 == 0
    assert os.listdir(cache.parent) == ["features"]


def test_a_damaged_or_unwritable_cache_changes_nothing(tmp_path):
    paths, cache = [photo(tmp_path / "a.jpg")], tmp_path / "features"
    expected = cached_features(paths, cache)
    cache.write_bytes(cache.read_bytes()[:100])
    assert np.array_equal(cached_features(paths, cache), expected)
    assert np.array_equal(cached_features(paths, cache / "under a file"), expected)
