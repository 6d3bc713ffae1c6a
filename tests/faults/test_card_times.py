"""A card holds its camera's wall clock, whatever zone the program runs in."""

import os
import subprocess
from datetime import UTC, datetime, timedelta

from tests.harness import put
from tests.library.support import all_photos
from tests.media import builders
from tests.media.support import machine_zone


def test_a_modification_time_on_an_exfat_card_is_a_wall_clock(home, mounts, monkeypatch):
    monkeypatch.delenv("TZ", raising=False)
    offset = datetime.strptime(subprocess.check_output(["date", "+%z"], text=True).strip(), "%z").utcoffset()
    mounts.exfat(home.root / "card.img", home.card)
    clip = put(home.card / "DCIM/100MSDCF/MOV00001.MPG", b"\0\0\1\xba" + builders.noise(999))
    on_the_card = datetime(2008, 7, 31, 23, 30, tzinfo=UTC)
    os.utime(clip, ((on_the_card - (offset or timedelta())).timestamp(),) * 2)
    with machine_zone("XYZ-9"):
        home.take()
        assert all_photos(home)["MOV00001.MPG"]["taken"] == "2008-07-31T23:30:00"
