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
    ],
)
def test_peoples_names_stand(name):
    assert is_chosen_name(name)


def test_the_photos_tell_a_cameras_name_that_no_list_has():
    assert is_chosen_name("Fairphone 5")
    assert not is_chosen_name("Fairphone 5 photos", cameras=["Fairphone FP5"])


@pytest.mark.parametrize("name", ["2019-06-01 Rome", "Rome 2019", "Rome (2019)", "2019 Rome", "Rome 01.06.2019"])
def test_a_date_in_the_name_is_not_repeated(name):
    assert event_name(name, year=2019) == "Rome"


def test_another_year_is_part_of_the_name():
    assert event_name("Class of 1999", year=2019) == "Class of 1999"
