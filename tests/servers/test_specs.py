"""The loopback servers, and what the sources ask of them, against the services' own descriptions.

The descriptions cannot be redistributed, so these tests run only where a copy lies beside the checkout.
"""

import json
import os
from pathlib import Path

import jsonschema
import pytest

from tests.servers import x
from tests.servers.bluesky import POSTS, REPOSTS, V2, BlueskyServer
from tests.servers.mastodon import MastodonServer

SHARED = Path(os.environ.get("WIREDESK_SHARED", Path(__file__).parents[3] / "shared"))
needs_descriptions = pytest.mark.skipif(not (SHARED / "specs").is_dir(), reason="the descriptions are not here")
pytestmark = needs_descriptions


def load(name):
    return json.loads((SHARED / name).read_text("utf-8"))


@pytest.mark.parametrize(("noun", "version"), [("tweet", "2.159"), ("post", "2.167")])
def test_x_accepts_and_answers_only_what_its_description_has(noun, version):
    spec = load(f"specs/x/openapi-{version}-{noun}-names.json")
    search = spec["paths"]["/2/tweets/search/recent"]["get"]
    parameters = [
        spec["components"]["parameters"][p["$ref"].split("/")[-1]] if "$ref" in p else p for p in search["parameters"]
    ]
    schemas = {parameter["name"]: parameter["schema"] for parameter in parameters}
    assert schemas.keys() >= x.PLAIN
    for name, values in (x.ACCEPTED[noun] | x.EXPANDED).items():
        assert values <= set(schemas[name]["items"]["enum"])
    server = x.XServer(noun)
    reply = server.reply([server.post("Short"), server.post("Long " * 70)])
    schema = search["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.Draft7Validator(schema | {"components": spec["components"]}).validate(reply)
    assert reply["data"][1].keys() <= spec["components"]["schemas"][noun.title()]["properties"].keys()


def assert_fits(value, lexicon, name="main"):
    definition = load(f"specs/bluesky/lexicons/{lexicon.replace('.', '/')}.json")["defs"][name]
    definition = definition.get("record", definition)
    assert set(definition["required"]) <= value.keys() - {"$type"} <= definition["properties"].keys()


def test_bluesky_sends_what_the_lexicons_have():
    server = BlueskyServer()
    uri = server.post("Hello")
    server.repost(uri, "bob")
    view = server.view(uri)
    server.delete(uri)
    server.close_account("ann", "deleted")
    payloads = [server.frame(place)["payload"] for place in range(4)]
    for payload in payloads:
        assert_fits(payload, V2, payload["$type"].partition("#")[2])
    assert_fits(payloads[0]["record"], POSTS)
    assert_fits(payloads[1]["record"], REPOSTS)
    assert_fits(view, "app.bsky.feed.defs", "postView")
    server.label("ann", "spam")
    assert_fits(server.profile("did:plc:ann"), "app.bsky.actor.defs", "profileViewDetailed")
    assert_fits(server.profile("did:plc:ann")["labels"][0], "com.atproto.label.defs", "label")


def test_jetstream_1_and_mastodon_send_only_fields_that_were_recorded():
    bluesky, mastodon = BlueskyServer(1), MastodonServer()
    bluesky.post("Hello")
    recorded = json.loads((SHARED / "data/formats/bluesky-jetstream/golden_v1.jsonl").read_text("utf-8").split("\n")[0])
    assert (bluesky.frame(0).keys(), bluesky.frame(0)["commit"].keys()) == (recorded.keys(), recorded["commit"].keys())
    status, recorded = (
        mastodon.statuses[mastodon.post("Hi")],
        load("data/formats/mastodon/rtoot_hashtag_default.json")[0],
    )
    assert status.keys() <= recorded.keys()
    assert status["account"].keys() <= recorded["account"].keys()
