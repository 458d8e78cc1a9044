"""Floors under the quality figures, on invented days whose events are known.

Each event is told from two angles that at first share few words, among chatter.
The floors are a little under what the tracker reaches, so a change that costs quality fails here.
"""

import random
from collections import Counter, defaultdict
from statistics import fmean

import pytest

from tests.builders import desk_of, post, reposts

EVENTS = 40
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
VERBS = ["closes", "reaches", "hits", "leaves", "blocks", "enters", "opens", "buys", "sues", "joins", "beats", "quits"]
CHATTER = [
    "lol I love my {} so much",
    "omg we need {} tonight!!",
    "Giveaway: RT to win a free {}",
    "my {} is late again",
]


def invented_day(seed):
    """The posts, and the event of each that has one."""
    chance, posts, event_of = random.Random(seed), [], {}

    def names(count):
        return ["".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(count)]

    for event in range(EVENTS):
        angles, start, size = (names(4), names(4)), chance.uniform(0, 360), chance.randint(8, 40)
        for number in range(size):
            words = angles[number % 2] if number < 4 else angles[0] + angles[1]
            a, b, c, d = chance.sample(words, 4)
            text = f"{a} {b} {chance.choice(VERBS)} {c} in {d}"
            report = post(text, start + number * 0.5)
            for each in (report, *reposts(report, chance.choice([0, 0, 0, 2]))):
                posts.append(each)
                event_of[each.id] = event
    posts += [post(f"{chance.choice(CHATTER).format(*names(1))}", chance.uniform(0, 380)) for _ in range(600)]
    return posts, event_of


@pytest.fixture(scope="module", params=[1, 2])
def day(request):
    posts, event_of = invented_day(request.param)
    return desk_of(posts), event_of


def test_each_event_is_one_story(day):
    desk, event_of = day
    stories = [Counter(event_of.get(each.id) for each in story.posts) for story in desk.stories(slot="all", top=None)]
    sizes = Counter(event_of.values())
    best = [max(2 * story[event] / (sizes[event] + story.total()) for story in stories) for event in sizes]
    assert fmean(best) >= 0.95, fmean(best)


def test_the_top_of_each_slot_is_its_events_under_lasting_ids(day):
    desk, event_of = day
    wanted = Counter((each.at // 900, event_of[each.id]) for each in desk.search() if each.id in event_of)
    shown, ids = [], defaultdict(set)
    for story in desk.stories(top=5):
        shown.append((story.posts[0].at // 900, event := event_of.get(story.headline.lead.id)))
        ids[event].add(story.id)
    recall = fmean(key in shown for key, posts in wanted.items() if posts >= 5)
    precision = fmean(event is not None for _, event in shown)
    ids_per_event = fmean(len(ids[event]) for event in ids if event is not None)
    assert (recall >= 0.95, precision >= 0.95, ids_per_event <= 1.2) == (True,) * 3, (recall, precision, ids_per_event)


def test_a_summary_of_the_day_has_ten_events_and_no_chatter(day):
    desk, event_of = day
    events = [event_of.get(point.post.id) for point in desk.summarize(sentences=10).sentences]
    assert None not in events
    assert len(set(events)) >= 9
