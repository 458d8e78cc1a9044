import pytest

from engine.paths import cache_path
from engine.text.unpacked import unpacked

TABLE = list(range(500))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return cache_path()


def test_a_table_is_unpacked_once_for_each_source():
    assert unpacked("words", b"old", list[int], lambda: TABLE) == TABLE
    assert unpacked("words", b"old", list[int], pytest.fail) == TABLE
    assert unpacked("words", b"new", list[int], lambda: [7]) == [7]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda kept: kept[:-9], lambda kept: bytes(len(kept))])
def test_a_damaged_table_is_made_again(folder, damage):
    unpacked("words", b"", list[int], lambda: TABLE)
    [file] = folder.iterdir()
    file.write_bytes(damage(whole := file.read_bytes()))
    assert unpacked("words", b"", list[int], lambda: TABLE) == TABLE
    assert file.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.write_text("a file in the folder's place")
    assert unpacked("words", b"", list[int], lambda: TABLE) == TABLE


def test_languages_and_stories_are_the_same_from_the_cache(wiredesk, tmp_path, folder):
    texts = ["Le pont est fermé depuis ce matin", "Хор выиграл большой конкурс", "Die Fähre wird verkauft"]
    (posts := tmp_path / "posts.txt").write_text("\n".join(texts), "utf-8")
    first = wiredesk("stories", "--from", posts, "--all", "--json").json
    assert {story["lang"] for story in first} == {"fr", "ru", "de"} and len(list(folder.iterdir())) == 4
    assert wiredesk("stories", "--from", posts, "--all", "--json").json == first
