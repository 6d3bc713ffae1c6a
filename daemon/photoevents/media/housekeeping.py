"""The files that cameras, NAS boxes, desktops and sync tools keep for themselves, known by name.

A card counts as safe whatever its housekeeping holds. So a name belongs here only if it is a catalog, a cache, a trash
or a sync tool's copy, and never the place of an original. Panasonic's `PANA_GRP` and Sony's `SUB` hold recordings.
"""

import os
import re
from enum import Enum, auto

from photoevents.media.extensions import AMBIGUOUS, KINDS, extension_of


class Standing(Enum):
    """What a file's or folder's name says that we should do with it."""

    ORDINARY = auto()
    HOUSEKEEPING = auto()  # it holds nothing of anyone's
    HIDDEN = auto()  # hidden, temporary or recovered: we don't file it, but it may hold someone's pictures


_FOLDERS = frozenset(
    {
        *("@eadir", "@tmp", "@sharebin", "#recycle", "#snapshot"),  # Synology
        *("@recycle", "@recently-snapshot", "@transcode", "@__thumb", ".@__thumb", ".streams"),  # QNAP
        *(".snapshot", ".snapshots", ".zfs", ".recycle", ".wdmc"),  # other NAS boxes
        *("$recycle.bin", "recycler", "recycled", "system volume information"),  # Windows
        *("__macosx", "network trash folder", "temporary items", ".temporaryitems", ".spotlight-v100"),  # macOS
        *(".fseventsd", ".documentrevisions-v100", ".appledouble", ".appledb", ".appledesktop"),
        *(".trash", ".trashes", ".dtrash", ".globaltrash", ".thumbnails", ".thumbs", ".cache", ".git", ".comments"),
        *("canonmsc", "eosmisc", "canonthm", "avf_info", "thmbnl", "avchdtn", "clipinf"),  # cameras
        ".photoevents",  # the marker of a library, as in a backup that is imported
    }
)
_FOLDER_BEGINNINGS = (".trash-",)
_FOLDER_ENDINGS = (".lrdata", ".lrcat-data", ".download")  # Lightroom's previews; Safari's partial files
_FILES = frozenset(
    {
        *("thumbs.db", "ehthumbs.db", "desktop.ini", "picasa.ini", "zbthumbnail.info", "icon\r"),
        *(".ds_store", ".volumeicon.icns", ".nomedia", ".picasa.ini", ".bridgesort", ".dropbox", ".dropbox.device"),
        *("mediapro.xml", "cueup.xml", "discmeta.xml", "status.bin", "database.bin"),  # Sony
        *("autprint.mrk", "index.mif", "comstate.to3"),  # print orders, and Canon
        *("nc_fllst.dat", "leinfo.sav", "fileinfo_list.list", ".editinfo_list.list"),  # Nikon, GoPro and Insta360
        "mgr_data",  # SD-Video camcorders
    }
)
_FILE_ENDINGS = (
    *(".ctg", ".dsc", ".bdm", ".cpi", ".mpl", ".bnp", ".inp", ".ind", ".tdt", ".tid", ".pgi", ".moi", ".bim"),
    ".scr",  # DJI's screen-sized previews
    # A transfer that is under way, whose original is on the other side.
    *(".part", ".partial", ".filepart", ".crdownload", ".download", ".opdownload"),
    *(".!sync", ".bts", ".rsls", ".!qb", ".!ut", ".aria2", "_exiftool_tmp"),
    *("@synoeastream", "@synoresource", ":zone.identifier"),
)
_FILE_BEGINNINGS = ("~syncthing~", ".syncthing.", "~$", "synophoto_", "synofile_thumb", "._", ".trashed-")
# Names that a person might use too, and that are a camera's only in their place: "folder/name".
_IN_PLACE = re.compile(
    r"""
      misc/(thm|idx|gis|xcode)  # DJI
    | contents/icon             # Panasonic P2's thumbnails
    | pana_grp/backup\.(tmp|hst) | 00\dr?[a-z]{3,5}/(index\.dat|backup\.(tmp|hst))
    | camset/.*\.dat            # Panasonic's saved settings
    | ffdb/.*\.(dat|db)         # Fujifilm
    | [^/]*/mdb[0-9_a-z]*\.(db|bk)  # GoPro
    """,
    re.VERBOSE,
)
# As nearly all files are named, and as none above is.
_CAMERAS_FILE = re.compile(r"(?ai)(?!syno)\w+\.(?:jpg|heic|mov|mp4|nef|cr[23]|arw|raf|dng|orf|rw2)")
_RECOVERED = frozenset({"lost+found", "lost.dir"})
_TEMPORARY_ENDINGS = (".tmp", ".temp")

# What each tool leaves at the top of a folder that it keeps in step with other devices.
_SYNC_MARKERS = frozenset(
    {
        *(".stfolder", ".stignore", ".stversions"),  # Syncthing
        *(".dropbox.cache", ".sync", ".SyncID", ".SyncArchive"),  # Dropbox, Resilio
        *(".nextcloudsync.log", ".owncloudsync.log", ".csync_journal.db"),
        *(".SynologyWorkingDirectory", ".debris", ".tmp.drivedownload", ".tmp.driveupload"),
        ".849C9593-D756-4E56-8D6E-42412F2A707B",  # OneDrive
    }
)
_SYNC_JOURNALS = (".sync_", "._sync_")  # Nextcloud and ownCloud, followed by an id and ".db"
_SYNC_NAMES = frozenset(name.lower() for name in _SYNC_MARKERS)


def standing_of(folder: str, name: str, *, is_folder: bool) -> Standing:
    """The standing of the entry `name` in `folder`, which is a path or only its last part."""
    if not is_folder and _CAMERAS_FILE.fullmatch(name):
        return Standing.ORDINARY
    name = name.lower()
    if is_folder:
        is_known = name in _FOLDERS or name.endswith(_FOLDER_ENDINGS) or name.startswith(_FOLDER_BEGINNINGS)
        is_hidden = name in _RECOVERED
    else:
        is_known = name in _FILES or name.endswith(_FILE_ENDINGS) or name.startswith(_FILE_BEGINNINGS)
        is_hidden = name.endswith(_TEMPORARY_ENDINGS)
    place = folder.rpartition("/")[2].lower()
    if is_known or name in _SYNC_NAMES or name.startswith(_SYNC_JOURNALS) or _IN_PLACE.fullmatch(f"{place}/{name}"):
        return Standing.HOUSEKEEPING
    return Standing.HIDDEN if is_hidden or name.startswith(".") else Standing.ORDINARY


def is_passed_over(name: str, *, is_folder: bool) -> bool:
    """Whether an entry is housekeeping or hidden, and so is never filed, watched or removed."""
    return standing_of("", name, is_folder=is_folder) is not Standing.ORDINARY


def looks_like_media(name: str) -> bool:
    """Whether the extension is that of a photo, a video or a sidecar. Only a hint."""
    extension = extension_of(name)
    return extension in KINDS or extension in AMBIGUOUS


def in_sync_folder(path: str) -> bool:
    """Whether a deletion in this folder would reach other devices."""
    folder = os.path.realpath(path)
    while not _is_share(folder):
        folder, name = os.path.split(folder)
        if not name:
            return False
    return True


def _is_share(folder: str) -> bool:
    try:
        hidden = [name for name in os.listdir(folder) if name.startswith(".")]
    except OSError:
        hidden = [name for name in _SYNC_MARKERS if os.path.lexists(os.path.join(folder, name))]
    if any(name in _SYNC_MARKERS or (name.startswith(_SYNC_JOURNALS) and ".db" in name) for name in hidden):
        return True
    # As a folder, ".dropbox" is the program's settings in the home folder. As a file it marks the share.
    return os.path.isfile(os.path.join(folder, ".dropbox"))
