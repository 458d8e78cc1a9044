import pytest

from engine.post import RSS, Author, Post


def account(site, path="/1"):
    return Post("1", "Quay floods", RSS, Author(site), url=f"https://{site}{path}").account


@pytest.mark.parametrize(
    "sites",
    [
        ("bbc.com", "bbc.co.uk", "feeds.bbci.co.uk", "m.bbc.com"),
        ("cnn.com", "edition.cnn.com", "arabic.cnn.com"),
        ("elpais.com", "english.elpais.com"),
        ("kesh.example", "sport.kesh.example"),
        ("ann.substack.com", "m.ann.substack.com"),
    ],
)
def test_an_outlet_is_one_account(sites):
    assert len(set(map(account, sites))) == 1


def test_separate_publishers_are_separate_accounts():
    platforms = ("substack.com", "blogspot.com", "medium.com", "github.io", "wordpress.com")
    sites = [f"{name}.{platform}" for platform in platforms for name in ("ann", "bob")]
    sites += ["ann.co.uk", "bob.co.uk", "abc.es", "abc.net.au", "10.0.0.1", "10.1.0.1", "Kesh Radio", "St. Kesh Radio"]
    assert len(set(map(account, sites))) == len(sites)


def test_a_publisher_may_be_a_path():
    assert account("medium.com", "/@ann/1") == account("medium.com", "/@ann/2") != account("medium.com", "/@bob/1")


def test_a_handle_that_is_a_domain_is_no_outlet():
    accounts = {Post("1", "Quay floods", "bluesky", Author(f"{name}.kesh.example")).account for name in ("ann", "bob")}
    assert len(accounts) == 2
