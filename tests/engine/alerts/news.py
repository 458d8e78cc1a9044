"""Invented news from the town of Kesh. No two of these are one story."""

from tests.builders import post

FERRY = "Ferry Marrow Star runs aground outside Kesh harbour, coastguard says"
FERRY_AGAIN = "Coastguard says the ferry Marrow Star has run aground outside Kesh harbour"
FERRY_LATER = "Tugs tow ferry Marrow Star to a repair dock as divers inspect its damaged hull, officials say"
REPORTS = [
    "Kesh council approves a tram line to the airport, mayor announces",
    "Wildfire forces closure of mountain road north of Kesh, rangers say",
    "Teachers union calls a strike over pensions in Kesh, spokesman says",
    "Kesh museum recovers a stolen bronze statue, curator confirms",
    "Hospital opens a cancer ward for children in Kesh, ministry says",
    "Judge orders retrial of Kesh banker accused of fraud, lawyers say",
    "Storm cuts electricity to villages around Kesh, utility reports",
    "Kesh brewery recalls bottled cider over glass fragments, regulator says",
    "Archaeologists unearth a Roman mosaic under Kesh market, university says",
    "Kesh Rovers sack their football coach after relegation, chairman confirms",
]


def crowd(minute, accounts=12):
    """Two reports of the ferry, and enough reposts to make so many accounts."""
    first, second = post(FERRY, minute), post("Passengers evacuated as ferry Marrow Star runs aground at Kesh", minute)
    return [first, second, *(post("", minute).reposting(first) for _ in range(accounts - 2))]
