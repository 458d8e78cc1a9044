import re
from pathlib import Path

import pytest

from bot import markup
from bot.commands import COMMANDS
from tests.servers.loopback import eventually


def test_every_listed_command_is_in_the_menu_the_help_and_the_manual(telegram, me):
    listed = [command.name for command in COMMANDS.values() if command.purpose]
    manual = (Path(__file__).parents[2] / "docs/bot.md").read_text("utf-8")
    assert telegram.commands == listed == re.findall(r"^/(\w+)", telegram.ask(me, "/help").text, re.MULTILINE)
    assert [name for name in listed if f"`/{name}" not in manual] == []


@pytest.mark.parametrize(
    "command",
    [
        "subscribe",
        "unsubscribe",
        "summarize",
        "story",
        "mute",
        "unmute",
        "settings zone",
        "search",
        "follow",
        "unfollow",
        "pace",
        "trust",
        "untrust",
    ],
)
def test_a_missing_argument_shows_an_example(telegram, me, command):
    assert re.search(rf"/{command} \S", telegram.ask(me, f"/{command}").text)


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ('/subscribe "storm', "never closed"),
        ("/subscribe lang:fr", "too wide"),
        ("/unsubscribe <b>", "not subscribed"),
        ("/story </code>", "no story"),
        ("/mute 0000000000", "no story"),
        ("/follow 0000000000", "no story"),
        ("/unfollow <i>", "not followed"),
        ("/pace nothinglikeit now", "none of this chat's subscriptions"),
        ("/search nothinglikeit", "No stored post"),
        ("/trust Bob Smith", "not a handle"),
        ("/untrust @nobody", "not trusted"),
        ("/mute 99w", "up to 7 days"),
        ("/unmute @nobody", "not muted"),
        ("/settings zone Berln", "try Europe/Berlin"),
        ("/more 9999999999 0", "nothing more"),
        ("/headlines nothinglikeit 999999999w", "No stories"),
        ("/summarize nothinglikeit", "No posts match"),
        ("/subscibe ferry", "/help"),
        ("hello", "only takes commands"),
    ],
)
def test_bad_input_gets_a_sentence(telegram, me, typed, remedy):
    assert remedy in telegram.ask(me, typed).text


def test_start_asks_the_time_zone_and_takes_a_button_or_a_city(telegram, me):
    question = telegram.ask(me, "/start")
    assert "time zone?" in question.text
    assert "Africa/Nairobi" in telegram.ask(me, "nairobi").text
    telegram.press(me, question.buttons["New York"])
    telegram.wait_for(me, "America/New_York")
    telegram.ask(me, "/settings quiet 23-6")
    assert "Quiet hours: 23:00–06:00" in telegram.ask(me, "/settings").text


def test_subscribing_confirms_the_reading_and_the_sources_and_previews_the_last_day(telegram, town, me):
    town.post("Lighthouse keeper rescues two sailors off Cape Orrin, coastguard says #lighthouse", age=5 * 3600)
    confirmation = telegram.ask(me, "/subscribe #lighthouse, cape -“model kit”").text
    assert "the hashtag “lighthouse”; or the word “cape”, without the phrase “model kit”" in confirmation
    assert "Collected from mastodon 127.0.0.1" in confirmation
    preview = telegram.wait_for(me, "Lighthouse keeper rescues two sailors")
    story = preview.buttons["Mute 1"].split()[1]
    told = telegram.ask(me, f"/story {story}").text
    assert told.index("What we know now") < told.index("Earliest post collected")
    telegram.press(me, preview.buttons["Mute 1"])
    telegram.wait_for(me, f"Muted story {story}")
    assert {"#lighthouse,", story} <= set(telegram.ask(me, "/list").text.split())
    [button] = telegram.ask(me, "/unsubscribe").buttons.values()
    telegram.press(me, button)
    telegram.wait_for(me, "Unsubscribed")
    assert "No subscriptions" in telegram.ask(me, "/list").text


def test_summarize_fetches_a_hashtag_and_answers_with_linked_points_and_a_cloud(telegram, town, me):
    for text in ("Floodwater closes Tarn railway station, operator says", "Soldiers stack sandbags along Tarn river"):
        town.post(f"{text} #tarnflood")
    summary = telegram.ask(me, "/summarize #tarnflood 6h")
    assert "2 posts" in summary.text and "Floodwater closes Tarn railway station" in summary.text
    assert "Keyphrases:" in summary.text and summary.links[0].startswith("https://town.example/statuses/")
    assert (me, "typing") in telegram.actions
    assert eventually(lambda: telegram.to(me)[1:])[0].photo.startswith(b"\x89PNG")


def test_status_shows_the_sources_and_no_other_chats_query(telegram, me):
    telegram.ask(me, "/subscribe #secretprobe")
    telegram.ask(199, "/mute 2h")
    status = telegram.ask(199, "/status").text
    assert "Collecting" in status and "mastodon 127.0.0.1" in status and "muted until" in status
    assert "secretprobe" not in status
    assert "back on" in telegram.ask(199, "/unmute").text


def test_an_edited_command_is_not_run_again(telegram, me):
    telegram.update("edited_message", telegram.message(me, text="/subscribe edited", edit_date=1))
    assert "No subscriptions" in telegram.ask(me, "/list").text


def test_a_name_or_a_command_copied_from_a_message_works(telegram, me):
    name = markup.text("@zoe@town.example")
    assert "Muted @zoe@town.example" in telegram.ask(me, f"/mute {name}").text
    assert "from:zoe@town.example." in telegram.ask(me, f"/subscribe from:{name[1:]}").text
    telegram.wait_for(me, "No stories")
    assert "Subscriptions" in telegram.ask(me, markup.text("/list")).text
