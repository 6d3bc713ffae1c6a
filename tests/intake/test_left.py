"""What stays on a card is named, and decides whether the card is safe. The advice works as it is printed."""

import json
import re
import shlex
import zipfile
from datetime import datetime

import pytest
from click.testing import CliRunner

from photoevents.cli.main import main
from photoevents.demo import samples
from photoevents.settings import Inbox
from tests.harness import contents, put, shoot
from tests.media.builders import mp4, noise, wav, xmp

MAY = "2024-05-03T10:00"
TAKEN = datetime(2024, 5, 3, 10, 15)


@pytest.fixture(autouse=True)
def card(home):
    home.card = home.root / "NIKON D750's card"
    shoot(home.card / "DCIM/100NIKON", MAY)


def left(home, reply):
    return sorted(each["path"].removeprefix(f"{home.card}/") for each in reply["left"])


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("one.jpg", samples.jpeg(TAKEN, salt="zipped"))


@pytest.mark.parametrize(
    "files",
    [
        {"DCIM/100NIKON/DSC_0001.WAV": wav()},
        {
            "DCIM/Camera01/VID_20240503_101500_00_001.insv": mp4(TAKEN),
            "DCIM/Camera01/LRV_20240503_101500_01_001.lrv": mp4(TAKEN, salt="small"),
        },
    ],
    ids=["voice memo", "Insta360"],
)
def test_recordings_are_filed(home, files):
    for path, content in files.items():
        put(home.card / path, content)
    (reply,) = home.cli_json("import", home.card)
    assert (reply["filed"], reply["safe"], reply["left"]) == (6 + len(files), True, [])


def test_housekeeping_is_neither_named_nor_filed(home):
    for path in ("MISC/THM/100/DJI_0001.THM", ".Trashes/501/a.jpg", ".stversions/a.jpg", "DCIM/.thumbnails/a.jpg"):
        put(home.card / path, samples.jpeg(TAKEN, salt=path))
    (home.card / "LOST.DIR").mkdir()
    (reply,) = home.cli_json("import", home.card)
    assert (reply["filed"], reply["safe"], reply["left"]) == (6, True, [])


@pytest.mark.parametrize(
    ("path", "content"), [("notes.txt", b"buy milk"), (".profile", b"x=1"), ("DCIM/100NIKON/DSC_9.xmp", xmp())]
)
def test_a_file_without_pictures_is_named_and_no_failure(home, path, content):
    put(home.card / path, content)
    for _ in range(2):
        result = home.cli("import", home.card, "--mode", "move")
        assert f"Left behind: {home.card / path}: " in result.stderr and "not safe" not in result.stdout
    reply = home.take()
    assert (left(home, reply), reply["safe"], reply["problems"]) == ([path], True, [])


@pytest.mark.parametrize("path", ["scan.pdf", "clip.xyz", "photos.rar"])
def test_an_unknown_file_that_may_hold_pictures_is_not_safe_and_stays(home, path):
    put(home.card / path, noise(5000))
    for _ in range(2):
        (reply,) = home.cli_json("import", home.card, "--mode", "move", expect=1)
        assert (left(home, reply), reply["safe"]) == ([path], False)
    assert list(contents(home.card)) == [path]


@pytest.mark.parametrize("options", ["--library", "--config", "--config first"])
@pytest.mark.parametrize("path", ["DCIM/.Private/a.jpg", "LOST.DIR/1234", "DCIM/.a.jpg", "b.jpg.tmp", "old one.zip"])
def test_the_printed_command_makes_the_card_safe(home, path, options):
    hidden = put(home.card / path, samples.jpeg(TAKEN, salt="hidden"))
    if path.endswith(".zip"):
        write_zip(hidden)
    config = put(home.root / "my settings.toml", f"library = {json.dumps(str(home.library))}".encode())
    words = {
        "--library": ["import", home.card, "--library", home.library],
        "--config": ["import", home.card, "--config", config],
        "--config first": ["--config", config, "import", home.card],
    }[options]
    first = run(*words)
    assert first.exit_code == 1 and f"Left behind: {hidden}: " in first.stderr
    assert "not safe to format" in first.stdout and "--incomplete" not in first.stdout

    (advice,) = re.findall("`photoevents (.*)`", first.stderr)
    assert run(*shlex.split(advice)).exit_code == 0

    assert run(*words).stdout.endswith("Every photo is safe in the library.\n") and len(home.files()) == 7


def test_many_hidden_photos_are_all_in_the_reply_and_a_few_on_the_screen(home):
    hidden = shoot(home.card / "DCIM/.Private", "2024-06-01T10:00", 25)
    assert [each["path"] for each in home.take()["left"]] == list(map(str, hidden))
    lines = home.cli("import", home.card, expect=1).stderr.splitlines()
    assert len(lines) == 11 and "15 more" in lines[-1]
    assert home.take(home.card, hidden[0].parent)["safe"]


@pytest.mark.parametrize(
    ("name", "content", "filed"),
    [("cut.jpg", samples.jpeg(TAKEN, size=9000)[:4000], 1), ("empty.jpg", b"", 0), ("GL010001.LRV", mp4(TAKEN), 1)],
    ids=["cut off", "empty", "small copy of a video"],
)
def test_incomplete_does_what_it_is_advised_for(home, name, content, filed):
    put(home.card / name, content)
    assert "`--incomplete`" in home.cli("import", home.card, expect=1).stdout
    (reply,) = home.cli_json("import", home.card, "--incomplete")
    assert (reply["filed"], reply["safe"]) == (filed, True)
    assert home.take()["safe"] and home.call("status")["held"] == 0


def test_a_deleted_photo_withholds_safe_and_a_deleted_sidecar_does_not(home):
    put(home.card / "DCIM/100NIKON/P05031000_0001.xmp", xmp())
    home.take()
    next(home.library.glob("2024/*/*.xmp")).unlink()
    (reply,) = home.cli_json("import", home.card)
    assert (reply["deleted"], reply["safe"], len(reply["left"])) == (1, True, 1)
    next(home.library.glob("2024/*/*_0002.JPG")).unlink()
    (reply,) = home.cli_json("import", home.card)
    assert (reply["safe"], len(reply["left"])) == (False, 2) and "1 file that you deleted" in reply["verdict"]
    assert home.cli_json("import", home.card, "--again")[0]["left"] == []


@pytest.mark.parametrize(
    ("patterns", "stays", "safe"),
    [
        (["*.txt"], ["notes.txt"], True),
        (["*.txt", "Memes/"], ["Memes", "notes.txt"], False),
        (["*.txt", "/Memes/*", "!*_0000.JPG"], ["Memes/M_0001.JPG", "notes.txt"], False),
        (["*.txt", "Memes", "!*_0000.JPG"], ["Memes", "notes.txt"], False),
        (["*.txt", "/100NIKON"], ["notes.txt"], True),
    ],
)
def test_what_is_ignored_exits_0_and_its_pictures_withhold_safe(home, patterns, stays, safe):
    put(home.card / "notes.txt", b"buy milk")
    shoot(home.card / "Memes", "2024-07-01T10:00", 2, prefix="M")
    config = put(home.root / "config.toml", f"ignore = {json.dumps(patterns)}".encode())
    (reply,) = home.cli_json("import", home.card, "--config", config, "--mode", "move")
    assert (left(home, reply), reply["safe"]) == (stays, safe)
    assert ("`ignore`" in reply["verdict"]) != safe
    assert all(path.startswith(tuple(stays)) for path in contents(home.card))


def test_patterns_start_at_the_inbox_whichever_of_its_folders_is_imported(home):
    home.changed_settings = {"inbox": (Inbox(str(home.card)),), "ignore": ("/DCIM/100NIKON/*_0001.JPG",)}
    assert home.take(home.card / "DCIM")["filed"] == 5


def test_a_wrong_pattern_or_name_is_refused_before_a_library_is_made(home):
    config = put(home.root / "config.toml", b'ignore = ["!"]')
    assert "`ignore`" in home.cli("import", home.card, "--config", config, expect=2).stderr
    assert "name" in home.cli("import", home.card, "--name", " . ", expect=2).stderr
    assert not home.library.exists()
