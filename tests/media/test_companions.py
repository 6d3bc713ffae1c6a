import os
import random
from itertools import permutations

import pytest
from msgspec.structs import astuple, replace

from photoevents.media.companions import Member, combine, companion_key, group, pairing, rank, with_suffix
from photoevents.media.extensions import KINDS, extension_of
from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.times import DAY, HOUR, MINUTE

NOON = 1_700_000_000
LONG = "Screenshot_2023-05-14-17-42-09-123_com.example.photography.app"
FAMILIES = [
    [
        "DSC_0412.JPG",
        "DSC_0412.NEF",
        "DSC_0412.NEF.xmp",
        "dsc_0412.xmp",
        "DSC_0412-Edit.tif",
        "DSC_0412.NEF.pp3",
    ],
    ["IMG_1234.HEIC", "IMG_1234.MOV", "IMG_E1234.HEIC", "IMG_E1234.MOV", "IMG_1234.AAE", "IMG_O1234.AAE"],
    ["a.jpg", "a-edited.jpg", "a-bearbeitet.jpg", "a~2.jpg", "a.json", "a.jpg.json", "a.jpg..json"],
    ["b.jpg", "b.jpg.supplemental-metadata.json", "b.jpg.supplemental-met.json", "b.jpg.s.json"],
    [
        "b(1).jpg",
        "b.jpg(1).json",
        "b.jpg.supplemental-metadata(1).json",
        "b-edited(1).jpg",
        "b(1)-edited.jpg",
    ],
    [
        "PXL_20240601_101500123.RAW-01.COVER.jpg",
        "PXL_20240601_101500123.RAW-02.ORIGINAL.dng",
        "PXL_20240601_101500123.RAW-01.COVER.jpg.supple.json",
    ],
    ["PXL_20240601_101501000.MP.jpg", "PXL_20240601_101501000.MP", "PXL_20240601_101501000.MP.jpg.json"],
    ["GX010123.MP4", "GL010123.LRV", "GX010123.THM"],
    ["C0001.MP4", "C0001M01.XML", "C0001S03.MP4"],
    ["VID_20240601_101500_00_001.insv", "VID_20240601_101500_10_001.insv", "LRV_20240601_101500_01_001.lrv"],
    ["A001_C001_0601AB_001.R3D", "A001_C001_0601AB_002.R3D", "A001_C001_0601AB.RMD"],
    ["DSC_0007.JPG", "DSC_0007_01.JPG.xmp", "DSC_0007_v1.JPG", "DSC_0007_v1.JPG.xmp", "DSC_0007.WAV"],
    ["c.jpg", "c-EFFECTS.jpg", "c-EFFECTS-edited.jpg", "c-EFFECTS.jpg.json", "c-ha editado.jpg", "c-編集済み.jpg"],
    ["scan.jpg"],
    ["scan_01.jpg", "scan_01.jpg.xmp"],
    ["scan_02.jpg", "scan_02.xmp"],
    ["fête.2.jpg", "fe\u0302te.2.xmp"],
    [LONG + ".jpg", LONG[:46] + ".json"],
    [
        "A walk in the hills above the old town (38).JPG",
        "A walk in the hills above the old town (38).JP.json",
    ],
]


def member(name, seconds=None, *, origin=0, **facts):
    kind = KINDS.get(extension_of(name), Kind.SIDECAR if name.endswith("XML") else Kind.VIDEO)
    if seconds is not None:
        facts.setdefault("time_source", TimeSource.SIDECAR if kind is Kind.SIDECAR else TimeSource.METADATA)
    return Member(name, Facts(kind, seconds, **facts), origin)


def names(photos):
    return sorted([member.name for member in photo] for photo in photos)


def test_each_family_of_names_is_one_photo_in_any_order():
    members = [member(name) for family in FAMILIES for name in family]
    photos = names(group(members))
    assert sorted(map(sorted, photos)) == sorted(map(sorted, FAMILIES))
    for seed in range(5):
        random.Random(seed).shuffle(members)
        assert names(group(members)) == photos


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family[0])
def test_a_clash_suffix_keeps_a_family_together(family):
    renamed = [with_suffix(name, "_3fa2c1", lead=family[0]) for name in family]
    assert len(set(renamed) | set(family)) == 2 * len(family)
    assert len(group([member(name) for name in renamed])) == 1


def test_a_clash_suffix_goes_where_other_tools_expect_it():
    before = ["IMG_1.CR2", "IMG_1.CR2.xmp", "IMG_1.xmp", "IMG_1-edited.jpg", "IMG_1.jpg(1).json", "README"]
    after = [
        "IMG_1_x.CR2",
        "IMG_1_x.CR2.xmp",
        "IMG_1_x.xmp",
        "IMG_1_x-edited.jpg",
        "IMG_1_x.jpg(1).json",
        "README_x",
    ]
    assert [with_suffix(name, "_x") for name in before] == after


@pytest.mark.parametrize("base", ["é" * 122, "x" * 245, "\udcff" * 245])
def test_a_clash_suffix_fits_the_longest_names(base):
    photo, sidecar = (with_suffix(base + ending, "_3fa2c1") for ending in (".jpg", ".jpg.xmp"))
    assert sidecar == photo + ".xmp"
    assert photo.endswith("_3fa2c1.jpg")
    assert len(os.fsencode(sidecar)) <= 255


def test_any_name_has_a_key_and_takes_a_suffix():
    rng = random.Random(1)
    pieces = [
        *"().-_~\né\udcff1s",
        "jpg",
        ".json",
        ".xmp",
        "-edited",
        "(2)",
        "IMG_E1234",
        "M01.xml",
        "y" * 110,
    ]
    for _ in range(3000):
        name = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        assert isinstance(companion_key(name), str)
        assert "_3fa2c1" in with_suffix(name, "_3fa2c1")
        assert len(os.fsencode(with_suffix(name, "_3fa2c1"))) <= 255


@pytest.mark.parametrize("digits", [4, 6])
def test_a_numbered_series_with_a_long_name_does_not_share_one_key(digits):
    assert len({companion_key(f"{'Wedding at the lake ' * 3}{number:0{digits}}.jpg") for number in range(500)}) == 500


def test_long_names_that_only_begin_alike_are_separate_photos():
    assert len(group([member(LONG + "-north.jpg"), member(LONG + "-south.png")])) == 2


@pytest.mark.parametrize(
    ("other", "pairs"),
    [
        (member("IMG_1.MOV", NOON - 2), True),
        (member("IMG_1.DNG", NOON + 2, origin=1), True),
        (member("IMG_1.MOV", NOON + 49 * DAY), False),
        (member("IMG_1.MOV", NOON + 2 * HOUR), False),
        (member("IMG_1.MOV", NOON - 5 * HOUR - 45 * MINUTE - 2, clock=Clock.UTC), True),
        (member("IMG_1.MOV", NOON - 5 * HOUR - 7 * MINUTE, clock=Clock.UTC), False),
        (member("IMG_1.MOV", NOON - DAY, clock=Clock.UTC), False),
        (member("IMG_1.MOV", NOON, camera="Canon"), True),
        (member("IMG_1.DNG", NOON, camera="Canon EOS R6 Mark II"), False),
        (member("IMG_1.MOV", NOON, camera="Apple iPhone 7"), False),
        (member("img_1.jpg", NOON), False),
        (member("IMG_1.MOV"), True),
        (member("IMG_1.MOV", origin=1), False),
        (member("IMG_1-edited.jpg", NOON + DAY, time_source=TimeSource.MTIME), True),
        (member("IMG_1.THM", NOON - 900 * DAY), False),
        (member("IMG_1.xmp"), True),
        (member("IMG_1.xmp", NOON + DAY), True),
        (member("IMG_1.xmp", origin=1), False),
        (member("IMG_1.xmp", NOON + DAY, origin=1), False),
        (member("IMG_1.JPG.json", NOON - HOUR, clock=Clock.UTC, origin=1), True),
        (member("IMG_1.MOV.json", NOON + DAY, clock=Clock.UTC), False),
    ],
)
def test_what_pairs_with_a_still_whichever_comes_first(other, pairs):
    still = member("IMG_1.JPG", NOON, camera="Canon EOS R6")
    assert (pairing(other, [still]) > 0) is pairs
    assert (pairing(still, [other]) > 0) is pairs


def test_a_recorded_offset_leaves_a_utc_video_only_one_zone():
    still = [member("IMG_1.JPG", NOON, offset_seconds=2 * HOUR)]
    assert pairing(member("IMG_1.MP4", NOON - 2 * HOUR, clock=Clock.UTC), still)
    assert not pairing(member("IMG_1.MP4", NOON - 3 * HOUR, clock=Clock.UTC), still)


def test_sidecars_choose_between_unrelated_files_of_one_name():
    files = [member("IMG_1.JPG", NOON), member("IMG_1.MOV", NOON + 49 * DAY)]
    sidecars = [member("IMG_1.MOV.json"), member("IMG_1.JPG.xmp"), member("IMG_1.xmp", NOON + 49 * DAY)]
    assert names(group(files + sidecars)) == [
        ["IMG_1.JPG", "IMG_1.JPG.xmp"],
        ["IMG_1.MOV", "IMG_1.xmp", "IMG_1.MOV.json"],
    ]


def test_a_second_version_of_a_sidecar_still_pairs():
    assert pairing(member("IMG_1.xmp"), [member("IMG_1.JPG", NOON), member("IMG_1.xmp")])


def test_a_sidecar_without_its_photo_stays_apart():
    assert names(group([member("DSC_0300.xmp"), member("DSC_0301.JPG")])) == [
        ["DSC_0300.xmp"],
        ["DSC_0301.JPG"],
    ]


def test_the_original_still_leads():
    order = ["IMG_1234.JPG", "IMG_1234.DNG", "IMG_1234-edited.JPG", "IMG_1234.MOV", "IMG_1234.WAV", "IMG_1234.AAE"]
    assert [each.name for each in sorted(map(member, reversed(order)), key=rank)] == order


def test_the_best_original_leads_among_copies():
    whole = {"camera": "Phone", "width": 4000, "height": 3000}
    order = [
        replace(member("z.heic", **whole), size=2),
        replace(member("y.jpg", **whole), size=5),
        replace(member("x.jpg", **whole), size=3),
        replace(member("w.jpg", **whole | {"width": 2000}), size=9),
        replace(member("v.jpg", **whole, edited=True), size=9),
        replace(member("u.jpg", width=4000, height=3000), size=9),
        replace(member("t.jpg", **whole), size=9, is_copy=True),
    ]
    assert all(sorted(shuffled, key=rank) == order for shuffled in permutations(order))


@pytest.mark.parametrize(
    ("name", "facts", "pairs"),
    [
        ("a.jpg", {"width": 20, "height": 15}, True),
        ("a.jpg", {"edited": True}, True),
        ("a_01.jpg", {"edited": True}, True),
        ("a.jpg", {"width": 30, "height": 40}, False),
        ("a.jpg", {"width": 20, "height": 15, "milliseconds": 900}, False),
        ("a_01.jpg", {}, False),
    ],
)
def test_a_smaller_copy_or_an_export_pairs_but_another_frame_does_not(name, facts, pairs):
    original = member("a.JPG", NOON, width=40, height=30, milliseconds=100)
    other = member(name, NOON, origin=1, **facts)
    assert (pairing(other, [original]) > 0, pairing(original, [other]) > 0) == (pairs, pairs)


def test_the_order_of_trust_among_companions():
    still = member("a.jpg", NOON + 4, time_source=TimeSource.NAME)
    witnesses = [member("a.xmp", NOON + 1), member("a.mov", NOON + 2)]
    own = member("a.jpg", NOON)
    times = [combine(photo)[0] for photo in ([own, *witnesses], [still, *witnesses], [still, witnesses[1]], [still])]
    assert [(facts.seconds - NOON, facts.time_source) for facts in times] == [
        (0, "metadata"),
        (1, "sidecar"),
        (2, "companion"),
        (4, "name"),
    ]


def test_companions_fill_in_time_place_and_camera_in_any_order():
    photo = [
        member("a.jpg", NOON, offset_seconds=HOUR, camera="Phone"),
        member("a.mov"),
        member("a.xmp", lat=1.0, lon=2.0),
    ]
    expected = Facts(Kind.VIDEO, NOON, Clock.LOCAL, HOUR, TimeSource.COMPANION, 1.0, 2.0, "Phone")
    for order in permutations(photo):
        assert dict(zip(order, combine(order), strict=True))[photo[1]] == expected


def test_each_file_listens_first_to_the_sidecar_that_names_it():
    photo = [member("a.jpg"), member("a.mov"), member("a.jpg.json", NOON), member("a.mov.json", NOON + 2)]
    assert [facts.seconds for facts in combine(photo)[:2]] == [NOON, NOON + 2]


def test_a_trashed_copy_does_not_take_its_original_along():
    exported = [replace(member("a.jpg", NOON, origin=1), is_copy=True), member("a.jpg.json", origin=1, trashed=True)]
    assert combine(exported)[0].trashed
    assert not combine([member("a.jpg", NOON), *exported])[0].trashed


def test_a_day_takes_its_time_from_a_companion_on_that_day():
    photo = [member("a.jpg", NOON - NOON % DAY, clock=Clock.DAY), member("a.mov", NOON)]
    assert astuple(combine(photo)[0])[1:3] == (NOON, Clock.LOCAL)
