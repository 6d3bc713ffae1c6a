import pytest

from photoevents.filing.disk import Disk
from photoevents.service.location import locate


@pytest.fixture
def disk(home):
    return Disk(*locate(str(home.library), create=True)[:2])
