"""Zones and languages in the spelling of a time."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from engine import InputError
from engine.dates import AmbiguousDateError, AmbiguousZoneError, DateOrder, parse_time, parse_zone

MOMENT = datetime(2026, 5, 12, 15, 57, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling",
    [
        '"2026-05-12T15:57:00.000Z"',
        "'1778601420'",
        "2026/5/12 3:57:00 PM",
        "May 12, 2026, 3:57\u202fp.m.",
        "May 12, 2026 15:57 PM",
        "Tues, 12 May 26 15:57:00 UT",
        "Tue, 12 May 2026 15:57:00 Z",
        "Tue, 12 May 2026 15:57:00 -0000",
        "Tue, 12 May 2026 17:57:00 CEST",
        "Tue, 12 May 2026 10:57:00 CDT",
        "Wed, 13 May 2026 00:57:00+0900",
        "Wed, 13 May 2026 01:27:00 ACST",
        "Tue, 12 May 2026 23:57:00 GMT+8",
        "Tue, 12 May 2026 23:57:00 GMT +08:00",
        "Tue, 12 May 2026 21:27:00 UTC+5:30",
        "Tue, 12 May 2026 10:57:00 UTC−5",
        "Tue, 12 May 2026 23:57:00 +0800 (CST)",
        "2026-05-12 23:57:00 +0800 CST",
        "Tue May 12 17:57:00 CEST 2026",
        "Tue May 12 17:57:00 +0200 2026",
        "Tue May 12 2026 17:57:00 GMT+0200 (Mitteleuropäische Sommerzeit)",
        "2026-05-12T17:57:00+02:00[Europe/Paris]",
        "2026-05-12 17:57 Europe/Paris",
        "May 12, 2026 11:57 AM ET",
        "Wed, 05/13/2026 - 00:57 JST",
        "12 May 2026 2357 GMT+8",
        "20260512 175700 CEST",
        "00:57 JST 13-05-2026",
        "mar, 12 may 2026 17:57:00 +0200",
    ],
)
def test_zones_and_clocks(spelling):
    assert parse_time(spelling) == MOMENT


@pytest.mark.slow
@pytest.mark.parametrize(
    "spelling",
    [
        "mar., 12 mai 2026 17:57:00 +0200",
        "mardi 12 mai 2026 à 17h57 CEST",
        "Di, 12 Mai 2026 17:57:00 MESZ",
        "12. Mai 2026, 15:57 Uhr",
        "12 de mayo de 2026, 3:57 p. m.",
        "mar, 12 mag 2026 15:57:00 GMT",
        "Вт, 12 мая 2026 18:57:00 MSK",
        "wt., 12 maj 2026 17:57:00 +0200",
        "الثلاثاء، ١٢ مايو ٢٠٢٦ ١٥:٥٧",
        "2026年5月12日 下午11:57 GMT+8",
        "Tue, 12 5月 2026 15:57:00 +0000",
        "2026년 5월 12일 오후 3:57",
    ],
)
def test_other_languages(spelling):
    assert parse_time(spelling) == MOMENT


@pytest.mark.slow
def test_a_language_settles_a_month_and_never_the_order():
    assert [parse_time("14 listopada 2026", UTC, None, lang).month for lang in ("pl", "hr", "und")] == [11, 10, 11]
    with pytest.raises(AmbiguousDateError):
        parse_time("03.04.2026 15:57 Uhr")
    assert parse_time("03.04.2026 15:57 Uhr", UTC, DateOrder.DAY_FIRST).month == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    ["gestern 10:57", "12 mai 10:57", "Mai 2026", "12 mai 2026 10:57 AZOT", "2 hours ago", "12 May 2026 10:57 02:00"],
)
def test_nothing_is_guessed_in_any_language(text):
    with pytest.raises(InputError, match="is not a date and time"):
        parse_time(text)


@pytest.mark.parametrize(
    ("text", "city"),
    [("12 May 2026 23:57 CST", "Shanghai"), ("12 May 2026 16:57 BST", "London"), ("12 May 2026 21:27 IST", "Kolkata")],
)
def test_a_name_of_several_zones_is_read_only_in_one_of_them(text, city):
    assert parse_time(text, parse_zone(city)) == MOMENT
    with pytest.raises(AmbiguousZoneError, match="names several time zones"):
        parse_time(text, parse_zone("Paris"))


@pytest.mark.slow
def test_usual_spellings_load_no_languages():
    script = (
        "import sys, engine.dates as d; d.parse_time('Tue, 12 May 2026 15:57 GMT'); print('dateparser' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
