"""The committed model is what its script fits."""

import runpy
from pathlib import Path

import pytest

from photoevents.detect.auto.model import FITTED
from tests.shared_data import shared


def test_the_script_refits_the_committed_weights():
    script = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "fit_model.py"))
    refitted = script["fit"](script["load_cases"](shared(), script["FITTING_SEEDS"]))
    for name in ("event", "night", "stop"):
        assert getattr(refitted, name) == pytest.approx(getattr(FITTED, name), abs=0.011)
