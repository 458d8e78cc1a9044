import msgspec
import pytest

import engine.settings
from engine import Collector, InputError, Settings, SourceList
from engine.formats.feed_lists import ListedFeed
from engine.sources import connections, presets
from engine.sources.discovery import feed_list
from engine.sources.edition import Edition
from engine.sources.feeds import FeedSettings
from engine.store.database import open_database
from tests.servers.feeds import FeedServer
from tests.servers.loopback import eventually
from tests.servers.mastodon import MastodonServer
from tests.servers.site import Site, feed, opml, page

FERRY, BRIDGE = "Ferry runs aground outside Kesh", "Bridge closed after flood"


@pytest.fixture
def site(room):
    site = room.enter_context(Site())
    site.pages |= {"/a.xml": feed("Ledger", FERRY), "/b.xml": feed("Courier", BRIDGE), "/search": feed("Results")}
    return site


@pytest.fixture
def sources(room):
    return SourceList(room.path, room.settings)


@pytest.fixture
def defaults(room, site, monkeypatch):
    """A desk without settings, whose default sources and presets are on loopback."""
    search = f"{site.url}/search?q={{query}}&".replace("127.0.0.1", "localhost")
    listed = (FeedSettings(url=f"{search}hl=en"), FeedSettings(url=f"{site.url}/a.xml"))
    monkeypatch.setattr(engine.settings, "DEFAULT_SOURCES", listed)

    def country(code, **outlets):
        return {"names": [], "search": f"hl={code}", "outlets": outlets}

    languages = {
        "en": {"names": ["English"], "countries": {"US": country("en")}},
        "fr": {
            "names": ["French"],
            "countries": {"FR": country("fr", Courier=f"{site.url}/b.xml"), "CA": country("ca")},
        },
    }
    table = msgspec.convert({"search": search, "languages": languages}, presets._Presets)
    monkeypatch.setattr(presets, "_presets", lambda: table)
    return SourceList(room.path, Settings(sources=listed))


def names(sources):
    return [source.name for source in sources.in_use()]


def test_a_feed_is_tried_named_and_added_once(sources, site):
    addition = sources.add(f" {site.url}/a.xml ")
    assert list(map(str, addition.trials)) == ["Ledger: it is a feed with 1 entry."]
    assert addition.summary == "Added 'Ledger'."
    assert sources.add(f"{site.url}/a.xml/").summary == "Added nothing. 'Ledger' was in use already."
    assert names(sources) == ["Ledger"] and len(site.requests) == 1


@pytest.mark.parametrize(
    "pages",
    [
        {"/": page("javascript:x", "/gone.xml", "a.xml", "b.xml")},
        {"/": page(), "/rss.xml": feed("Ledger", FERRY)},
        {"/": 403, "/feed": feed("Ledger", FERRY)},
    ],
    ids=["named", "at a usual path", "home page refused"],
)
def test_a_home_page_leads_to_its_feed(room, sources, site, pages):
    site.pages |= pages
    assert sources.add(site.url).summary == "Added 'Ledger'."
    room.once()
    assert room.texts() == [FERRY]


def test_a_mastodon_server_is_recognized_unless_it_hides_its_hashtags(room, sources):
    town = room.enter_context(MastodonServer())
    town.hashtags_are_public = False
    with pytest.raises(InputError, match="only to its members"):
        sources.add(town.url)
    town.hashtags_are_public = True
    town.post("#flood in Kesh")
    assert [source.settings.kind for source in sources.add(town.url).added] == ["mastodon"]
    assert [fetched.posts for fetched in room.fetch("#flood")] == [1]


@pytest.mark.parametrize(
    ("what", "reason"),
    [
        ("{url}/gone?key=s3cret", "404 Not Found; check the address"),
        ("{url}/about?key=s3cret", "no feed and names none"),
        ("{url}/stale", "names a feed, but it answered 404"),
        ("{url}/empty.opml", "0 feeds"),
        ("file:///s3cret.opml", "no web address"),
        ("http://[s3cret", "no web address"),
        ("@ann@town.example", "watch from:ann@town.example"),
        ("missing.opml", "no web address, preset or file"),
        ("", "no web address, preset or file"),
        ("fi", "no preset for 'fi'"),
    ],
)
def test_a_mistake_adds_nothing_and_repeats_no_key(sources, site, what, reason):
    site.pages |= {"/about": page(), "/stale": page("/gone.xml"), "/empty.opml": opml()}
    with pytest.raises(InputError, match=reason) as error:
        sources.add(what.format(url=site.url), files=True)
    assert "s3cret" not in str(error.value) and names(sources) == []


def test_a_title_that_repeats_the_key_is_no_name(sources, site):
    site.pages["/k3y4you99/rss"] = feed("Private feed k3y4you99")
    assert sources.add(f"{site.url}/k3y4you99/rss").summary == "Added 'rss 127.0.0.1'."


def test_a_list_keeps_what_works_or_may_and_is_removed_whole(room, sources, site):
    site.pages["/down"] = 503
    paths = {"One": "a.xml", "Again": "a.xml", "Two": "b.xml", "Gone": "gone", "Down": "down"}
    file = room.folder / "my feeds.opml"
    file.write_text(opml(**{name: f"{site.url}/{path}" for name, path in paths.items()}, Local="file:///a.xml"))
    with pytest.raises(InputError, match="no file is read"):
        sources.add(str(file))
    summary = sources.add(str(file), files=True).summary
    assert (
        summary
        == "Added 3 sources. 1 source did not answer, and will be tried again. Left out 2 sources that cannot be used."
    )
    assert names(sources) == ["One", "Two", "Down"]
    assert len(sources.remove(str(file))) == 3 and names(sources) == []


@pytest.fixture
def office(room, monkeypatch):
    """A second server, which as `localhost` counts as private, while 127.0.0.1 counts as public."""
    office = room.enter_context(FeedServer())

    async def resolve(host):
        return ["::1" if host == "localhost" else host]

    monkeypatch.setattr(connections, "resolve", resolve)
    monkeypatch.setattr(connections, "is_public", lambda address: address == "127.0.0.1")
    office.feed = f"{office.url}/feed".replace("127.0.0.1", "localhost")
    return office


def test_a_public_page_or_list_leads_to_no_private_address(sources, site, office):
    site.pages |= {"/": page(office.feed), "/list": opml(Office=office.feed, One=f"{site.url}/a.xml")}
    with pytest.raises(InputError, match="private address"):
        sources.add(site.url)
    assert "private address" in sources.add(f"{site.url}/list").trials[0].detail
    assert [(source.name, source.settings.public_only) for source in sources.in_use()] == [("One", True)]
    assert office.requests == []


def test_a_file_may_name_no_private_address_but_this_computer():
    hosts = {"127.0.0.1": False, "localhost:81": False, "10.0.0.7": True, "a.example": True, "localhost.example": True}
    listed = feed_list([ListedFeed("", f"http://{host}/") for host in hosts], from_public_host=None)
    assert [source.public_only for source in listed.sources] == list(hosts.values())


def test_a_running_collector_takes_up_changes_and_leaves_the_rest_alone(room, site):
    kept = room.add("rss", FeedServer(), "/feed", every="1h")
    sources, town = SourceList(room.path, room.settings), room.enter_context(MastodonServer())
    room.watch("#flood")
    with room.collecting():
        eventually(lambda: kept.requests)
        sources.add(town.url)
        eventually(lambda: town.asked("/flood"))
        sources.remove("mastodon")
        sources.add(f"{site.url}/a.xml")
        eventually(lambda: room.texts() == [FERRY])
        assert len(kept.requests) == 1
        room.watch("#storm")  # wakes every runner
        sources.add(f"{site.url}/b.xml")
        eventually(lambda: len(room.texts()) == 2)
    assert town.asked("/storm") == []
    with pytest.raises(InputError, match="listed in the settings file"):
        sources.remove("rss 127.0.0.1")


def test_adding_keeps_the_defaults_which_can_be_removed_and_brought_back(room, defaults, site):
    defaults.add(f"{site.url}/b.xml")
    assert names(defaults) == ["rss localhost", "rss 127.0.0.1", "Courier"]
    with pytest.raises(InputError, match="any of 2 sources"):
        defaults.remove("127.0.0.1")
    with pytest.raises(InputError, match="try 'Courier'"):
        defaults.remove("Curier")
    defaults.remove("RSS 127.0.0.1")
    Collector(room.path, Settings(sources=engine.settings.DEFAULT_SOURCES)).run(once=True)
    assert room.texts() == [BRIDGE]
    defaults.add("rss 127.0.0.1")
    assert [source.origin for source in defaults.in_use()] == ["default", "default", "added"]


def test_a_name_stays_when_its_namesake_goes(sources, site):
    site.pages["/c.xml"] = feed("Ledger")
    sources.add(f"{site.url}/a.xml")
    sources.add(f"{site.url}/c.xml")
    sources.remove("Ledger")
    assert names(sources) == ["Ledger (2)"]


@pytest.mark.parametrize("address", ["https://courier.example/fr", "courier.example/news/fr-FR"])
def test_an_address_that_ends_in_a_language_does_not_remove_its_preset(defaults, address):
    defaults.add("fr")
    with pytest.raises(InputError, match="No source in use has that name"):
        defaults.remove(address)
    assert "Courier" in names(defaults)


def test_the_first_preset_gives_the_desk_its_language(defaults):
    assert defaults.add("French").summary == "Added 2 sources. Stories are now headed in French where they can be."
    assert names(defaults) == ["rss localhost", "rss 127.0.0.1", "Google News fr-FR", "Courier"]
    assert "still French" in defaults.add("en").summary
    assert defaults.edition() == Edition("fr")
    assert len(defaults.remove("fr")) == 2


def test_the_desks_country_chooses_among_a_languages_presets(defaults):
    defaults.set_edition(Edition("en", "CA"))
    assert [source.origin for source in defaults.add("fr").added] == ["preset fr-CA"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Edition("fr", "FR"), ["rss 127.0.0.1", "Google News fr-FR", "Courier"]),
        (Edition("en", "US"), ["rss localhost", "rss 127.0.0.1"]),
        (Edition("fi"), ["rss localhost", "rss 127.0.0.1"]),
        (None, ["rss localhost", "rss 127.0.0.1"]),
    ],
    ids=str,
)
def test_the_first_run_sets_the_search_asks_no_source_and_happens_once(defaults, site, answer, expected):
    assert defaults.is_first_run()
    defaults.begin(answer)
    assert (names(defaults), defaults.edition(), defaults.is_first_run()) == (expected, answer, False)
    assert site.requests == []


def test_a_desk_that_is_set_up_or_has_collected_has_no_first_run(room, defaults, sources):
    listed = engine.settings.DEFAULT_SOURCES
    assert not sources.is_first_run()
    assert not SourceList(room.path, Settings(sources=listed, language="de")).is_first_run()
    Collector(room.path, Settings(sources=listed)).run(once=True)
    assert not defaults.is_first_run()


def test_a_damaged_source_costs_no_other(room, sources, site):
    sources.add(f"{site.url}/a.xml")
    sources.add(f"{site.url}/b.xml")
    db = open_database(room.path)
    with db.conn:
        db.execute("UPDATE added_sources SET settings = replace(settings, 'http', 'x') WHERE rowid = 1")
    db.close()
    assert names(sources) == ["Courier"]
    assert sources.add(f"{site.url}/a.xml").added
