import pytest

from tests.servers.site import Site, feed, page
from tests.tui.app.driving import opened_on

pytestmark = pytest.mark.anyio


async def test_a_source_is_added_collected_and_removed(path):
    with Site() as site:
        site.pages |= {"/": page("/a.xml"), "/a.xml": feed("[b]Ledger", "Ferry runs aground")}
        async with opened_on(path, settle=False) as user:
            await user.see("Welcome")
            await user.press("escape", "E")
            await user.see("No source is in use")
            await user.answer("a", f"{site.url}/gone")
            await user.see("404 Not Found")
            await user.answer(None, site.url)
            await user.see("Added '[b]Ledger'", "a feed with 1 entry")
            await user.press("escape")
            await user.see("[b]Ledger · rss · 127.0.0.1 · added")
            await user.until(lambda: user.desk.status.status.posts == 1)
            await user.press("x")
            await user.see("No source is in use")
            await user.press("escape")
            await user.see("No sources")
