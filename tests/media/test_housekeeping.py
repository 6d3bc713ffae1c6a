import subprocess
import sys

import pytest

from photoevents.media.housekeeping import Standing, in_sync_folder, is_passed_over, looks_like_media, standing_of


def standing_on_card(path):
    """That of the first part of the path that isn't ordinary."""
    parts = path.split("/")
    standings = (standing_of("/".join(parts[:n]), part, is_folder=n + 1 < len(parts)) for n, part in enumerate(parts))
    return next((standing for standing in standings if standing is not Standing.ORDINARY), Standing.ORDINARY)


@pytest.mark.parametrize(
    "path",
    [
        *("PRIVATE/PANA_GRP/001RAQAM/A001C001.MOV", "PRIVATE/AVCHD/BDMV/STREAM/00000.MTS", "CONTENTS/VIDEO/0001AB.MXF"),
        *("PRIVATE/M4ROOT/CLIP/C0001.MP4", "PRIVATE/M4ROOT/SUB/C0001S03.MP4", "MP_ROOT/100ANV01/MAH00001.MP4"),
        *("SD_VIDEO/PRG001/MOV001.MOD", "EXTMOV/MOV_001.MOD", "CONTENTS/VOICE/0001AB00.WAV", "MISC/IMG_1.JPG"),
        *("DCIM/PANORAMA/100_0001/DJI_0001.JPG", "DCIM/Movie/RO/1.MP4", "Holidays/THM/1.jpg", "Art/Icon/1.jpg"),
    ],
)
def test_no_place_of_an_original_is_passed_over(path):
    assert standing_on_card(path) is Standing.ORDINARY


@pytest.mark.parametrize(
    "path",
    [
        *("MISC/THM/100/DJI_0001.THM", "MISC/GIS/dji.gis", "MISC/IDX/idx00", "DCIM/fileinfo_list.list"),
        *("PRIVATE/DATABASE/DATABASE.BIN", "PRIVATE/SONY/SONYCARD.IND", "AVF_INFO/AVIN0001.INT", "NIKON001.DSC"),
        *("PRIVATE/M4ROOT/THMBNL/C0001T01.JPG", "CONTENTS/ICON/0001AB.BMP", "PRIVATE/PANA_GRP/BACKUP.TMP"),
        *("DCIM/100NCZ_6/NC_FLLST.DAT", "DCIM/leinfo.sav", "mdb_h_12.bk", "DCIM/.thumbnails/1.jpg"),
        *(".Trash-1000/files/1.jpg", ".Trashes/501/1.jpg", ".stversions/1~2024.jpg", "DCIM/.trashed-17-IMG_1.jpg"),
    ],
)
def test_catalogs_caches_trash_and_sync_versions_are_housekeeping(path):
    assert standing_on_card(path) is Standing.HOUSEKEEPING


@pytest.mark.parametrize(
    "path",
    ["DCIM/.Private/1.jpg", "LOST.DIR/1234", "lost+found/#12", ".picasaoriginals/1.jpg", ".pending-1-1.mp4", "1.TMP"],
)
def test_what_is_hidden_recovered_or_temporary_may_be_someones(path):
    assert standing_on_card(path) is Standing.HIDDEN


@pytest.mark.parametrize("name", ["@eaDir", "#recycle", ".stfolder", ".thumbnails", "$RECYCLE.BIN", "THMBNL"])
def test_housekeeping_folders(name):
    assert is_passed_over(name, is_folder=True)


@pytest.mark.parametrize(
    "name",
    [
        *("._IMG_1.JPG", ".DS_Store", "Thumbs.db", "M0100.CTG", "INDEX.BDM", ".pending-1-IMG_1.jpg"),
        *("~syncthing~IMG_1.jpg.tmp", "IMG_1.jpg.part", "IMG_1.jpg.crdownload", "IMG_1.jpg.!sync"),
    ],
)
def test_housekeeping_files(name):
    assert is_passed_over(name, is_folder=False)


@pytest.mark.parametrize("name", ["DCIM", "PRIVATE", "Misc", "@home", "#1 trip", "IMG_1.JPG", "party.partial.jpg"])
def test_peoples_own_names_are_not_housekeeping(name):
    assert not is_passed_over(name, is_folder=True)
    assert not is_passed_over(name, is_folder=False)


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
