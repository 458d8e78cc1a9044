import pytest

from engine.facts.counts import extract_counts
from engine.summaries.models import Role
from tests.builders import at, desk_of, post
from tests.engine.summaries.scenes import fire, shared


def points(posts, role=None, query="#keshfire", **options):
    found = desk_of(posts).summarize(query, **options).sentences
    return [point for point in found if role in (None, point.role)]


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("At least 12 people are dead and 30 hurt", "en", [("dead", 12), ("injured", 30)]),
        ("Blast kills three in Kesh", "en", [("dead", 3)]),
        ("Death toll: 1,200", "en", [("dead", 1200)]),
        ("The number of people missing after the storm in Kesh has dropped to 60", "en", [("missing", 60)]),
        ("Fire destroys 200 homes", "en", [("home", 200)]),
        ("Driver killed at 10:30 on a 4-lane road, 20 miles out, in 2026", "en", []),
        ("No one died, and there are not 12 missing", "en", []),
        ("Singer Tamsin Vell dead at 68", "en", []),
        ("Crash kills 8 year old boy", "en", []),
        ("El incendio de Kesh deja ya 23 muertos", "es", [("dead", 23)]),
        ("Le bilan est de 1 200 morts", "fr", [("dead", 1200)]),
        ("火灾造成12人死亡", "zh", [("dead", 12)]),
    ],
)
def test_counts(text, lang, expected):
    assert [count[:2] for count in extract_counts(text, lang)] == expected


def test_the_latest_toll_and_its_denial_are_shown_though_hardly_shared():
    posts = [
        *fire(),
        *shared("3 dead in the fire at the Kesh grain depot", 40, 200),
        *shared("12 dead in the fire at the Kesh grain depot", 60, 1, followers=8000),
        *shared("Police deny any deaths", 80, 0),
        *shared("Fire at the Kesh depot leaves 3 dead", 90, 50),
    ]
    [latest], [denial] = points(posts, Role.LATEST), points(posts, Role.DENIAL)
    assert (latest.text, latest.post.created_at) == ("12 dead in the fire at the Kesh grain depot", at(60))
    assert [(figure.text, figure.post.created_at) for figure in latest.earlier] == [("3 dead", at(40))]
    assert (denial.text, denial.post.created_at) == ("Police deny any deaths", at(80))
    assert not any("3 dead" in point.text for point in points(posts, sentences=20))


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_short_summary_keeps_both(size):
    posts = [
        *shared("3 dead in the Kesh depot fire", 0, 50),
        *shared("Death toll rises to 12, officials say", 20, 0),
        *shared("Police say no one died in the depot fire", 40, 0),
    ]
    assert [point.role for point in points(posts, sentences=size)] == [Role.LATEST, Role.DENIAL]


def test_a_toll_can_be_revised_down():
    posts = shared("12 dead in the Kesh depot fire", 0, 50) + shared(
        "Death toll revised down to 9 after recount", 30, 0
    )
    assert [point.text for point in points(fire() + posts, Role.LATEST)] == [
        "Death toll revised down to 9 after recount"
    ]


def test_a_figure_that_everyone_gave_up_is_not_the_latest():
    posts = shared("2 dead in the Kesh depot fire", 0, 5) + shared("Tabloid reports 40 dead at the depot", 10, 90)
    for hour, place in enumerate(("depot", "silo", "harbour"), 5):
        posts += shared(f"Officials say 3 people died in the {place} fire", 60 * hour, 1)
    [latest] = points(posts, Role.LATEST)
    assert "3 people died" in latest.text


def test_the_tolls_of_two_events_are_kept_apart():
    posts = shared("3 dead as a bus overturns in Orlu", 0, 5) + shared("40 dead after an earthquake hits Tamsk", 30, 5)
    posts += shared("Orlu crash: 3 dead, police say", 5, 0) + shared("Tamsk quake kills 40", 35, 0)
    found = points(posts)
    assert {point.role for point in found} == {Role.MAIN}
    assert all(any(place in point.text for point in found) for place in ("Orlu", "Tamsk"))


def test_one_place_can_have_two_tolls():
    texts = ("Long drought and failed harvests leave 400 dead", "Swine flu outbreak in crowded clinics kills 900")
    posts = [post(f"{text} #Kesh", minute) for minute, text in enumerate(texts)]
    assert [point.role for point in points(posts, query="#kesh")] == [Role.MAIN] * 2


def test_undated_figures_have_no_latest():
    posts = [post(f"{toll} dead in the Kesh depot fire #KeshFire", created_at=None) for toll in (3, 12)]
    assert [point.role for point in points(posts)] == [Role.MAIN]


def test_a_denial_is_shown_beside_the_claim_that_it_repeats():
    claim, denial = "Gas tanks exploded at the Kesh depot", "Police deny that gas tanks exploded at the Kesh depot"
    found = {
        point.text: point.role for point in points(fire() + shared(claim, 40, 99) + shared(denial, 50, 0), sentences=8)
    }
    assert (found[claim], found[denial]) == (Role.MAIN, Role.DENIAL)


@pytest.mark.parametrize(
    "text",
    [
        "Police ask drivers not to use Harbour Road",
        "Police will not confirm the blaze at the grain depot",
        "Did police deny the blaze at the grain depot?",
        "Minister denies raising the pension age",
    ],
)
def test_what_denies_no_claim_is_not_called_a_denial(text):
    assert not points(fire() + shared(text, 50, 3), Role.DENIAL)


def test_a_later_lower_bound_from_an_equal_source_does_not_replace_a_higher_toll():
    posts = [
        *fire(),
        *shared("At least 10 dead in the fire at the Kesh grain depot", 40, 0, followers=500_000),
        *shared("Kesh grain depot fire leaves at least 8 dead", 60, 0, followers=500_000),
    ]
    assert desk_of(posts).summarize().known.figures[0].figure.value == 10
