"""Whether a person chose a folder's name, or a device or a program did."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from photoevents.media.folderdates import without_date

# What cameras and programs number or stamp: 103_FUJI, 100MSDCF, 202406__, A001_C002_0601XY.RDC and long identifiers.
_CODE = re.compile(
    r"\d{3}[a-z_][a-z\d_]{4}|[a-z]\d{3}_?[a-z]\d{3}.*|[{(]?(?=.*\d)(?:[\da-f]-?){16,}[)}]?|(com|org|net)\.\S+"
    r"|recup_dir\.\d+"
)
_GAP = r"[-_., \N{EN DASH}]"
# A name of nothing but these words, numbers and single letters says nothing about an occasion.
_FILLER = frozenset(
    """
    photo photos picture pictures pic pics image images img video videos vid movie movies clip clips media file files
    camera cameras cam roll upload uploads download downloads downloaded desktop documents dcim misc private public
    new untitled unnamed folder album albums library gallery my all other others various unsorted sorted sort old
    import imports imported export exports exported backup backups bak copy dump sync synced inbox incoming temp tmp
    original originals master masters edit edits edited raw raws jpg jpgs jpeg jpegs dng nef cr arw raf heic tif tiff
    png mp mov select selects reject rejects sidecar sidecars preview previews thumbnails small large full size res web
    screenshot screenshots screen recordings record saved sent received shared recent recents recently deleted restored
    scan scans scanned archive archived trash bin failed locked hidden favorites favourites snapshots undated undone
    card sd cf usb disk drive storage internal sdcard emulated phone mobile tablet drone dashcam day part of from to the
    and by on in burst bursts panorama timelapse hyperlapse selfies live animated gifs status statuses stream avchd bdmv
    root xdroot contents sub pana grp prg extmov msdcf takeout icloud google apple android dropbox onedrive nextcloud
    syncthing photosync whatsapp telegram signal viber messenger messages facebook instagram snapchat wechat weixin
    kakaotalk twitter tiktok pinterest reddit flickr bluetooth airdrop lightroom darktable snapseed vsco picasa
    digikam photoshop adobe capture output opencamera gcam photoslibrary resources derivatives renders
    shotwell gphoto picsart canva capcut inshot recovered week kw tag jour dia giorno dag
    kamerabilder kamerarolle speicherkarte karte sortieren unsortiert trier carte tarjeta scheda galerie galeria
    galleria galleri kamerarulle kamerarull aparat aparatu fotogalerie fotograflar resimler kepek φωτογραφίες εικόνες
    изображения カメラ カメラロール ピクチャ 카메라 앨범 相機 相册 相簿 相机胶卷 相機膠卷 图片 圖片 新增資料夾
    fotos foto bilder von aus vom neuer ordner kamera aufnahmen eigene unbenannt unbenannter ohne titel archiv sicherung
    handy nouveau dossier de du des mes sans titre pellicule appareil telechargements nueva carpeta del imagenes camara
    descargas sin titulo archivo nuova cartella immagini dal senza titolo fotocamera archivio imagens sem
    van uit afbeeldingen naamloos archief fran fra foton billeder nowy zdjecia roku fotky
    kuvat vuodelta uusi kansio фото фотографии новая папка за год года камера загрузки архив
    写真 年の写真 新しいフォルダー 新しいフォルダ 名称未設定フォルダ
    照片 年的照片 年的相片 新建文件夹 相机 사진 년 새 폴더 年 月 日
    jan january januar janvier enero gennaio feb february februar fevrier febrero febbraio mar march marz mars marzo
    apr april avril abril aprile may mai mayo maggio jun june juni juin junio giugno jul july juli juillet julio luglio
    aug august aout agosto sep sept september septembre septiembre settembre oct okt october oktober octobre octubre
    ottobre nov november novembre noviembre dec dez december dezember decembre diciembre dicembre
    januari februari maart maj augustus augusti marts desember janeiro fevereiro junho julho setembro outubro novembro
    dezembro styczen luty marzec kwiecien czerwiec lipiec sierpien wrzesien pazdziernik listopad grudzien tammikuu
    helmikuu maaliskuu huhtikuu toukokuu kesakuu heinakuu elokuu syyskuu lokakuu marraskuu joulukuu январь февраль
    март апрель май июнь июль август сентябрь октябрь ноябрь декабрь 월 일
    """.split()  # noqa: SIM905
)
# Each of these words alone may be part of a name.
_PHRASES = re.compile(
    r"nova pasta|nieuwe map|ny mappe?"
    r"|yeni klasör|nová složka|új mappa|thư mục mới|νέος φάκελος|תיקי+ה חדשה|مجلد جديد"
    r"|open camera|rapid photo downloader|video editor|photo editor|amazon photos|zu sortieren|^line$"
)
_MODEL = re.compile(r"\b[a-z]{1,2}\d+[a-z]?(?:ii|iii|iv)\b")  # as people write it: A7III
_MAKES = frozenset(
    """
    canon eos powershot ixus nikon coolpix sony ilce dsc fuji fujifilm finepix olympus panasonic lumix dmc pentax ricoh
    leica kodak gopro dji mavic osmo insta iphone ipad pixel samsung galaxy huawei xiaomi redmi oneplus nokia motorola
    """.split()  # noqa: SIM905
)
# Filler only beside a make: Max and Mark are children too.
_MODELS = frozenset(
    """
    rebel mark ii iii iv alpha rx zv om em dc gh gx tz fz gr hero black pocket action air pro
    max mini plus ultra se xs xr
    """.split()  # noqa: SIM905
)
_DEVICES = frozenset({"iphone", "ipad", "phone", "pixel", "galaxy", "android", "camera", "kamera", "handy", "gopro"})
_OF = frozenset({"of", "von", "de", "di", "van"})


def is_chosen_name(name: str, *, cameras: Iterable[str] = ()) -> bool:
    """Whether the name says something about its photos. `cameras` are the cameras that took them."""
    if _CODE.fullmatch(name.lower()):
        return False
    rest = without_date(name).lower()
    if re.fullmatch(r"\d+(st|nd|rd|th)", rest):  # an anniversary
        return True
    rest = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _MODEL.sub("", _PHRASES.sub("", rest)))
    words = _words(rest)
    camera_words = _MAKES.union(*map(_words, cameras))
    if not camera_words.isdisjoint(words):
        camera_words |= _MODELS
    telling = [word for word in words if word not in _FILLER and word not in camera_words and not _is_letter(word)]
    names_an_owner = len(telling) == 1 and not _DEVICES.isdisjoint(words) and _is_owned(name, words)
    return bool(telling) and not names_an_owner


def event_name(folder_name: str, *, first: date, last: date) -> str:
    """The name without the dates that the event's folder shows anyway: `Rome` for `Rome 2019`, if that is its year.

    `first` and `last` are its photos' days. They tell a date from another number, as in `190601 Party` or `06 Crete`.
    """
    name = unicodedata.normalize("NFC", folder_name)
    spellings = "|".join(spelling for day in (first, last) for spelling in _spellings(day))
    range_end = rf"(?:{_GAP}+|{_GAP}to{_GAP})(?:{spellings}|\d\d[-.]\d\d|{last.day:02})"
    dates = rf"[(\[]?(?:{spellings})(?:{range_end})?[)\]]?"
    leading = rf"^(?:{dates}|{first.month:02}(?= ))(?![-_.]?\d){_GAP}+"
    trailing = rf"(?<!\d){_GAP}+{dates}$"
    name = re.sub(f"{leading}|{trailing}", "", name)
    name = re.sub(rf"{_GAP}+[(\[]?{first.year}[)\]]?$", "", without_date(name))
    return name or folder_name


def _spellings(day: date) -> list[str]:
    """Patterns for a day or its month in digits, the longest first."""
    year, month, number = f"(?:{day.year // 100})?{day:%y}", f"0?{day.month}", f"0?{day.day}"
    in_full = [(year, month, number), (number, month, year), (month, number, year)]
    in_part = [(f"{day.year}", month), (month, f"{day.year}"), (f"{day:%m}", f"{day:%d}"), (f"{day:%d}", f"{day:%m}")]
    return [f"{day:%y%m%d}", f"{day:%Y%m}", *map("[-_.]".join, in_full + in_part), f"['\u2019]{day:%y}"]


def _words(text: str) -> list[str]:
    """In lower case, and Latin letters without their accents."""
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text.lower()))
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", plain))


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _is_owned(name: str, words: list[str]) -> bool:
    """As in `Anna's iPhone`, `Annas Handy` and `iPhone von Anna`, but not in `Lisbon iPhone`."""
    has_possessive = re.search(r"(?i)\w['\u2019]s\b|\ws (?:handy|kamera)\b", name)
    return bool(has_possessive) or not _OF.isdisjoint(words)
