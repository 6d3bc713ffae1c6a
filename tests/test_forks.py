"""Workers are forked only where no other thread can be holding a lock."""

import subprocess
import sys

import pytest

ASK = """
import threading
from photoevents.forks import Bystander, can_fork
for kind in [{}]:
    kind(target=threading.Event().wait, daemon=True).start()
print(can_fork())
"""


@pytest.mark.parametrize(("threads", "can"), [("", True), ("Bystander", True), ("Bystander, threading.Thread", False)])
def test_only_bystanders_allow_a_fork(threads, can):
    said = subprocess.check_output([sys.executable, "-c", ASK.format(threads)], text=True)
    assert said.strip() == str(can and sys.platform == "linux")
