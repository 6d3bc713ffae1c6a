"""What a file's extension suggests. Content decides; these serve where there is no content to go by."""

from photoevents.media.facts import Kind

_EXTENSIONS = {
    Kind.IMAGE: "jpg jpeg jpe jfif mpo insp heic heif hif avif png webp tif tiff jxl gif bmp psd psb jp2",
    Kind.RAW: (
        "dng cr2 cr3 crw nef nrw arw sr2 srf raf rw2 rwl orf ori pef srw x3f mrw 3fr fff iiq erf mef mos kdc dcr gpr"
    ),
    Kind.VIDEO: (
        "mp4 m4v mov qt 3gp 3g2 avi mts m2ts m2t mkv webm wmv asf mpg mpeg vob flv mxf insv 360 "
        "r3d braw crm nev ari arx cine mlv osv mcraw"
    ),
    Kind.SOUND: "wav amr 3ga m4a",
    Kind.SIDECAR: "xmp aae json thm lrv lrf srt pp3 dop on1 acr arp rmd",
}
KINDS = {extension: kind for kind, listed in _EXTENSIONS.items() for extension in listed.split()}

# Other programs use these too, so they say nothing about a file whose content isn't recognised.
AMBIGUOUS = frozenset({"raw", "ts", "mod", "tod", "dv", "mp", "mv"})

# Sound shares its containers with video.
SOUND = frozenset({"m4a", "m4b", "m4p", "m4r", "3ga", "aac", "mka", "weba", "wma"})


def extension_of(name: str) -> str:
    """In lower case and without its dot; empty if there is none."""
    stem, _, extension = name.rpartition(".")
    return extension.lower() if stem else ""


def holds_footage(name: str) -> bool:
    """Whether a sidecar is a small copy of a video. Without that video, it is all there is of the recording."""
    return extension_of(name) in ("lrv", "lrf")
