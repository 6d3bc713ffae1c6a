import subprocess
import sys

import pytest

from photoevents.media.housekeeping import in_sync_folder, is_housekeeping, looks_like_media


@pytest.mark.parametrize("name", ["@eaDir", "#recycle", ".stfolder", ".thumbnails", "$RECYCLE.BIN", "THMBNL"])
def test_housekeeping_folders(name):
    assert is_housekeeping(name, is_folder=True)


@pytest.mark.parametrize(
    "name",
    [
        *("._IMG_1.JPG", ".DS_Store", "Thumbs.db", "M0100.CTG", "INDEX.BDM", ".pending-1-IMG_1.jpg"),
        *("~syncthing~IMG_1.jpg.tmp", "IMG_1.jpg.part", "IMG_1.jpg.crdownload", "IMG_1.jpg.!sync"),
    ],
)
def test_housekeeping_files(name):
    assert is_housekeeping(name, is_folder=False)


@pytest.mark.parametrize("name", ["DCIM", "PRIVATE", "Misc", "@home", "#1 trip", "IMG_1.JPG", "party.partial.jpg"])
def test_peoples_own_names_are_not_housekeeping(name):
    assert not is_housekeeping(name, is_folder=True)
    assert not is_housekeeping(name, is_folder=False)


def test_the_extension_is_a_hint():
    names = ["a.JPG", "a.nef", "a.MTS", "a.jpg.xmp", "a.txt", "jpg", ".jpg"]
    assert list(map(looks_like_media, names)) == [True] * 4 + [False] * 3


@pytest.mark.parametrize("marker", [".stfolder/", ".dropbox", ".sync/", ".sync_0a1b2c3d4e5f.db"])
def test_a_share_is_known_from_anywhere_inside_it(tmp_path, marker):
    inside = tmp_path / "share" / "phone" / "Camera"
    inside.mkdir(parents=True)
    (tmp_path / "link").symlink_to(inside)
    assert not in_sync_folder(str(inside))
    path = tmp_path / "share" / marker
    path.mkdir() if marker.endswith("/") else path.touch()
    assert in_sync_folder(str(inside))
    assert in_sync_folder(str(tmp_path / "link"))
    assert not in_sync_folder(str(tmp_path))


def test_dropboxs_settings_do_not_make_the_home_folder_a_share(tmp_path):
    (tmp_path / ".dropbox").mkdir()
    assert not in_sync_folder(str(tmp_path / "Pictures"))


def test_the_light_modules_import_no_decoder():
    code = (
        "import sys, photoevents.media.companions, photoevents.media.housekeeping\n"
        "import photoevents.cli.inspect\n"
        "print(*{'exifread', 'numpy', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
