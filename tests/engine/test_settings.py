import re
from pathlib import Path

import msgspec
import pytest

from engine import Settings, SettingsError
from engine.sources.registry import KINDS

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "config.toml").write_bytes(text.encode(encoding))
    return Settings.load(tmp_path / "config.toml")


def test_example_holds_the_defaults():
    assert Settings.load(EXAMPLE) == Settings()


def test_example_shows_every_setting():
    example = EXAMPLE.read_text("utf-8")
    tables = [field.default for field in msgspec.structs.fields(Settings) if isinstance(field.default, msgspec.Struct)]
    for name in {name for model in (Settings, *tables, *KINDS.values()) for name in model.__struct_fields__}:
        assert re.search(rf"^(# )?({name} =|\[+{name}\])", example, re.MULTILINE), name


def test_example_is_valid_with_its_optional_lines_switched_on(tmp_path):
    settings = load(tmp_path, re.sub(r"(?m)^# (?=\w+ = |\[\[)", "", EXAMPLE.read_text("utf-8")))
    assert {source.kind for source in settings.sources} == KINDS.keys()
    assert settings.trusted == str(tmp_path / "trusted.txt")


def test_path_in_the_home_of_nobody_is_a_mistake_and_no_crash(tmp_path):
    with pytest.raises(SettingsError, match="trusted = '~no-such-user/list' begins with no known home"):
        load(tmp_path, 'trusted = "~no-such-user/list"')


def test_no_file_is_needed(monkeypatch):
    monkeypatch.delenv("WIREDESK_CONFIG")
    assert Settings.load().slot_seconds == 900


def test_file_saved_by_notepad_reads_like_a_clean_one(tmp_path):
    settings = load(tmp_path, 'slot = "1h"\r\n[twibing]\r\nfollowers = 10\r\n', "utf-8-sig")
    assert (settings.slot_seconds, settings.twibing.followers) == (3600, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('slots = "5m"', "no setting 'slots'; try 'slot'"),
        ("[twibing]\nfolowers = 1", "no setting 'twibing.folowers'; try 'followers'"),
        ('slot = "2s"', "5s to 24h"),
        ('language = "French"', "'French' names no language"),
        ('language = "fr"\ncountry = "Canada"', "such as fr or fr-CA"),
        ('country = "CA"', "country needs a language"),
        ("slot = 15", "'slot' is wrong"),
        ("[twibing]\nmerge = 2", "'twibing.merge' is wrong"),
        ('watch = ["-drill"]', "too wide"),
        ('[[sources]]\nkind = "mastadon"', "source 1 has kind = 'mastadon'; try 'mastodon'"),
        ('[[sources]]\nkind = "x"\ntokn = "a"', "no setting 'sources.tokn'; try 'token'"),
        ('[[sources]]\nkind = "rss"', "url"),
        ('[[sources]]\nkind = "rss"\nurl = "file:///etc/hosts"', "no web address"),
        ('[[sources]]\nkind = "mastodon"\nevery = "0.5s"', "1s or more"),
        ('[sources]\nkind = "mastodon"', "two pairs of brackets"),
        ("slot = 15m", "not valid TOML.*line 1"),
    ],
)
def test_mistake_is_named(tmp_path, text, message):
    with pytest.raises(SettingsError, match=message):
        load(tmp_path, text)


def test_named_file_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREDESK_CONFIG", str(tmp_path / "gone.toml"))
    with pytest.raises(SettingsError, match=r"gone\.toml"):
        Settings.load()
