import pytest

from engine import Settings, SettingsError
from tests.engine.browse.news import FIRE, STRIKE, store, story
from tests.tui.app.driving import opened_on
from tui.app.keys import Keymap, bindings_of, owners

pytestmark = pytest.mark.anyio


async def test_a_changed_key_works_and_is_the_one_that_is_shown(path):
    store(path, story(FIRE, shares=9) + story(STRIKE))
    keys = {"star": "i", "add_beat": "[", "previous_slot": ",", "down": "k", "up": "j", "help": "F3, ?"}
    async with opened_on(path, Settings(sources=(), keys=keys)) as user:
        await user.see("i Star", "[ adds", ", Prev", "f3 Help")
        await user.press("space", "k", "i")
        await user.until(lambda: [entry.starred for entry in user.stories.entries] == [False, True])
        await user.press("f3")
        await user.see("i               Star the story", " add_beat")


async def test_the_list_of_mutes_names_the_keys_in_force(path):
    store(path, story(FIRE))
    async with opened_on(path, Settings(sources=(), keys={"mute_story": "d", "mute_author": "D"})) as user:
        await user.press("U")
        await user.see("Nothing is muted.")
        assert "d mutes a story, and D an author" in user.screen


@pytest.mark.parametrize(
    ("written", "key", "name"),
    [
        ("Ctrl+S", "ctrl+s", "Ctrl+S"),
        (" ", "space", "Space"),
        ("#", "number_sign", "#"),
        ("comma", "comma", ","),
        ("backslash", "backslash", "\\"),
        (["F6", ","], "f6,comma", "F6"),
        (7, "7", "7"),
        ("é, f5", "é,f5", "é"),
    ],
)
def test_keys_are_read_as_people_write_them(written, key, name):
    keymap = Keymap({"star": written})
    assert (keymap.changes["star"], keymap.names()["star"]) == (key, name)


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        ({"starr": "b"}, "no command has the id 'starr'; try 'star'"),
        ({"star": "ctl+s"}, "'ctl\\+s', given for 'star', is no key"),
        ({"star": ""}, "is no key"),
        ({"star": "b,"}, "is no key"),
        ({"star": "snowman"}, "is no key"),
        ({"star": "ctrl+q"}, "kept for quitting"),
        ({"star": "j"}, "j would be the key of both 'down' and 'star'"),
        ({"fetch": "q"}, "q would be the key of both"),
        ({"commands": ":"}, "works while you type"),
    ],
)
def test_a_wrong_table_gets_a_sentence(table, sentence):
    with pytest.raises(SettingsError, match=sentence):
        Keymap(table)


def test_every_default_key_can_be_written_as_the_help_names_it():
    defaults = Keymap({})
    for binding in (each for owner in owners() for each in bindings_of(owner) if each.id):
        assert Keymap({binding.id: defaults.in_force(binding)}).changes[binding.id] == binding.key
        assert Keymap({binding.id: binding.key}).changes[binding.id] == binding.key


def test_a_key_can_serve_in_two_places_that_are_never_shown_together():
    assert Keymap({"fetch": "m"}).names()["fetch"] == "m"


def test_bindings_that_share_an_id_share_their_keys():
    keys = {(each.id, each.key) for owner in owners() for each in bindings_of(owner) if each.id}
    assert len(keys) == len(dict(keys)) > 50
