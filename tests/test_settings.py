from pathlib import Path

import pytest

from photoevents.errors import BadInput
from photoevents.settings import Inbox, default_path, load
from tests.harness import put

EXAMPLE = Path(__file__).parents[1] / "config.example.toml"


@pytest.fixture
def read(tmp_path):
    return lambda text: load(str(put(tmp_path / "config.toml", text if isinstance(text, bytes) else text.encode())))


def test_without_a_file_the_folders_are_under_pictures():
    settings = load()
    assert settings.library == str(Path.home() / "Pictures/Events")
    assert settings.inbox == (Inbox(str(Path.home() / "Pictures/Import")),)
    assert settings.mode == "copy"


def test_the_example_holds_the_defaults():
    assert load(str(EXAMPLE)) == load()


def test_the_default_file_is_read():
    put(Path(default_path()), b"min_photos = 3")
    assert load().min_photos == 3


@pytest.mark.parametrize(
    "text",
    [
        'mode = "move"\nmin_photos = 3\n',
        '\ufeffmode = "move"\r\nmin_photos = 3\r\n',
        'Mode = " MOVE "\nMin-Photos = "3"',
        "mode = 'move'\rmin_photos = 3.0\r",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_settings(read, text):
    assert (read(text).mode, read(text).min_photos) == ("move", 3)


@pytest.mark.parametrize("text", ['inbox = "in"', 'inbox = ["in"]', '[inbox]\npath = "in"', '[[Inbox]]\nPath = "in"'])
def test_an_inbox_is_relative_to_the_file_however_it_is_written(read, tmp_path, text):
    assert read(text).inbox == (Inbox(str(tmp_path / "in")),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('libary = "x"', "no setting `libary`. Did you mean `library`?"),
        ('mode = "mv"', "`mode` must be copy, move or link"),
        ('[[inbox]]\npath = "a"\nmode = "cut"', r"`inbox[0].mode` must be copy, move or link"),
        ('[[inbox]]\npath = "a"\nmin_photos = 3', "`min_photos` belongs above the first [[inbox]]"),
        ('[[inbox]]\nowner = "a"', "`path`"),
        ("min_photos = 0", "`min_photos` is wrong"),
        ("granularity = nan", "`granularity` is wrong"),
        ('granularity = "1,5"', "`granularity` is wrong"),
        ("library = 7", "`library` must be a path"),
        ('library = ""', "`library` must be a path"),
        ('library = "$NO_SUCH_VARIABLE/Events"', "NO_SUCH_VARIABLE"),
        ('owner = "a\\u001b[0m"', "`owner` must be a name"),
        ('mode = "copy"\nMODE = "move"', "`mode` is set twice"),
        ("mode = move", "line 1"),
        ('mode = "copy"'.encode("utf-16"), "Save it as UTF-8"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 2_000_000, "too large", id="large"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(BadInput, match=r"config\.toml") as error:
        read(text)
    assert message in str(error.value)


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(BadInput, match="No such file"):
        load(str(tmp_path / "absent.toml"))
