"""The files that cameras, NAS boxes, desktops and sync tools keep for themselves, known by name."""

import os

from photoevents.media.extensions import AMBIGUOUS, KINDS, extension_of

_FOLDERS = frozenset(
    {
        *("@eadir", "@tmp", "@sharebin", "#recycle", "#snapshot"),  # Synology
        *("@recycle", "@recently-snapshot", "@transcode", "@__thumb"),  # QNAP
        *("$recycle.bin", "recycler", "system volume information"),  # Windows
        *("__macosx", "network trash folder", "temporary items"),  # macOS
        *("lost+found", "lost.dir"),
        *("canonmsc", "eosmisc", "avf_info", "thmbnl", "avchdtn", "clipinf"),  # cameras
    }
)
_FOLDER_ENDINGS = (".lrdata", ".lrcat-data", ".download")  # Lightroom's previews; Safari's partial files
_FILES = frozenset(
    {
        *("thumbs.db", "ehthumbs.db", "desktop.ini", "picasa.ini", "zbthumbnail.info", "icon\r"),
        *("mediapro.xml", "cueup.xml", "discmeta.xml", "status.bin", "autprint.mrk"),
    }
)
_FILE_ENDINGS = (
    *(".ctg", ".dsc", ".bdm", ".cpi", ".mpl", ".bnp", ".inp", ".ind", ".tdt", ".tid"),  # cameras' catalogs
    ".scr",  # DJI's screen-sized previews
    *(".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".opdownload"),
    *(".!sync", ".bts", ".rsls", ".!qb", ".!ut", ".aria2", "_exiftool_tmp"),
    *("@synoeastream", "@synoresource", ":zone.identifier"),
)
_FILE_BEGINNINGS = ("~syncthing~", "~$", "synophoto_", "synofile_thumb")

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


def is_housekeeping(name: str, *, is_folder: bool) -> bool:
    """Whether a directory entry is to be left alone: never read, entered, watched or removed."""
    if name.startswith("."):
        return True
    name = name.lower()
    if is_folder:
        return name in _FOLDERS or name.endswith(_FOLDER_ENDINGS)
    return name in _FILES or name.endswith(_FILE_ENDINGS) or name.startswith(_FILE_BEGINNINGS)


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
