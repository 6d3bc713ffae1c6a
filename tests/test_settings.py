from pathlib import Path

import pytest

from photoevents.errors import BadInput
from photoevents.settings import Hook, Inbox, default_path, load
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
        ('[[hook]]\non = "changed"\nrun = "restic backup ."', "`hook[0].run` must be a list of words"),
        ('[[hook]]\non = "changed"\nrun = ["sleep", 5]', "`hook[0].run[1]` must be a list of words in quotes"),
        ('[[hook]]\non = "changed"\nrun = []', "`hook[0].run` must be a list of words"),
        ('[[hook]]\non = "change"\nrun = ["a"]', "`hook[0].on` must be changed or imported"),
        ('[[hook]]\nrun = ["a"]', "`hook[0]` needs `on`"),
        ('[[hook]]\non = "changed"\nrun = ["a"]\ntimeout = 3', "Did you mean `timeout_seconds`?"),
        ('[[hook]]\non = "changed"\nrun = ["a"]\ncards = true', "`cards` belongs above the first [[hook]]"),
        ('[[hooks]]\non = "changed"', "Did you mean `hook`?"),
        ('hook = ["notify-send"]', "`hook` must be a [[hook]] block"),
        ('cards = "yes"', "`cards` must be true, false"),
        ("listen = 8765", "`listen` must be an address"),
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


def test_a_hooks_program_is_found_like_any_path_and_its_other_words_stay(read, tmp_path):
    hooks = read('[Hook]\nOn = " Changed"\nRun = ["bin/note", " ~/$HOME "]').hook
    assert hooks == (Hook("changed", (str(tmp_path / "bin/note"), " ~/$HOME ")),)


@pytest.mark.parametrize(
    ("value", "cards"), [("true", True), ('"False"', False), ('"/media"', ("/media",)), ('["/media"]', ("/media",))]
)
def test_cards_is_a_switch_or_some_folders(read, value, cards):
    assert read(f"cards = {value}").cards == cards


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(BadInput, match="No such file"):
        load(str(tmp_path / "absent.toml"))
