"""The sample photos and labelled timelines that lie beside the checkout."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def unavailable(reason):
    """Skip the test, except in CI, where nothing may be missing."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared(*parts):
    path = SHARED.joinpath(*parts)
    if not path.exists():
        unavailable(f"needs ../shared/{'/'.join(parts)}")
    return path
