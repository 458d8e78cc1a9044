"""The loopback Bot API against Telegram's own description of it, where a copy lies beside the checkout."""

import httpx
import pytest

from tests.servers.telegram import METHODS, TelegramServer
from tests.servers.test_specs import load, needs_descriptions

pytestmark = needs_descriptions

PRIMITIVES = {"Integer": int, "String": str, "Boolean": bool}


@pytest.fixture(scope="module")
def spec():
    return load("specs/telegram/bot-api-10.1.json")


def conforms(spec, value, name):
    if name in PRIMITIVES:
        return type(value) is PRIMITIVES[name]
    if name.startswith("Array of "):
        return all(conforms(spec, each, name.removeprefix("Array of ")) for each in value)
    if subtypes := spec["types"][name].get("subtypes"):
        return any(conforms(spec, value, subtype) for subtype in subtypes)
    fields = {field["name"]: field for field in spec["types"][name]["fields"]}
    return {key for key in fields if fields[key]["required"]} <= value.keys() <= fields.keys() and all(
        any(conforms(spec, value[key], kind) for kind in fields[key]["types"]) for key in value
    )


def test_it_requires_and_accepts_only_what_telegram_does(spec):
    for method, (required, optional) in METHODS.items():
        fields = {field["name"]: field["required"] for field in spec["methods"][method].get("fields", [])}
        assert set(required.split()) == {name for name in fields if fields[name]}
        assert set(optional.split()) <= fields.keys()


def test_it_answers_in_telegrams_shapes(spec):
    with TelegramServer() as telegram:
        telegram.channels.add(-2)
        telegram.admins[-1].add(7)
        telegram.type(7, "/list")
        telegram.type(-1, "/list", 7, topic=5)
        telegram.type(-1, "/list", by=-1)
        telegram.type(-2, "/list")
        telegram.set_membership(8, False)
        telegram.push_button(7, "list")
        calls = [
            ("getMe", {}),
            ("getUpdates", {}),
            ("getChatAdministrators", {"chat_id": -1}),
            ("getChatMember", {"chat_id": -1, "user_id": 8}),
            ("sendMessage", {"chat_id": -1, "text": "Hello", "message_thread_id": 5}),
        ]
        for method, fields in calls:
            result = httpx.post(f"{telegram.url}/bot{telegram.TOKEN}/{method}", data=fields).json()["result"]
            assert result and conforms(spec, result, spec["methods"][method]["returns"][0]), result
