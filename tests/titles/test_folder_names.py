from datetime import date

import pytest

from photoevents.titles.folder_names import event_name, is_chosen_name


@pytest.mark.parametrize(
    "name",
    [
        *("DCIM", "103_FUJI", "100MSDCF", "100NCZ_6", "Camera01", "202406__", "M4ROOT", "001RAQAM", "DJI_001"),
        *("Camera Roll", "Photos from 2018", "Fotos von 2018", "2018 年の写真", "New folder (2)", "Новая папка"),
        *("Downloads", "Téléchargements", "WhatsApp Images", "iPhone backup", "Anna's iPhone", "iPhone von Anna"),
        *("Canon EOS R6", "Nikon D750", "Pixel 7 Pro", "2019-06-01", "June 2019", "07", "Day 2", "RAW", "Scans"),
        *("darktable_exported", "3f2504e0-4f89-11d3-9a0c-0305e82c3301", "com.example.app", "März", "Nova pasta (3)"),
        *(
            "Yeni klasör",
            "Nová složka (2)",
            "カメラ",
            "Kamerabilder",
            "SD Karte",
            "Papas Handy",
            "A7III",
            "KW 23",
            "LINE",
        ),
        *(
            "czerwiec 2019",
            "июнь 2019",
            "Tag 2",
            "recup_dir.1",
            "Open Camera",
            "June 1st",
            "1st June 2019",
            "Zu sortieren",
        ),
    ],
)
def test_devices_and_programs_name_nothing(name):
    assert not is_chosen_name(name)


@pytest.mark.parametrize(
    "name",
    [
        *("Garden party", "Rome", "2019-06-01 Wedding photos", "Anna's 40th", "New Year", "New York", "京都", "Москва"),
        *(
            "Black Forest",
            "Camera club outing",
            "Lisbon iPhone",
            "Garden through the year",
            "Cafe",
            "NYC",
            "Max",
            "NY 2019",
            "100 years",
        ),
        *(
            "Open Day",
            "2019-12-01-cafe",
            "40th",
            "2019-06-01 40th",
            "The Line",
            "US Open",
            "Tag der offenen Tür",
            "Ski week",
            "Marco",
        ),
    ],
)
def test_peoples_names_stand(name):
    assert is_chosen_name(name)


def test_the_photos_tell_a_cameras_name_that_no_list_has():
    assert is_chosen_name("Fairphone 5")
    assert not is_chosen_name("Fairphone 5 photos", cameras=["Fairphone FP5"])


JUNE = {"first": date(2019, 6, 1), "last": date(2019, 6, 3)}


@pytest.mark.parametrize(
    "name",
    [
        *("2019-06-01 Rome", "Rome 2019", "Rome (2019)", "2019 Rome", "Rome 01.06.2019", "190601 Rome", "06 Rome"),
        *("06-01 Rome", "Rome 06-2019", "Rome '19", "2019-06-01_2019-06-03 Rome", "2019.06.01-03 Rome", "Rome 1.6.19"),
        *("2019-06-01 to 06-03 Rome", "2019-06-02 Rome", "2019-06-01 - 06-05 Rome", "201906_Rome", "Rome June 2019"),
        *("2019-06 Rome", "2019-06-01 - 2019-06-03 Rome", "Rome 2019-06-01", "Rome 02.06.2019", "Rome 2019-06-02"),
    ],
)
def test_a_date_in_the_name_is_not_repeated(name):
    assert event_name(name, **JUNE) == "Rome"


@pytest.mark.parametrize("name", ["Class of 1999", "Max 6", "6 Nations", "Route 61", "07 Rome", "Match 6-1", "Ben 19"])
def test_other_numbers_are_part_of_the_name(name):
    assert event_name(name, **JUNE) == name
