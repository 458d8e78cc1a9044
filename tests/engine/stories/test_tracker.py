"""The default method, as a reader meets it."""

import pytest

from engine import SAMPLE_DAY, Desk, Period, Trend
from engine.placements import ARCHIVE
from engine.stories.tracker import Tracker
from tests.builders import at, desk_of, post, reposts

WITNESSES = [
    "I can see flames coming out of the Dunmere warehouse",
    "Huge fire at the warehouse in Dunmere, smoke everywhere",
    "My street in Dunmere is full of smoke from the warehouse fire",
    "Firefighters are arriving at the burning Dunmere warehouse now",
    "The roof of the Dunmere warehouse just fell in, flames and smoke",
]
STRIKE = [
    "Tolven rail drivers will strike on Friday over pay",
    "Union confirms a Friday rail strike in Tolven after pay talks fail",
    "No trains in Tolven on Friday because of the rail drivers' strike",
]


def told(texts, minute=0, **fields):
    return [post(text, minute + number / 10, **fields) for number, text in enumerate(texts)]


def stories(posts, *args, **options):
    return list(desk_of(posts).stories(*args, **options))


def lines(story):
    return [story.headline.text, *(development.text for development in story.developments)]


@pytest.fixture(scope="module")
def day():
    return list(Desk.from_files([SAMPLE_DAY]).search())[::-1]


def test_posts_group_by_event_and_rank_by_authors():
    fire, strike = told(WITNESSES), told(STRIKE)
    assert [story.posts for story in stories(strike + fire)] == [tuple(fire), tuple(strike)]


def test_story_keeps_its_id_and_is_marked_new_growing_then_fading():
    later = ["Crews say the Dunmere warehouse fire is under control"]
    found = stories(told(WITNESSES[3:]) + told(WITNESSES[:3], 15) + told(later, 30))
    assert len({story.id for story in found}) == 1
    assert [story.trend for story in found] == [Trend.NEW, Trend.GROWING, Trend.FADING]
    assert {story.first_seen for story in found} == {at(0)}


def test_story_is_forgotten_after_two_silent_days():
    first, second = stories(told(STRIKE) + told(STRIKE, 50 * 60))
    assert first.id != second.id


@pytest.mark.parametrize(
    "wording",
    [
        lambda n: "Officials say Glimmercoin will replace the Tolven crown in 2027 https://a.example",
        lambda n: f"Officials say Glimmercoin will replace the Tolven crown, part {n} https://a.example/{n}",
        lambda n: ["Glimmercoin replaces crown", "Glimmercoin to replace crown", "Crown replaced by Glimmercoin"][
            n % 3
        ],
    ],
)
def test_200_copies_from_three_accounts_do_not_outrank_five_witnesses(wording):
    flood = [post(wording(n), n / 20, f"pusher{n % 3}", followers=900_000) for n in range(200)]
    witnesses = told(WITNESSES, followers=15)
    assert stories(flood + witnesses)[0].posts == tuple(witnesses)


def test_authors_and_reposts_are_counted_apart():
    first, second, _ = told(STRIKE)
    copies = [post(f"RT @{first.author.handle}: {first.text}", 1), post(f"{first.text} https://a.example", 2)]
    [story] = stories([first, second, *copies, *reposts(first, 4)])
    assert (story.authors, story.reposts, len(story.posts)) == (2, 6, 8)
    assert story.headline.lead == first


def test_same_short_cry_from_several_people_is_their_own():
    [story] = stories(told(["Earthquake in Kesh"] * 4), top=None)
    assert story.authors == 4


def test_headline_of_reposts_credits_the_original():
    original = post(STRIKE[0], -5, "unionpress")
    [story] = stories(reposts(original, 5, 1))
    assert (story.headline.lead, story.authors, story.reposts) == (original, 0, 5)
    [story] = stories([post(f"RT @unionpress: {STRIKE[0]}")])
    assert story.to_json()["author"] == "unionpress"


@pytest.mark.parametrize(
    "news",
    [
        "Police say 12 people are dead in the Dunmere warehouse fire",
        "Police deny that 3 people are dead in the Dunmere warehouse fire",
    ],
)
def test_changed_figure_or_denial_surfaces_though_the_old_claim_is_shared_more(news):
    claim = post("Police say 3 people are dead in the Dunmere warehouse fire")
    _, later = stories([claim, *reposts(claim, 20), *reposts(claim, 60, 16), post(news, 17)])
    assert news in lines(later)


def test_rumour_does_not_lead_once_it_is_denied(day):
    claim = post("Police say 3 people are dead in the Dunmere warehouse fire")
    denial = post("Police deny that anyone is dead in the Dunmere warehouse fire", 5)
    [story] = stories([claim, *reposts(claim, 40), denial])
    assert story.headline.lead == denial
    assert "reportedly dead" not in stories(day, slot="all")[0].headline.text


def test_over_a_long_period_the_outcome_leads_and_not_its_announcement(day):
    [story] = stories(day, "libraries", slot="all")
    assert story.headline.text in (
        "Tolven branch libraries saved as council rejects the closure plan in a narrow vote",
        "Tolven council votes 14 to 11 to keep all three branch libraries open",
    )


def test_rewording_is_no_development():
    [story] = stories(told([STRIKE[0], "Rail drivers in Tolven strike over pay on Friday"]))
    assert story.developments == ()


def test_trickle_of_reposts_is_not_news_again():
    original = post(STRIKE[0])
    assert len(stories([original, *reposts(original, 20), *reposts(original, 2, 20)])) == 1


def test_chatter_spam_and_arguments_are_left_out_unless_all_is_asked_for():
    noise = told(["lol i am so bored today", "omg so bored lol", "im bored haha"])
    noise += told(["Follow me and RT to win a free phone! https://a.example"] * 9)
    noise += told([f"@ann that is not what the treaty says about {word} borders" for word in ("sea", "land", "air")])
    posts = noise + told(STRIKE)
    assert [story.posts for story in stories(posts)] == [tuple(posts[-3:])]
    assert sorted(each.id for story in stories(posts, top=None) for each in story.posts) == sorted(p.id for p in posts)


def test_query_ranks_and_writes_from_its_own_matches():
    big = told(WITNESSES)
    aside = post("Dunmere warehouse fire forces the Orsk chess club to cancel its final", 3)
    crowd = [*big, *reposts(big[1], 80), aside]
    [whole], [beat] = stories(crowd), stories(crowd, "chess")
    assert (beat.id, beat.rank, beat.posts, beat.headline.text) == (whole.id, 1, (aside,), aside.text)


def test_picture_is_never_one_marked_sensitive():
    first = post(STRIKE[0], pictures=("https://a.example/grim.jpg",), sensitive=True)
    second = post(STRIKE[1], 1, pictures=("https://a.example/train.jpg",))
    assert stories([first, *reposts(first, 5), second])[0].image == "https://a.example/train.jpg"


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("zh", ["克什港口发生渡轮碰撞事故", "渡轮在克什港口碰撞，多人受伤"], "议会今晚投票决定图书馆预算"),
        ("ja", ["港でフェリーが防波堤に衝突", "フェリー衝突、港の防波堤が損傷"], "市議会が図書館の予算を可決"),
        (
            "ru",
            ["Паром врезался в причал в Кеше", "У причала Кеша спасают пассажиров парома"],
            "Совет закрыл библиотеки",
        ),
        ("ar", ["اصطدام عبارة برصيف الميناء", "إنقاذ ركاب العبارة بعد الاصطدام في الميناء"], "المجلس يغلق المكتبات"),
    ],
)
def test_stories_form_in_any_script(lang, one, other):
    found = stories(told([*one, other], lang=lang), top=None)
    assert [[each.text for each in story.posts] for story in found] == [one, [other]]


def test_posts_without_a_time_form_one_slot():
    [story] = stories(told(STRIKE, created_at=None))
    assert (story.slot, story.first_seen, story.authors) == (None, None, 3)


def test_event_after_a_related_quiet_story_is_a_new_story(day):
    found = stories(day)
    fog, ferry = (next(story for story in found if word in story.headline.text) for word in ("visibility", "ferry"))
    assert ferry.id != fog.id
    assert ferry.trend is Trend.NEW


@pytest.mark.parametrize("method", ["tracker", "twibing"])
@pytest.mark.parametrize("slot", ["15m", "7m", "1h"])
def test_closed_slots_depend_on_nothing_later(day, method, slot):
    half = day[: len(day) // 2]
    early, whole = (stories(posts, method=method, slot=slot, top=None) for posts in (half, day))
    closed = [story for story in early if story.slot < early[-1].slot]
    assert closed
    assert closed == whole[: len(closed)]


def test_period_shows_the_same_stories_as_the_whole_day(day):
    period = Period(at(-210), at(-180))
    assert stories(day, "", period) == [story for story in stories(day) if period.since <= story.slot < period.until]


def test_one_slot_for_everything_follows_each_story_through_the_day(day):
    found = stories(day, slot="all")
    assert len({story.slot for story in found}) == 1
    assert found[0].posts[-1].created_at.hour - found[0].posts[0].created_at.hour >= 5


def test_dossier_tells_each_development_once_and_in_order(day):
    desk = desk_of(day)
    dossier = desk.story(next(desk.stories(slot="all")).id.upper())
    told = [headline.text for headline in dossier.timeline]
    places = [next(at for at, line in enumerate(told) if words in line) for words in ("reportedly", "deny", "radar")]
    assert places == sorted(places)
    assert len(set(told)) == len(told)
    assert dossier.earliest.text.startswith("Huge bang")


def test_restart_carries_on_exactly(day):
    unbroken = list(Tracker(ARCHIVE).track(day))
    tracker = Tracker(ARCHIVE)
    for expected in unbroken:
        tracker = Tracker.load(tracker.save())
        assert list(tracker.track([placement.post for placement in expected.placements])) == [expected]
