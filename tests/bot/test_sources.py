from bot import access
from tests.servers.site import Site, feed, opml

MEMBER = 931


def test_only_the_owner_changes_sources_and_never_from_a_file(telegram, me, group, tmp_path):
    with Site() as site:
        site.pages["/s3cret"] = feed("Ledger &lt;b&gt;")
        address = f"{site.url}/s3cret"
        (file := tmp_path / "feeds.opml").write_text(opml(Ledger=address))
        telegram.admins[group].add(MEMBER)
        telegram.ask(group, "/admit", me)
        assert telegram.ask(group, f"/sources add {address}", MEMBER).text == access.OWNER_ONLY
        assert telegram.press(group, f"sources add {address}", MEMBER) == access.OWNER_ONLY
        assert "no file is read" in telegram.ask(me, f"/sources add {file}").text
        assert "no web address" in telegram.ask(me, f"/sources add {file.as_uri()}").text
        assert site.requests == []
        assert "Added 'Ledger <b>'" in telegram.ask(me, f"/sources add {address}").text
        assert "Ledger <b>: rss, added" in telegram.ask(me, "/sources").text
        assert "Ledger <b>" in telegram.ask(me, "/status").text
        assert telegram.ask(group, "/sources remove Ledger <b>", MEMBER).text == access.OWNER_ONLY
        assert telegram.ask(me, "/sources remove Ledger <b>").text == "Removed 'Ledger <b>'."
    assert telegram.to(me, "s3cret") == []
