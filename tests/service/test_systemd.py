"""The unit under a running systemd: a user's manager, in namespaces and a control group of this test's own."""

import os
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from photoevents.service.location import locate
from photoevents.service.lock import Lock
from tests.harness import COMMAND, put, shoot, wait_for
from tests.service.test_hooks import block, configure
from tests.shared_data import unavailable

MANAGER = "/lib/systemd/systemd"
START_LIMIT_SECONDS = 2  # in place of systemd's 90

# It sees only its own processes and its own control group. It lets go of its copies of other tests' mounts.
INSIDE = f"""
findmnt --noheadings --list --output TARGET | grep "^$1/" | sort -r | xargs -r -d '\\n' -n 1 umount --lazy || true
mount -t tmpfs tmpfs /run && mkdir -p /run/systemd/system
mount -t tmpfs tmpfs /sys/fs/cgroup
if [ "$2" = unified ]; then mount -t cgroup2 cgroup2 /sys/fs/cgroup
else mkdir /sys/fs/cgroup/systemd && mount -t cgroup -o none,name=systemd cgroup /sys/fs/cgroup/systemd; fi
{MANAGER} --user &
wait
"""


def own_control_group():
    """The kind of hierarchy that systemd uses here, and this process's folder in it."""
    groups = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    if "name=systemd" in groups:
        return "legacy", f"/sys/fs/cgroup/systemd{groups['name=systemd']}"
    return "unified", f"/sys/fs/cgroup{groups['']}"


@pytest.fixture
def inside(tmp_path_factory, private_folders):
    """The words that run a command where the manager runs."""
    if not os.path.exists(MANAGER):
        unavailable("needs systemd")
    unshare = ["unshare", "--cgroup", "--mount", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
    hierarchy, above = own_control_group()
    if not os.access(above, os.W_OK) or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this user may not make namespaces and control groups")
    limit = f"[Manager]\nDefaultTimeoutStartSec={START_LIMIT_SECONDS}\n"
    put(Path(os.environ["XDG_CONFIG_HOME"], "systemd/user.conf"), limit.encode())
    group = tempfile.mkdtemp(prefix="photoevents-test-", dir=above)
    all_tests = str(tmp_path_factory.getbasetemp().parent)
    in_group = ["sh", "-ec", 'echo $$ > "$0/cgroup.procs"; exec "$@"', group]
    outer = subprocess.Popen([*in_group, *unshare, "sh", "-ec", INSIDE, "sh", all_tests, hierarchy])
    try:
        wait_for((private_folders / "systemd/private").exists)
        (first,) = Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text().split()
        yield ["nsenter", "--target", first, "--mount", "--net", "--pid"]
    finally:
        outer.kill()
        outer.wait()
        wait_for(lambda: is_removed(group))


def is_removed(group):
    """A control group can go once its processes have."""
    for folder, _, _ in os.walk(group, topdown=False):
        with suppress(OSError):
            os.rmdir(folder)
    return not os.path.exists(group)


def test_the_service_waits_for_the_lock_files_runs_hooks_and_is_restarted(home, inside):
    def systemctl(*words):
        command = [*inside, "systemctl", "--user", *words, "photoevents"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    def shown(name):
        return systemctl("show", "--value", "--property", name)

    heard = home.root / "heard"
    program = put(home.root / "bin/note-changes", f"#!/bin/sh\ncat >> {heard}\n".encode())
    program.chmod(0o755)
    configure(f'library = "{home.library}"', f'inbox = "{home.inbox}"', block("changed", program.name))
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}", "LOGNAME": "tester"}

    with closing(Lock(locate(str(home.library), create=True))) as lock:
        assert lock.take()
        install = subprocess.Popen([*inside, *COMMAND, "service", "install"], env=environment, stdout=subprocess.PIPE)
        wait_for(lambda: shown("ActiveState") == "activating")
        time.sleep(START_LIMIT_SECONDS + 1)
        assert (shown("SubState"), shown("NRestarts")) == ("start", "0")
    said = install.communicate()[0].decode()
    assert install.returncode == 0 and "sudo loginctl enable-linger tester" in said  # no logind runs here
    assert (shown("ActiveState"), shown("UnitFileState")) == ("active", "enabled")

    shoot(home.inbox, "2024-05-03T10:00")
    wait_for(lambda: heard.exists() and '"count": 6' in heard.read_text())
    assert home.sizes() == {"2024/2024-05-03": 6}

    systemctl("kill", "--signal", "KILL")
    shoot(home.inbox, "2024-06-08T10:00")
    wait_for(lambda: "2024-06-08" in heard.read_text())
    assert shown("NRestarts") == "1"
    systemctl("stop")
    assert (shown("Result"), shown("ExecMainStatus")) == ("success", "0")
