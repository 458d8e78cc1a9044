from bot.markup import plain
from bot.messages import render
from engine.notices import Recovery
from tests.bot.bulletins import bulletin, item
from tests.servers.loopback import eventually
from tests.servers.telegram import HANG_UP, flood
from tests.servers.telegram_html import Refused


def drained(bot, chat):
    eventually(lambda: not bot.unsent(chat))
    return [sent.text for sent in bot.telegram.to(chat)]


def back(source):
    return f"✅ {source} is working again."


def test_a_flood_wait_is_kept_and_a_failing_chat_delays_no_other(bot, telegram, me):
    telegram.mishaps[190].append(flood(3600))
    telegram.mishaps[191].append(Refused(500, "Internal Server Error"))
    telegram.mishaps[me].append(flood(1))
    for chat in (190, 191, me):
        bot.queue(chat, Recovery("first"), Recovery("second"))
    assert drained(bot, me) == drained(bot, 191) == [back("first"), back("second")]
    assert (telegram.to(190), bot.unsent(190)) == ([], 2)


def test_a_blocked_chat_keeps_its_messages_until_it_unblocks(bot, telegram, me):
    telegram.blocked.add(me)
    bot.queue(me, Recovery("kept"))
    eventually(lambda: f"Chat {me} is paused" in bot.log)
    telegram.set_membership(me, True)
    assert drained(bot, me) == [back("kept")]


def test_messages_follow_a_group_that_has_migrated(bot, telegram, me, group):
    telegram.ask(group, "/admit", me)
    telegram.migrated[group] = new = group - 5000
    bot.queue(group, Recovery("moved"))
    telegram.wait_for(new, back("moved"))
    assert "No subscriptions" in telegram.ask(new, "/list", 902).text


def test_a_send_of_unknown_outcome_is_repeated_once_and_then_owned_up_to(bot, telegram, me):
    telegram.mishaps[me].extend([HANG_UP, HANG_UP])
    bot.queue(me, Recovery("doubtful"))
    first, second, apology = drained(bot, me)
    assert first == second == back("doubtful") and "may not have reached" in apology


def test_a_long_bulletin_resumes_at_the_message_that_failed(bot, telegram, me):
    long = bulletin(*(item(f"Report {number} " + "word " * 70) for number in range(12)))
    telegram.mishaps[me].extend([None, Refused(502, "Bad Gateway")])
    bot.queue(me, long)
    assert drained(bot, me) == [plain(page.html) for page in render(long)]
    assert len(telegram.to(me)) == 2


def test_markup_that_telegram_refuses_goes_as_plain_text(bot, telegram, me):
    telegram.mishaps[me].append(Refused(400, "Bad Request: can't parse entities"))
    bot.queue(me, Recovery("plain"))
    assert drained(bot, me) == [back("plain")]
