"""Tables as tools write them and as people save them."""

from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from engine import InputError, ReadOptions
from engine.dates import DateOrder
from tests.engine.formats import samples
from tests.engine.formats.samples import items, read, write_table, write_text, write_workbook

ONE, TWO, THREE = ITEMS = items()
CLEAN = """id,text,created_at,author,followers
1,"Quay floods,\nagain",2024-03-04T18:00Z,anna,1200
2,Shut,2024-03-25T09:05Z,tom,7
"""


@pytest.fixture
def table(tmp_path):
    return lambda content, **options: read(write_text(tmp_path / "posts.csv", content), **options)


@pytest.mark.parametrize(
    "saved",
    [
        'Flood posts;;\n;;\nID;Text;Created At;Author;Followers\n1;"Quay floods,\nagain";04.03.2024 18:00;@anna;1.200\n'
        ";;;;\n2;Shut;25.03.2024 09:05;@tom;7\n",
        'sep=|\nid|tweet|Date (UTC)|Username|followers_count\n1.0|"Quay floods,\nagain"|3/4/24 6:00 PM|anna|1.2K\n'
        "2.0|Shut|3/25/24 9:05 AM|tom|7.0\n",
        "Time, Date, User, Message, id, followers,\n09:05, 25/03/2024, tom, Shut, 2, 7,\n"
        '18:00, 04/03/2024, anna, "Quay floods,\nagain", 1, "1,200",\n',
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n2,", "\n\ufeffid,text,created_at,author,followers\n2,"),
    ],
)
def test_table_as_people_save_it_reads_like_a_clean_one(table, saved):
    posts, rejections = table(saved)
    assert sorted(posts, key=lambda post: post.order) == table(CLEAN)[0]
    assert (rejections.count, rejections.notes) == (0, [])


def test_doubtful_dates_need_the_option(table):
    content = "text,date\nQuay floods,03/04/2024\nShut,05/04/2024\n"
    with pytest.raises(InputError, match=r"line 2: '03/04/2024' could be .*--dates day-first or --dates month-first"):
        table(content)
    assert [post.created_at.month for post in table(content, dates=DateOrder.DAY_FIRST)[0]] == [4, 4]
    assert [post.created_at.month for post in table(content, dates=DateOrder.MONTH_FIRST)[0]] == [3, 5]
    assert [post.created_at.month for post in table(content.replace("/", "."))[0]] == [4, 4]
    with pytest.raises(InputError, match="both orders"):
        table(content + "a,25/04/2024\nb,04/25/2024\n")


def test_zone_applies_only_to_times_without_an_offset(table):
    posts, _ = table("text,date\na,2024-07-01 12:00\nb,2024-07-01 12:00Z\n", zone=ZoneInfo("Europe/Paris"))
    assert [post.created_at.hour for post in posts] == [10, 12]


def test_columns_can_be_named(table):
    content = "Who,Remark,Text,Logged\nanna,Quay floods,ignored,2024-03-25\n"
    assert "--column created_at=NAME" in table(content)[1].notes[0]
    (post,), _ = table(content, columns={"text": "remark", "author": "Who", "created_at": "Logged"})
    assert (post.text, post.author.handle, post.created_at.day) == ("Quay floods", "anna", 25)
    with pytest.raises(InputError, match="no column 'Remarks'; give --column one of 'Who', 'Remark'"):
        table(content, columns={"text": "Remarks"})
    with pytest.raises(InputError, match="try 'text'"):
        ReadOptions({"txt": "Remark"})


def test_columns_of_a_profile_can_be_named(table):
    named = {"author_bio": "About", "author_location": "Town", "author_joined": "Since"}
    (post,), _ = table("text,author,About,Town,Since\nQuay floods,anna,Harbour pilot,Kesh,2019-05-01\n", columns=named)
    assert (post.author.bio, post.author.location, post.author.joined.year) == ("Harbour pilot", "Kesh", 2019)


@pytest.mark.parametrize("between", [",", ", ", "; ", " | ", "|\n", " "])
def test_addresses_in_one_cell_keep_no_separator(table, between):
    addresses = ("https://a.example/w_9,h_9/1.jpg", "https://b.example/2.jpg")
    cell = between.join(addresses)
    (post,), _ = table(f'text,links,media\nQuay floods,"{cell}","{cell}"\n')
    assert post.links == post.pictures == addresses


@pytest.mark.parametrize("rounded", ["2.031E+18", "2,03E+18", "2031000000000000000"])
def test_rounded_ids_never_merge_posts_and_an_address_restores_them(tmp_path, rounded):
    twins = [ONE, TWO._replace(id=str(int(ONE.id) + 1))]
    posts, _ = read(write_table(tmp_path / "a.csv", [samples.twarc_row(item) | {"id": rounded} for item in twins]))
    assert len({post.key for post in posts}) == 2
    posts, _ = read(write_table(tmp_path / "a.csv", [samples.fourcat_row(item) | {"id": rounded} for item in twins]))
    assert [post.key for post in posts] == [f"x:{item.id}" for item in twins]


@pytest.mark.parametrize("header", ["id,text", "tweet_id,text", "id_str,full_text"])
def test_ids_that_restart_in_each_file_never_merge_posts(table, header):
    assert table(f"{header}\n1,Quay floods\n")[0][0].key != table(f"{header}\n1,Bridge shut\n")[0][0].key


def test_rows_without_ids_keep_their_identity_when_sorted(table):
    rows = ["a,2024-03-25", "b,2024-03-26", "b,2024-03-26"]
    forwards, backwards = ({post.key for post in table("\n".join(["text,date", *rows[::step]]))[0]} for step in (1, -1))
    assert forwards == backwards
    assert len(forwards) == 3


@pytest.mark.parametrize(
    "broken", ['2,"never closed, alas,anna', "2,too,many,cells", '2,"a"b,c,d', "2,wide" + "," * 20_000], ids=range(4)
)
def test_broken_row_costs_only_itself(table, broken):
    posts, rejections = table(f'id,text,author\n1,first,anna\n{broken}\n3,third,tom\n4,"fourth, quoted",tom\n')
    assert [post.text for post in posts] == ["first", "third", "fourth, quoted"]
    assert [fault.line for fault in rejections.first] == [3]


def test_text_that_nobody_quoted(table):
    assert [post.text for post in table('id\ttext\n1\t"Go home," he said\n2\t"Never\n3\tend\n')[0]] == [
        '"Go home," he said',
        '"Never',
        "end",
    ]
    assert [post.text for post in table("text\nQuay floods, again\n")[0]] == ["Quay floods, again"]


def test_twarc_line_breaks_and_reposts(tmp_path):
    original = {"referenced_tweets.retweeted.id": "1440713161355583000", "retweeted_username": "radio"}
    (post,), _ = read(
        write_table(tmp_path / "a.csv", [samples.twarc_row(ONE._replace(text="Quay\nfloods")) | original])
    )
    assert (post.text, post.author.handle, post.writer) == ("Quay\nfloods", "reader0", "radio")
    assert post.original.created_at == datetime(2021, 9, 22, 16, 22, 39, tzinfo=UTC)


def test_4cat_repost_and_lists(tmp_path):
    extras = {"retweeted_user": "radio", "images": "https://a.example/1.jpg,https://a.example/2.mp4"}
    (post,), _ = read(write_table(tmp_path / "a.csv", [samples.fourcat_row(ONE) | extras]))
    assert (post.is_repost, post.writer, post.words, post.pictures) == (
        True,
        "radio",
        ONE.text,
        ("https://a.example/1.jpg",),
    )


def test_minet_bluesky_repost(tmp_path):
    row = {"uri": ONE.uri, "timestamp_utc": ONE.time.timestamp(), "user_handle": ONE.handle, "text": ONE.text}
    row |= {
        "repost_by_user_did": "did:plc:b",
        "repost_by_user_handle": "tom",
        "repost_timestamp_utc": TWO.time.timestamp(),
    }
    (post,), _ = read(write_table(tmp_path / "a.csv", [row]))
    assert (post.author.handle, post.created_at, post.original.key) == ("tom", TWO.time, f"bluesky:{ONE.uri}")


def test_workbook_with_notes_a_title_and_typed_cells(tmp_path):
    day = ONE.time.replace(hour=0, tzinfo=None)
    rows = [["Flood"], [], ["Tweet ID", "Date", "Time", "Tweet"], *([2.031e18, day, time(12), text] for text in "ab")]
    posts, rejections = read(write_workbook(tmp_path / "a.xlsx", Notes=[["Collected on Monday"]], Posts=rows))
    assert [(post.text, post.created_at) for post in posts] == [("a", ONE.time), ("b", ONE.time)]
    assert posts[0].key != posts[1].key
    assert "sheet 'Notes' was not read" in rejections.notes[0]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Quay floods</p><p>Fish &amp; chips shut</p>", "Quay floods\n\nFish & chips shut"),
        ("Quay floods.<br />Bridge shut", "Quay floods.\nBridge shut"),
        ('Quay floods <a href="https://a.example/">again</a>', "Quay floods again"),
        ("<b>Breaking:</b> quay floods", "Breaking: quay floods"),
        *((text, text) for text in ("Use <b> for bold", "If a < b and b > c", "<b> opens and </b> ends", "A <br> too")),
        *((text, text) for text in ("I <3 the quay", "Write <b>this</b> for bold", "<p> is a paragraph")),
    ],
)
def test_html_becomes_text_and_talk_of_it_stays(tmp_path, cell, text):
    for write in (write_table, samples.write_records):
        assert read(write(tmp_path / "a", [{"id": "1", "content": cell}]))[0][0].text == text


def test_column_named_text_is_html_only_when_it_is_laid_out(tmp_path):
    cells = ["<p>Quay floods</p>", '<b>Try</b> <a href="https://a.example/">this</a>']
    posts, _ = read(samples.write_records(tmp_path / "a.jsonl", [{"id": "1", "text": cell} for cell in cells]))
    assert [post.text for post in posts] == ["Quay floods", cells[1]]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("title,body\nQuay floods,Again.", "Quay floods\n\nAgain."),
        ("Headline,Summary\nQuay floods,Again.", "Quay floods\n\nAgain."),
        ("title,text\nQuay flo…,Quay floods again", "Quay floods again"),
        ("title,text\nQuay floods,NaN", "Quay floods"),
        ("id,title\n1,Quay floods", "Quay floods"),
        ("title,comment\nQuay floods,So sad", "So sad"),
    ],
)
def test_title_and_body(table, content, text):
    assert table(content)[0][0].text == text


def test_named_text_column_is_read_alone(table):
    assert table("title,body\nQuay floods,Again.", columns={"text": "body"})[0][0].text == "Again."


def test_list_with_a_title_is_no_post_and_a_post_with_a_list_is_one(tmp_path):
    listed = {"title": "Saved", "description": "Monday's", "items": [samples.plain(ONE)]}
    posts, _ = read(samples.write_records(tmp_path / "a.jsonl", [listed, {"id": 2, "title": "Wet", "children": []}]))
    assert [post.text for post in posts] == [ONE.text, "Wet"]


@pytest.mark.parametrize(
    ("cell", "handle"),
    [
        ("{'id': 7, 'username': 'ann', 'acct': 'ann@kesh.example'}", "ann@kesh.example"),
        ('{"name": "Ann Lee", "screen_name": "ann"}', "ann"),
        ("Redditor(name='ann')", "ann"),
        ("<User id=7 name=Ann username=ann>", "ann"),
        ("['Ann Lee', 'Tom Reed']", "Ann Lee"),
        ("<tweepy.models.User object at 0x7f00>", None),
        ("[Bot] Ann (she)", "[Bot] Ann (she)"),
    ],
)
def test_whole_account_in_a_cell_gives_its_handle(tmp_path, cell, handle):
    assert read(write_table(tmp_path / "a.csv", [{"text": "Wet", "user": cell}]))[0][0].author.handle == handle


def test_address_names_the_author_better_than_a_display_name_or_a_number(table):
    for header, cell in (("username", "Ann Lee"), ("user_id", "77")):
        (post,), _ = table(f"text,url,{header}\nWet,{ONE.url},{cell}")
        assert (post.key, post.author.handle) == (f"x:{ONE.id}", "reader0")


@pytest.mark.parametrize("write", [write_table, samples.write_records])
@pytest.mark.parametrize(
    ("row", "options"),
    [
        ({"id": "1", "text": "Wet"}, []),
        ({"id": "1", "text": "Wet", "logged": "2024-03-25", "who": "ann"}, ["created_at", "author"]),
        ({"id": "1", "text": "Wet", "created_at": "0000-00-00 00:00:00", "author": "ann"}, ["created_at"]),
    ],
)
def test_times_and_authors_that_every_post_lacks_are_reported(tmp_path, write, row, options):
    _, rejections = read(write(tmp_path / "a", [row, row]))
    assert [note.rpartition("--column ")[2] for note in rejections.notes] == [f"{field}=NAME." for field in options]


def test_zone_name_with_two_meanings_needs_the_option(table):
    content = "text,date\nWet,2024-07-01 12:00:00 IST\n"
    with pytest.raises(InputError, match=r"line 2: .*names several time zones; .*--timezone"):
        table(content)
    assert table(content, zone=ZoneInfo("Europe/Dublin"))[0][0].created_at.hour == 11


def test_time_of_day_under_a_longer_name(table):
    assert table("text,post_date,post_time\nWet,2024-03-25,18:05")[0][0].created_at.minute == 5


@pytest.mark.parametrize("header", ["row,uri", "id,uri", "id,url"])
def test_bluesky_uri_in_any_column_gives_a_link(table, header):
    (post,), _ = table(f"{header},text\n1,{ONE.uri},Wet")
    assert post.link == f"https://bsky.app/profile/did:plc:reader0/post/{ONE.id}"
