from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photoevents.analysis import csv_layout, timeline_csv
from photoevents.analysis.csv_layout import BadCell
from photoevents.analysis.csv_numbers import read_degrees
from photoevents.analysis.csv_times import read_times
from photoevents.analysis.timeline_csv import read_csv
from photoevents.errors import BadInput
from photoevents.times import to_datetime, to_seconds

MOMENT = to_seconds(datetime(2024, 3, 25, 14, 5))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "timeline.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_csv(path, **options)

    return read


def spelled(cells, order=None):
    return [to_datetime(int(seconds)).isoformat(" ", "minutes") for seconds in read_times(cells, order)]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25T14:05:00",
        " 2024-03-25 14:05 ",
        "2024-03-25t14:05:00.000z",
        "2024-03-25T14:05:00+09:00",
        "2024-03-25 14:05:00 -0330",
        "2024-03-25 14:05:00 CET",
        "2024:03:25 14:05:00",
        "2024/3/25 2:05 PM",
        "2024.03.25 14.05.00",
        "2024-03-25_14:05:00",
        "20240325T140500",
        "20240325_140500",
        "20240325140500",
        "25/03/2024 14:05",
        "25.03.2024 14:05:00",
        "25.03.2024, 14:05",
        "3/25/2024 2:05:00\N{NARROW NO-BREAK SPACE}PM",
        "3/25/24 2:05 p.m.",
        "25-Mar-24 14:05",
        "25 March 2024 14h05",
        "March 25th, 2024 at 2:05pm",
        "Mon, 25 Mar 2024 14:05:00 GMT",
        "Mon Mar 25 14:05:00 2024",
        "2024年3月25日 14:05",
        "'2024-03-25 14:05",
        "45376.5868055556",
        "45376,5868055556",
        "1711375500",
        "1711375500000",
    ],
)
def test_spellings_of_one_time(cell):
    assert read_times([cell]).tolist() == [MOMENT]


def test_dates_alone_midnight_noon_and_the_year_2():
    cells = ["25.03.2024", "20240325", "25/3/2024 12:01 AM", "25/3/2024 12 pm", "0002-01-01 00:00"]
    assert spelled(cells) == [
        "2024-03-25 00:00",
        "2024-03-25 00:00",
        "2024-03-25 00:01",
        "2024-03-25 12:00",
        "0002-01-01 00:00",
    ]


@pytest.mark.parametrize(
    "cell",
    ["soon", "14:05", "2024", "2024-02-30", "2024-03-25 25:00", "3/25/2024 13:00 pm", "1 ju 2024", "9" * 500],
)
def test_what_is_no_time_is_refused(cell):
    with pytest.raises(BadCell, match="not a date and time"):
        read_times(["2024-03-25", cell])


def test_one_clear_date_settles_the_order_of_the_whole_column():
    assert spelled(["01/02/2024", "13/02/2024"])[0] == "2024-02-01 00:00"
    assert spelled(["01/02/2024", "02/13/2024"])[0] == "2024-01-02 00:00"
    assert spelled(["01/02/2024"], "mdy") == ["2024-01-02 00:00"]
    assert spelled(["01/02/03"], "ymd") == ["2001-02-03 00:00"]


def test_utc_times_take_the_offset_recorded_beside_them():
    cells = ["2024-03-25T14:00+09:00", "2024-03-25T05:05Z", "2024-06-01T05:05Z"]
    assert spelled(cells) == ["2024-03-25 14:00", "2024-03-25 14:05", "2024-06-01 05:05"]


@pytest.mark.parametrize(
    "cell",
    ["-9.5", "-9,5", " \N{MINUS SIGN}9.5 ", "9.5 W", "S 9,5°", "9°30'W", "9 deg 29' 60.00\" S", "-95e-1"],
)
def test_spellings_of_one_angle(cell):
    assert read_degrees([cell], 90).tolist() == pytest.approx([-9.5])


@pytest.mark.parametrize(
    "content",
    [
        "taken,lat,lon\n2024-03-25T14:05:00,38.7,-9.1\n",
        "\ufeffTaken;Lat;Lon\r\n25.03.2024 14:05;38,7;-9,1\r\n;;\r\n",
        "LONGITUDE\tTAKEN\tLatitude (deg)\r-9.1\t2024-03-25 14:05\t38.7",
        'sep=,\nPhotos taken in 2024,,\n\n"taken","lat","lon"\n\n"2024-03-25 14:05","38,7","-9,1",,\n',
        'taken, lat, lon, note\n2024-03-25 14:05, 38.7, -9.1, "two\nlines; a | bar"\n',
        "taken|lat|lon|note\n2024-03-25 14:05|38.7|-9.1\ntaken|lat|lon|note\n",
        "note,taken,lat,lon\ncafé,2024-03-25 14:05,38.7,-9.1\n".encode("cp1252"),
    ],
)
def test_layouts_of_one_row(read, content):
    photos = read(content).photos
    assert (photos.seconds.tolist(), photos.lat.tolist(), photos.lon.tolist()) == ([MOMENT], [38.7], [-9.1])


def test_unknown_positions(read):
    photos = read("taken,lat,lon\n" + "".join(f"2024-03-25,{p}\n" for p in [",", "N/A,null", "0,0", "5,"])).photos
    assert np.isnan(photos.lat).all() and np.isnan(photos.lon).all()


def test_owners_tags_uploads_and_events(read):
    records = read(
        "taken,owner,tags,uploaded,event\n"
        "2024-03-26,Zoe,Beach;sun,2024-03-27,trip\n2024-03-25,ann,,,\n,zoe ,sun,,Trip\n"
    )
    assert records.photos.owner.tolist() == [2, 1, 2]
    assert records.timeline.tags == [set(), {"beach", "sun"}]
    assert np.isnan(records.timeline.uploaded).tolist() == [True, False]
    assert (records.order.tolist(), records.events.tolist()) == ([1, 0], [0, -1, 0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header with a `taken` column"),
        ("time,lat\n1,2\n", "no header with a `taken` column"),
        ("taken\n2024-03-25\n".encode("utf-16"), "save the file as CSV in UTF-8"),
        ("Title\ntaken\n\n2024-03-25\nsoon\n", "line 5: taken 'soon' is not a date"),
        (
            "taken\n01/01/2024\n01/02/2024\n",
            "line 3: taken '01/02/2024' is ambiguous. Pass --date-order dmy for 2024-02-01",
        ),
        ("taken\n13/02/2024\n02/13/2024\n", "line 3: .* another order"),
        ("taken,lat,lon\n2024-03-25,138.7,9\n", "line 2: lat '138.7' is not between -90 and 90"),
        ("taken,lat,lon\n2024-03-25,8,east\n", "line 2: lon 'east' is not a number"),
        ("taken,lat,lon\n2024-03-25,38,7,-9,1\n", "line 2: it has 5 cells, but the header has 3"),
        ("taken,lat\n2024-03-25,8\n", "only one of the columns"),
        ("taken,Taken\n", "2 columns are named `taken`"),
        ('taken,note\n2024-03-25,"open\n2024-03-26,x\n', "line 2: this is not valid CSV"),
        pytest.param("taken,note\n2024-03-25," + "x" * 200_000, "line 2: .*field limit", id="huge cell"),
    ],
)
def test_bad_files_are_refused_with_the_place_and_the_cause(read, content, message):
    with pytest.raises(BadInput, match=f"timeline.csv.*{message}"):
        read(content)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(timeline_csv, "MOST_ROWS", 2)
    with pytest.raises(BadInput, match="more than 2 rows"):
        read("taken\n" + "2024-03-25\n" * 3)
    monkeypatch.setattr(csv_layout, "MOST_BYTES", 2**20)
    with pytest.raises(BadInput, match="larger than 1 MiB"):
        read("taken" + "\n" * 2**20)


PIECES = [*'0129-/.:,;"\n\r\0 +tz²٣', "2024", "13", "0001", "9999", "may", "pm", "2024-03-25", "12:30", "inf"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_text(f"taken,lat,lon\n{text}", encoding="utf-8")
    try:
        assert np.isfinite(read_csv(path).timeline.seconds).all()
    except BadInput as error:
        assert "line" in str(error)
