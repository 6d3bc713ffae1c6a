"""Telling screenshots, chat downloads and editors' exports from what a camera took."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from photoevents.media.facts import Genre
from photoevents.media.findings import Findings
from photoevents.text import without_invisibles

# The patterns are compiled on first use, which keeps this module quick to import.
_SCREEN = (
    r"screen[-_ ]?(?:shot|capture|cast|recording|recorder|record)|rpreplay_final|scr(?=[-_]\d{8})|"
    r"bildschirm(?:foto|aufnahme|video)|capture d.écran|enregistrement de l.écran|"
    r"captura de (?:pantalla|tela|ecrã)|grabación de pantalla|gravação de (?:tela|ecrã)|"
    r"schermata|istantanea schermo|registrazione schermo|scherm(?:afbeelding|afdruk|opname)|"
    r"skärm(?:avbild|bild|klipp)|skærmbillede|skjermbilde|näyttökuva|kuvakaappaus|zrzut ekranu|"
    r"snímek obrazovky|snímka obrazovky|képernyő(?:fotó|kép)|captură de ecran|ekran (?:resmi|görüntüsü|kayd.)|"
    r"снимок экрана|запись экрана|скриншот|знімок екрана|στιγμιότυπο(?: οθόνης)?|צילום מסך|لقطة (?:ال)?شاشة|"
    r"スクリーンショット|画面収録|스크린샷|화면 캡처|截屏|截图|截圖|屏幕(?:快照|截图)|螢幕(?:快照|擷取畫面)|"
    r"ảnh (?:chụp )?màn hình|ภาพหน้าจอ|ภาพถ่ายหน้าจอ|tangkapan layar|cuplikan layar"
)
# The word stands alone, or a number or a date follows it. "Screenshot party.jpg" is somebody's own name.
_SCREEN_NAME = rf"(?i)(?:{_SCREEN})(?:\.\w+\Z|[-_ (]*(?:\w{{1,4}} )?\d)"
_SCREEN_FOLDER = rf"(?i)(?:{_SCREEN})s?|captures d.écran|capturas de (?:pantalla|tela)|снимки экрана"
_IPHONE_PNG = r"(?i)IMG_\d{4}\.PNG"  # its camera never writes a PNG
_SMALLEST_SCREEN = 640  # pixels across

_CHAT_NAME = (
    r"(?i)(?:IMG|VID|STK|AUD|PTT)-\d{8}-WA\d|.{0,16}WhatsApp (?:\w+ )?\d{4}-|"
    r"(?:\d+-)?(?-i:PHOTO|VIDEO)-\d{4}(?:-\d\d){5}|"
    r"(?:photo|video)_(?:\d{4}-\d\d-\d\d_\d\d-|\d+@\d\d-)|"  # Telegram
    r"signal-\d{4}-|threema-\d{8}|received_\d{9}|FB_IMG_\d|Messenger_creation_|mmexport\d|(?:WeChat|Weixin) ?Image_|"
    r"微信图片_|viber_(?:image|video)_|(?:IMG|video)-[0-9a-f]{32}-V|KakaoTalk_|LINE_(?:ALBUM|MOVIE|P\d)"
)
_CHAT_FOLDER = r"(?i)(?:WhatsApp|Telegram)(?: (?:Images|Video|Animated Gifs|Desktop))?|Messenger|Viber|WeiXin|KakaoTalk"

# Programs that make a new picture. Those that only tag the camera's file, as digiKam does, aren't listed.
_EDITORS = (
    r"(?i)darktable|ansel|rawtherapee|lightroom|photoshop|camera raw|capture one|gimp|affinity|dxo|luminar|"
    r"snapseed|pixelmator|on1 |topaz|silkypix"
)
_EXPORT_FOLDER = "darktable_exported"


def genre_of(name: str, folders: Sequence[str], found: Findings) -> Genre:
    """A file that names its camera is a photo wherever it lies: chat apps strip that, and screens have none."""
    if found.is_screenshot:
        return Genre.SCREENSHOT
    camera = found.camera()
    if camera and name.startswith(("IMG_", "DSC", "PXL_")):  # as most files are, which spares the search
        return Genre.PHOTO
    name = _visible(name)
    if re.match(_SCREEN_NAME, name):  # some phones sign their screenshots with their model
        return Genre.SCREENSHOT
    if camera:
        return Genre.PHOTO
    if re.match(_CHAT_NAME, name):
        return Genre.CHAT
    if re.fullmatch(_IPHONE_PNG, name) and min(found.dimensions or (0, 0)) >= _SMALLEST_SCREEN:
        return Genre.SCREENSHOT
    return _genre_of_folders(tuple(folders[-2:]))


def is_edited(folders: Sequence[str], found: Findings) -> bool:
    """Whether an editor made the file from another."""
    return (bool(folders) and is_export_folder(folders[-1])) or _is_editor(found.software)


def is_export_folder(name: str) -> bool:
    """Whether an editor puts its versions in a folder of this name, beside their originals."""
    return name.casefold() == _EXPORT_FOLDER


@lru_cache(maxsize=64)
def _is_editor(software: str) -> bool:
    return bool(software and re.search(_EDITORS, software))


@lru_cache(maxsize=256)
def _genre_of_folders(folders: tuple[str, ...]) -> Genre:
    """A chat app's folder may have one more below it, such as `Sent`."""
    if folders and re.fullmatch(_SCREEN_FOLDER, _visible(folders[-1])):
        return Genre.SCREENSHOT
    return Genre.CHAT if any(re.fullmatch(_CHAT_FOLDER, folder) for folder in folders) else Genre.PHOTO


def _visible(name: str) -> str:
    """With composed accents, and without the soft hyphens and direction marks that macOS puts in."""
    return name if name.isascii() else without_invisibles(unicodedata.normalize("NFC", name))
