"""One computer crashes in the middle of an import, and the library's disk goes to another before it comes back."""

import shutil
from contextlib import suppress
from itertools import count

from tests.faults.injecting import Crash, Fault, intercepting
from tests.faults.test_sweep import files_in, moving_import


def test_whenever_the_first_computer_crashed_both_end_with_every_photo_once(quick_home, monkeypatch):
    home, saved = quick_home, quick_home.root.with_name("saved")
    home.changed_settings |= {"min_photos": 2, "granularity": 1.5}
    route, fields = moving_import(home)
    everything = {*files_in(home.library).values(), *files_in(home.card).values()}
    shutil.copytree(home.root, saved, symlinks=True)
    for number in count(1, 2):
        shutil.rmtree(home.root)
        shutil.copytree(saved, home.root, symlinks=True)
        fault = Fault(number, "crash", after=True, counts=lambda call: call.changes)
        with suppress(Crash), intercepting(home.root, fault):
            home.call(route, **fields)
        with monkeypatch.context() as patch:
            patch.setenv("XDG_DATA_HOME", str(home.root / "other computer"))
            home.call("rename", id=home.cli_json("events")[0]["id"], name="Lake")
        assert home.call(route, **fields)["safe"], fault.struck
        assert sorted(files_in(home.library).values()) == sorted(everything), fault.struck
        assert (home.events()[0]["name"], home.problems()) == ("Lake", []), fault.struck
        if fault.struck is None:
            break
    assert number > 20
