import pytest

from engine.text.cleaning import NO_USAGE
from engine.text.statements import best_passage
from tests.builders import desk_of, post
from tests.engine.summaries.scenes import FACTS, fire


def texts(posts, query="", **options):
    return [point.text for point in desk_of(posts).summarize(query, **options).sentences]


def test_each_fact_is_told_once_and_nothing_pads_the_summary():
    told = texts(fire(), "#keshfire", sentences=12)
    assert sorted(text.removesuffix(", local radio reports") for text in told) == sorted(FACTS)


def test_the_order_of_the_posts_makes_no_difference():
    posts = fire()
    assert desk_of(posts).summarize() == desk_of(posts[::-1]).summarize()


def test_one_flooding_account_does_not_outweigh_several_authors():
    flood = [post(f"Mayor Tamsin Vell hid the depot audit, leak {n} shows #KeshFire", by="loud") for n in range(300)]
    assert "Vell" not in " ".join(texts(fire() + flood, sentences=3))


def test_a_point_is_credited_to_its_writer_and_not_to_a_reposter():
    original = post(FACTS[0], by="keshradio", url="https://social.example/1")
    [point] = desk_of([post("", 5, by="fan").reposting(original)]).summarize().sentences
    assert (point.post.writer, point.post.link, point.post.at) == ("keshradio", original.url, original.at)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Unconfirmed. The Kesh dam has burst above the town", "Unconfirmed. The Kesh dam has burst above the town"),
        ("The Kesh dam has not burst, police say #kesh #flood", "The Kesh dam has not burst, police say"),
        (
            "Floods close the Kesh bridge. Buses will run through Orlu instead. omg lol",
            "Floods close the Kesh bridge. Buses will run through Orlu instead",
        ),
        (
            "Crews reach the villages cut off by #KEflood overnight",
            "Crews reach the villages cut off by KE flood overnight",
        ),
        (
            "Storm shuts every port on the Kesh coast: Ships were told to stay far out at sea on Monday as the"
            " storm grew stro http://t.co/aB3dE5gH9k",
            "Storm shuts every port on the Kesh coast",
        ),
        ("He says it will be over before the end of the week", None),
        ("The mayor of Kesh has announced that the…", None),
        ("#kesh #flood https://t.co/x", None),
    ],
)
def test_a_passage_stands_alone(text, shown):
    found = best_passage(post(text), NO_USAGE)
    assert (found and found.text) == shown


def test_a_passage_never_loses_who_said_it():
    found = best_passage(post("The Kesh dam is about to burst above the town, says @keshradio"), NO_USAGE)
    assert found is None or "keshradio" in found.text


def test_keyphrases_leave_out_the_query_and_the_spam():
    keywords = desk_of(fire()).summarize("#KeshFire", keywords=100).keywords
    found = [keyword.text.lower() for keyword in keywords]
    assert {"harbour road", "orlu island"} <= set(found)
    assert not {"kesh", "keshfire", "phone", "giveaway"} & set(found)
    assert [keyword.score for keyword in keywords] == sorted((keyword.score for keyword in keywords), reverse=True)


@pytest.mark.parametrize(
    ("lang", "facts", "keyword"),
    [
        (
            "fr",
            ("Un incendie ravage le dépôt de Kesh ce matin", "Les ferries vers Orlu restent à quai ce soir"),
            "incendie",
        ),
        ("ru", ("В порту Кеша горит склад с зерном", "Паромы на остров Орлу отменены до вечера"), "склад"),
        ("ar", ("حريق كبير يلتهم مستودع الحبوب في الميناء", "توقف العبارات إلى الجزيرة حتى المساء"), "حريق"),
        ("zh", ("港口粮食仓库发生火灾，消防员正在扑救", "前往岛屿的渡轮全部停航至晚上"), "火灾"),
    ],
)
def test_other_languages(lang, facts, keyword):
    posts = [post(text, lang=lang) for fact in facts for text in (fact, f"{fact} #kesh", f"#kesh {fact}")]
    summary = desk_of(posts).summarize()
    assert sorted(point.text for point in summary.sentences) == sorted(facts)
    assert keyword in " ".join(found.text for found in summary.keywords)
