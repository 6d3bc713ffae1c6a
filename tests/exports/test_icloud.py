from datetime import datetime

import pytest

from photoevents.exports.icloud import Detail, is_part, read_sheet
from photoevents.times import to_seconds

HEADER = "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount\n"


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("Sunday March 14,2021 2:30 PM GMT", datetime(2021, 3, 14, 14, 30)),
        ("Friday October 06,2023 12:05 AM GMT", datetime(2023, 10, 6, 0, 5)),
        ("Saturday June 4,2022 12:11\u202fPM GMT", datetime(2022, 6, 4, 12, 11)),
    ],
)
@pytest.mark.parametrize("separator", [",", ";"])
def test_dates_are_utc(text, moment, separator):
    row = separator.join(["IMG_1.JPG", "x", "no", "no", "yes", f'"{text}"', "1"])
    sheet = read_sheet(f"\ufeff{HEADER.replace(',', separator)}\r\n{row}\r\n".encode())
    assert sheet == ({"IMG_1.JPG": Detail(to_seconds(moment), is_deleted=True)}, [], [])


def test_a_date_that_could_be_misread_is_named_and_not_guessed():
    sheet = read_sheet(f"{HEADER}IMG_1.JPG,x,no,no,no,01/02/2021 14:30,1\n".encode())
    assert sheet.details == {"IMG_1.JPG": Detail(None, is_deleted=False)}
    assert 'line 2 has "01/02/2021 14:30"' in sheet.problems[0]


def test_only_an_albums_list_is_an_album():
    assert read_sheet(b"Images\nIMG_1.JPG\n\nMe, too.jpg\n").album == ["IMG_1.JPG", "Me, too.jpg"]
    for other in (b"imageName\nIMG_1.JPG\n", b"imgName\nIMG_1.JPG\n", b"a,b\n1,2\n", b"", b"\xff\0" * 99_999):
        assert read_sheet(other) == ({}, [], [])


def test_parts_in_any_language():
    assert all(
        map(is_part, ["iCloud Photos Part 1 of 3.zip", "iCloud-bilder Del 2 av 6", "Photos iCloud partie 1 sur 2"])
    )
    assert not any(map(is_part, ["iCloud party", "Part 1 of 3"]))
