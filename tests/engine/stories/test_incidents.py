"""A second incident inside a big story is a story of its own. Every text is invented."""

import pytest

from tests.builders import desk_of, post

DETAILS = [
    *("smoke rises", "windows shattered", "cranes toppled", "roads jammed", "ambulances arriving", "workers fleeing"),
    *("ships moved", "power failing", "hospital alerted", "mayor briefed", "schools shut", "trains halted"),
    *("sirens sounding", "army deployed"),
]


def stories_of(*later):
    big = [post(f"Explosion at Kesh docks: {detail}, police say #KeshAttack", n) for n, detail in enumerate(DETAILS)]
    added = [post(text, 16 + n) for n, text in enumerate(later)]
    ids = {each.id: story.id for story in desk_of(big + added).stories(top=None) for each in story.posts}
    assert len({ids[each.id] for each in big}) == 1
    return ["main" if ids[each.id] == ids[big[0].id] else ids[each.id] for each in added]


@pytest.mark.parametrize(
    "texts",
    [
        (
            "Second explosion at Tolven station, Kesh police say #KeshAttack",
            "Kesh police confirm an explosion at Tolven station, two hurt #KeshAttack",
        ),
        (
            "Gunman opens shooting at Brume supermarket, Kesh police say #KeshAttack",
            "Kesh police surround the Brume supermarket #KeshAttack",
        ),
    ],
)
def test_a_second_incident_has_its_own_id_and_the_first_keeps_its_posts(texts):
    first, second, main = stories_of(*texts, "Kesh police say the explosion at the docks hurt nine #KeshAttack")
    assert first == second != main == "main"


def test_a_closer_address_is_no_second_incident():
    assert stories_of(
        "Explosion at Kesh docks was in the Orrin warehouse, police say #KeshAttack",
        "Kesh police search the Orrin warehouse after explosion #KeshAttack",
    ) == ["main", "main"]


def test_a_second_incident_that_nobody_bears_out_stays_in_the_story():
    assert stories_of("Second explosion at Tolven station, Kesh police say #KeshAttack") == ["main"]
