"""Telling formats apart, unpacking, and what a bad file costs."""

import bz2
import gzip
import json
import lzma
import tracemalloc

import pytest

from engine import InputError
from engine.formats.files.opening import MAX_RECORD_LENGTH
from tests.engine.formats import samples
from tests.engine.formats.samples import TEXTS, WRITERS, items, read, write_json, write_records, write_text

ONE, TWO, THREE = ITEMS = items()
NOT_OF_X = ("plain", "bluesky", "jetstream", "mastodon", "telegram", "lines", "sheet", "feed")
NOT_OF_X += ("telethon", "reddit", "instagram", "tiktok")


def texts(path):
    return [post.text for post in read(path)[0]]


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_posts_that_were_written(tmp_path, name):
    posts, rejections = read(WRITERS[name](tmp_path / name, ITEMS))
    assert [post.text for post in posts] == TEXTS
    assert (rejections.count, rejections.notes) == (0, [])
    if name != "lines.txt":
        assert [post.created_at for post in posts] == [item.time for item in ITEMS]
    if not name.startswith(NOT_OF_X):
        assert [post.key for post in posts] == [f"x:{item.id}" for item in ITEMS]
        assert posts[0].author.handle == "reader0"


@pytest.mark.parametrize("name", WRITERS)
def test_content_decides_even_when_gzipped_under_no_name(tmp_path, name):
    path = WRITERS[name](tmp_path / name, ITEMS)
    (tmp_path / "download").write_bytes(gzip.compress(path.read_bytes()))
    assert read(tmp_path / "download")[0] == read(path)[0]


@pytest.mark.parametrize("name", ["plain.jsonl", "v1-array.json", "telegram.json", "twarc.csv", "lines.txt"])
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_marks_and_line_ends_change_nothing(tmp_path, name, encoding, line_end):
    path = WRITERS[name](tmp_path / name, ITEMS)
    clean = read(path)[0]
    path.write_text(path.read_text("utf-8"), encoding, newline=line_end)
    assert read(path)[0] == clean


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Le pont est fermé à cause de la crue, déclare le maire – l’école aussi"),
        ("cp1251", "Мост через реку закрыт из-за наводнения, сообщил мэр"),
        ("cp932", "洪水のため橋は閉鎖されました"),
    ],
)
def test_legacy_encodings_are_recognised(tmp_path, encoding, text):
    (tmp_path / "a.csv").write_text(f"id;text\n1;{text}\n2;{text}\n", encoding)
    assert texts(tmp_path / "a.csv") == [text, text]


@pytest.mark.parametrize("layout", ["lines", "array", "compact", "csv", "text"])
def test_damaged_bytes_cost_one_record_and_garble_no_other(tmp_path, layout):
    records = list(map(samples.plain, ITEMS))
    content = {
        "lines": "\n".join(json.dumps(record, ensure_ascii=False) for record in records),
        "array": json.dumps(records, ensure_ascii=False, indent=2),
        "compact": json.dumps({"posts": records}, ensure_ascii=False),
        "csv": samples.write_table(tmp_path / "a", records).read_text("utf-8"),
        "text": "\n".join(TEXTS),
    }[layout]
    (tmp_path / "a").write_bytes(content.encode().replace(b"Ferry", b"F\xff\xfe \xe9y"))
    posts, rejections = read(tmp_path / "a")
    assert ([post.text for post in posts], rejections.count) == ([ONE.text, THREE.text], 1)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [list, samples.channel])
def test_broken_record_in_a_document_costs_only_itself(tmp_path, indent, wrap):
    content = json.dumps(wrap(list(map(samples.message, ITEMS))), indent=indent).replace('"Ferry', "Ferry")
    posts, rejections = read(write_text(tmp_path / "a.json", content))
    assert ([post.text for post in posts], rejections.count) == ([ONE.text, THREE.text], 1)


def test_broken_post_on_a_page_costs_only_itself_and_is_named(tmp_path):
    page = samples.v2_page(ITEMS)
    del page["data"][1]["text"]
    posts, rejections = read(write_records(tmp_path / "a.jsonl", [page, {"meta": {"result_count": 0}}]))
    assert [post.id for post in posts] == [ONE.id, THREE.id]
    assert list(map(str, rejections.first)) == [f"{tmp_path / 'a.jsonl'}, line 1, record 2: it has no text"]


def test_page_cut_before_its_authors_keeps_the_posts_and_says_what_they_lack(tmp_path):
    content = json.dumps(samples.v2_page(ITEMS)).partition("username")[0]
    posts, rejections = read(write_text(tmp_path / "a.json", content))
    assert ([post.text for post in posts], rejections.count) == (TEXTS, 1)
    assert "'username' is missing or unreadable in 3 of 3 posts" in rejections.notes[0]


@pytest.mark.parametrize("indent", [None, 2])
def test_document_cut_between_records_is_reported(tmp_path, indent):
    content = json.dumps(list(map(samples.status, ITEMS)), indent=indent).removesuffix("]")
    posts, rejections = read(write_text(tmp_path / "a.json", content))
    assert [post.text for post in posts] == TEXTS
    assert ["cut short" in fault.reason for fault in rejections.first] == [True]


@pytest.mark.parametrize("compress", [bz2.compress, lzma.compress, samples.zstd.compress])
def test_other_compressions(tmp_path, compress):
    (tmp_path / "a").write_bytes(compress(WRITERS["v1.jsonl"](tmp_path / "a", ITEMS).read_bytes()))
    assert texts(tmp_path / "a") == TEXTS


@pytest.mark.parametrize("name", ["v1.jsonl", "telegram.json", "telegram.html", "4cat.csv"])
def test_download_cut_short_keeps_its_whole_posts(tmp_path, name):
    written = [f"Post number {n} of the night" for n in range(3000)]
    packed = gzip.compress(WRITERS[name](tmp_path / name, items(written)).read_bytes())
    (tmp_path / "cut.gz").write_bytes(packed[: len(packed) // 2])
    posts, rejections = read(tmp_path / "cut.gz")
    assert len(posts) > 1000
    assert [post.text for post in posts] == written[: len(posts)]
    assert "cut short" in rejections.first[-1].reason


def test_json_as_other_programs_write_it(tmp_path):
    lines = ['{"id": 1, "text": "half \\ud83c", "followers": NaN},', '{"delete": {}}', '\ufeff{"ID": 2.0, "Text": "b"}']
    posts, rejections = read(write_text(tmp_path / "a.jsonl", "\n".join(lines)))
    assert ([(post.id, post.text) for post in posts], rejections.count) == ([("1", "half \ufffd"), ("2", "b")], 0)
    indented = "\n".join(json.dumps(samples.status(item), indent=2) for item in ITEMS)
    assert texts(write_text(tmp_path / "jq.json", indented)) == TEXTS


def test_missing_field_is_reported_and_the_post_kept(tmp_path):
    records = [samples.plain(ONE) | {"followers": "many"}, samples.plain(TWO) | {"created_at": None}]
    posts, rejections = read(write_records(tmp_path / "a.jsonl", records))
    assert ([post.text for post in posts], rejections.count) == (TEXTS[:2], 0)
    assert [note.split("'")[1] for note in rejections.notes] == ["time", "followers"]


def test_thread_and_both_versions_of_jetstream(tmp_path):
    one, two, three = ({"post": samples.sky_view(item)} for item in ITEMS)
    thread = two | {"parent": one, "replies": [{"notFound": True}, three]}
    assert sorted(texts(write_json(tmp_path / "thread.json", {"thread": thread}))) == sorted(TEXTS)
    events = [
        {"did": "did:plc:a", "kind": "commit", "commit": samples.sky_commit(ONE) | {"operation": "delete"}},
        {"did": "did:plc:a", "kind": "identity"},
        {"$type": "message", "payload": {"did": "did:plc:a"} | samples.sky_commit(TWO)},
    ]
    posts, rejections = read(write_records(tmp_path / "stream.jsonl", events))
    assert ([post.text for post in posts], rejections.count) == ([TWO.text], 0)


def test_folder_is_read_whole_despite_a_file_without_posts(tmp_path):
    folder = tmp_path / "dump"
    (folder / "more").mkdir(parents=True)
    WRITERS["v1.jsonl"](folder / "a.jsonl", [ONE])
    WRITERS["twarc.csv"](folder / "more" / "b.CSV", [TWO])
    for name in ("ids.txt", "README.txt", ".hidden.txt", "photo.jpg"):
        write_text(folder / name, f"{THREE.id}\n")
    (folder / "loop").symlink_to(folder)
    posts, rejections = read(folder)
    assert [post.text for post in posts] == TEXTS[:2]
    assert [(fault.path.name, "only ids" in fault.reason) for fault in rejections.first] == [("ids.txt", True)]
    assert rejections.notes == [f"{folder}: files of other kinds were not read (2)."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "is empty"),
        ("a.json", b"[]", "is empty"),
        ("a.csv", b"id,text\n", "only headings"),
        ("a.txt", f"{ONE.id}\n{TWO.id}\n".encode(), "only ids"),
        ("a.txt", f"{ONE.url}\n{TWO.url}\n".encode(), "only ids"),
        ("a.csv", f"tweet_id\n{ONE.id}\n".encode(), "only ids"),
        ("a.jsonl", b'{"id": 1}\n{"id": 2}\n', "only ids"),
        ("a.jsonl", b'{"id_str": "1"}\n{"id_str": "2"}\n', "only ids"),
        ("a.json", f"[{ONE.id}, {TWO.id}]".encode(), "only ids"),
        ("a.csv", b"id,date,remark\n1,2024-03-25,Quay floods\n", "'remark' holds it with --column text=NAME"),
        ("a.json", b'{"message": "Rate limit exceeded"}', "no id"),
        ("a.xml", b"<!DOCTYPE html><html>Sign in</html>", "not an RSS or Atom feed"),
        ("a.jpg", bytes(range(256)) * 9, "not text"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        ("a.zip", b"PK\x03\x04 and no more", "cut short"),
        ("a.zst", b"\x28\xb5\x2f\xfd and no more", "cut short"),
        ("a.xz", b"\xfd7zXZ and no more", "cut short"),
        ("a.tar", bytes(257) + b"ustar\0" + bytes(300), "cut short"),
        ("a.opml", b'<?xml version="1.0"?>\n<opml version="2.0"><body/></opml>', "`wiredesk sources add .*a.opml`"),
        ("a", b"<opml><body/></opml>", "wiredesk sources add"),
        ("a.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a"))))), "packed more"),
    ],
    ids=range(21),
)
def test_file_without_posts_says_what_it_holds(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"holds no posts.*{cause}"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("start", "line", "middle", "end"),
    [
        ("", '{"id":1,"text":"%s"}\n', "", ""),
        ("[\n", '{"id":1,"text":"%s"}', ",\n", "]"),
        ("id,text\n", "1,%s\n", "", ""),
        (samples.telegram_page([])[:-40], samples.page_message(ONE._replace(text="%s")), "", "</html>"),
    ],
)
@pytest.mark.slow
def test_huge_record_is_refused_in_bounded_memory(tmp_path, start, line, middle, end):
    content = start + middle.join(line % text for text in ("a", "b", "x" * 10 * MAX_RECORD_LENGTH, "c")) + end
    (tmp_path / "a.gz").write_bytes(gzip.compress(content.encode(), 1))
    read(write_text(tmp_path / "warm-up.txt", "This loads the language model."))
    tracemalloc.start()
    posts, rejections = read(tmp_path / "a.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [post.text for post in posts] == ["a", "b", "c"]
    assert ["longer than" in fault.reason for fault in rejections.first] == [True]
    assert peak < 6 * MAX_RECORD_LENGTH


@pytest.mark.parametrize("layout", ["%s\n%s\n%s", "[\n%s,\n%s,\n%s\n]"])
def test_endless_nesting_costs_one_record(tmp_path, layout):
    deep = '{"id": 2, "text": "b", "more": ' + "[" * 100_000 + "]" * 100_000 + "}"
    posts, rejections = read(
        write_text(tmp_path / "a.json", layout % ('{"id":1,"text":"a"}', deep, '{"id":3,"text":"c"}'))
    )
    assert [post.text for post in posts] == ["a", "c"]
    assert [fault.reason for fault in rejections.first] == ["it is nested too deeply"]


def test_endless_nesting_is_one_fault_and_not_one_for_each_level(tmp_path):
    deep = '{"id":' * 20_000 + "2" + "}" * 20_000
    posts, rejections = read(write_text(tmp_path / "a.json", f'[{{"id":1,"text":"a"}},{deep},{{"id":3,"text":"c"}}]'))
    assert ([post.text for post in posts], rejections.count) == (["a", "c"], 1)


def test_prose_with_commas_and_brackets_is_one_post_a_line(tmp_path):
    lines = [
        "[1/2] Quay floods, says mayor",
        '"Stay home," he said',
        "Bridge shut, ferry too",
        "Bridge shut, ferry too",
    ]
    posts, _ = read(write_text(tmp_path / "notes", "\n\n".join(lines)))
    assert [(post.id, post.text) for post in posts] == list(zip("1234", lines, strict=True))
