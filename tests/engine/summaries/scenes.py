"""An invented fire, as it might be posted about."""

from tests.builders import post, reposts

FACTS = (
    "Firefighters are battling a large blaze at the Kesh grain depot",
    "Harbour Road is closed in both directions because of thick smoke",
    "Two schools near the depot have been moved to the town hall, the council says",
    "Ferries to Orlu island are suspended until the evening",
    "Investigators are examining a faulty grain dryer as the likely cause",
)
SPAM = "WIN a free phone! Click here and subscribe for our giveaway"
CHATTER = ("omg I can't believe this lol", "Praying for you all, so sad", "He said it was going to be fine in the end")


def fire():
    """Five facts, each told three ways, among reposts, spam and chatter."""
    posts = []
    for minute, fact in enumerate(FACTS):
        told = [f"{fact} #KeshFire", f"BREAKING: {fact} https://news.example/{minute} #KeshFire #Kesh"]
        posts += [post(text, minute) for text in [*told, f"{fact}, local radio reports #keshfire"]]
    posts += reposts(posts[1], 60, minute=10)
    posts += [post(f"{SPAM} {number} #KeshFire", 20) for number in range(40)]
    return posts + [post(f"{text} #KeshFire", 30) for text in CHATTER for _ in range(10)]


def shared(text, minute, times, **fields):
    original = post(f"{text} #KeshFire", minute, **fields)
    return [original, *reposts(original, times)]
