from tests.servers.loopback import eventually


def tap(telegram, chat, message, label, by=None):
    before = len(telegram.to(chat))
    telegram.press(chat, message.buttons[label], by)
    return eventually(lambda: [sent for sent in telegram.to(chat)[before:] if not sent.photo])[0]


def test_a_pushed_story_opens_and_each_of_its_buttons_answers(telegram, town, me):
    telegram.ask(me, "/subscribe #orrinquay")
    telegram.wait_for(me, "No stories")
    town.post("Crane collapses onto a barge at Orrin quay, harbour police say #orrinquay", by="ann@town.example")
    card = tap(telegram, me, telegram.wait_for(me, "Crane collapses"), "Open 1")
    assert "What we know now" in card.text
    assert list(card.buttons) == ["Timeline", "Summary", "Who was first", "Follow", "Mute"]
    story = card.buttons["Follow"].split()[1]
    for label in ("Timeline", "Who was first", "Summary"):
        answer = tap(telegram, me, card, label)
        assert label in answer.text and "Crane collapses" in answer.text
    assert "at once" in tap(telegram, me, card, "Follow").text
    eventually(lambda: any(sent.photo for sent in telegram.to(me)))
    listed = telegram.ask(me, "/list")
    assert f"Following\n1. {story} Crane collapses" in listed.text
    assert "No longer following" in tap(telegram, me, listed, "Unfollow 1").text

    assert "Trusting @ann@town.example" in telegram.ask(me, "/trust @Ann@town.example").text
    found = telegram.ask(me, "/search crane barge")
    assert "(trusted)" in found.text and found.buttons == {"Open 1": f"open {story}"}
    assert "No longer trusting" in telegram.ask(me, "/untrust ann@town.example").text
    assert "(trusted)" not in telegram.ask(me, "/search crane barge").text
    assert f"Summary of story {story}" in telegram.ask(me, f"/summarize {story}").text


def test_a_subscriptions_pace_is_set_by_button_or_by_words(telegram, me):
    subscribed = telegram.ask(me, "/subscribe tarn news")
    telegram.wait_for(me, "No stories")
    assert "news, at once" in tap(telegram, me, subscribed, "At once").text
    assert "every match, daily at 07:00" in telegram.ask(me, "/pace Tarn news all daily 7").text
    assert "tarn news – every match, daily at 07:00" in telegram.ask(me, "/list").text
    assert "'weekly' is not a pace" in telegram.ask(me, "/pace tarn news weekly").text
    assert "news, every 5s" in telegram.ask(me, "/pace tarn news default news").text
    assert "already ended" in tap(telegram, 198, subscribed, "Hourly").text


def test_in_a_group_only_admins_follow_and_the_trusted_list_is_not_shown(telegram, me, group):
    telegram.ask(group, "/admit", by=me)
    assert "admins" in telegram.press(group, "follow k3f9x2m7qa", 5)
    assert "owner" in telegram.ask(group, "/trust @ann", by=5).text
    assert "only in a private chat" in telegram.ask(group, "/trust", by=me).text
