"""Lists in which every row has a post behind it, and what can be done with that post."""

from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from typing import ClassVar, TypeVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from engine import Post
from engine.browse.posts import Order, PostGroup, StoryPosts
from engine.notices import StandingWord, standing_word
from engine.text.display import counted
from tui.app import desktop
from tui.app.context import job, tell
from tui.app.dialogs import Sheet
from tui.app.drawing import MUTED, NAME, backdated_flag, dotted, plain, post_row
from tui.app.rows import Row, Rows
from tui.formatting import account_age, attribution, byline, citation, exact_time, paragraphs

T = TypeVar("T")

EARLIEST = "earliest we collected"
DETAILS_HINT = "{open_link} opens · {open_picture} picture · {cite} cites · {trust} trusts"

_STANDINGS = {
    StandingWord.TRUSTED: "trusted: on your list",
    StandingWord.OUTLET: "outlet: a publisher's own feed",
    StandingWord.REACH: "reach: very many followers",
    None: "none: not on your list, an outlet or widely followed",
}


class PostRows(Rows[T]):
    """A list whose rows can each be opened, cited and read in full."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open_link", "Open", tooltip="Open the post in the browser", id="open_link"),
        Binding(
            "p", "open_picture", "Picture", show=False, tooltip="Open the picture in the browser", id="open_picture"
        ),
        Binding("y", "cite", "Cite", tooltip="Copy the post's text, handle, time and link", id="cite"),
        Binding("plus", "trust", "Trust", show=False, tooltip="Trust the post's author, or stop", id="trust"),
    ]

    @property
    def post(self) -> Post | None:
        """The one behind the row that the cursor is on."""
        raise NotImplementedError

    @property
    def picture(self) -> str | None:
        return next(iter(self.post.pictures), None) if self.post else None

    def action_choose(self) -> None:
        if post := self.post:
            self.app.push_screen(Sheet("Post", PostDetails(post), DETAILS_HINT))

    def action_trust(self) -> None:
        if post := self.post:
            self.post_message(ToggleTrust(post, self.trust_changed))

    def trust_changed(self, is_trusted: bool) -> None:
        """Show it, if this list is not one that the desk reads again."""

    @job()
    async def action_open_link(self) -> None:
        await self._open(self.post.link if self.post else None, "This post came without a link.")

    @job()
    async def action_open_picture(self) -> None:
        await self._open(self.picture, "There is no picture.")

    @job()
    async def action_cite(self) -> None:
        if self.post:
            await desktop.copy(self, citation(self.post), "Citation copied")

    async def _open(self, address: str | None, otherwise: str) -> None:
        if address:
            await desktop.open_link(self, address)
        elif self.post:
            tell(self, otherwise)


class SearchFor(Message):
    """The reader chose a keyword or hashtag."""

    def __init__(self, words: str) -> None:
        super().__init__()
        self.words = words


class ToggleTrust(Message):
    """The reader asked to trust a post's author, or to stop. `done` is told which it was."""

    def __init__(self, post: Post, done: Callable[[bool], None]) -> None:
        super().__init__()
        self.post, self.done = post, done


class PostDetails(PostRows[Row]):
    """All that is known of one post."""

    def __init__(self, post: Post) -> None:
        super().__init__()
        self._post = post

    def on_mount(self) -> None:
        self.show(_details(self._post))

    @property
    def post(self) -> Post:
        return self._post

    def draw(self, item: Row) -> Row:
        return item

    def action_choose(self) -> None:
        self.screen.dismiss()

    def trust_changed(self, is_trusted: bool) -> None:
        if self.is_attached:
            self._post = replace(self._post, author=replace(self._post.author, trusted=is_trusted))
            self.show(_details(self._post))


def _details(post: Post) -> Sequence[Row]:
    author = post.author
    counts = {"repost": post.reposts, "like": post.likes}
    reach = {"follower": author.followers, "post": author.posts}
    facts = [
        ("By", dotted(plain(attribution(post), f"bold {NAME}"), post.source)),
        ("Standing", plain(_STANDINGS[standing_word(post)])),
        ("Passed on", plain(f"by {byline(author.handle)}, whose account this is:") if post.is_repost else None),
        ("Bio", plain(author.bio or "")),
        ("Location", dotted(plain(author.location), "its own word") if author.location else None),
        ("Joined", plain(account_age(author.joined, post.created_at)) if author.joined else None),
        ("Reach", plain(", ".join(counted(n, noun) for noun, n in reach.items() if n is not None))),
        ("Claimed", dotted(plain(exact_time(post.created_at)), backdated_flag(post)) if post.created_at else None),
        ("Observed", plain(exact_time(post.observed_at)) if post.observed_at else None),
        ("Response", plain(", ".join(counted(n, noun) for noun, n in counts.items() if n is not None))),
        ("Link", plain(post.link or "")),
        *(("Picture", plain(picture)) for picture in post.pictures),
        *(("Links to", plain(link)) for link in post.links),
    ]
    text = [Row(Content(line), spaced=True) for line in paragraphs(post.words).splitlines()]
    return text + [Row(fact, Content.styled(f"{name:<10}", MUTED)) for name, fact in facts if fact]


class PostList(PostRows[PostGroup]):
    """The posts of a story or search, with copies grouped."""

    def __init__(self) -> None:
        super().__init__("posts")
        self.border_title = "Posts"
        self.story_posts: StoryPosts | None = None
        self.order = Order.RANK
        self.day: datetime | None = None  # the date that goes without saying
        self._earliest: PostGroup | None = None

    @property
    def post(self) -> Post | None:
        return self.current.post if self.current else None

    def draw(self, item: PostGroup) -> Row:
        return post_row(item, self.day, EARLIEST if item is self._earliest else "")

    def identify(self, item: PostGroup) -> Hashable:
        return item.post.source, item.post.id

    def wait(self, message: str) -> None:
        self.story_posts, self.border_title = None, "Posts"
        self.show((), message)

    def present(self, story_posts: StoryPosts) -> None:
        """Show posts, or bring them up to date."""
        if self.story_posts and not self.story_posts.whole and not self.cursor:
            self.show(())  # the reader has chosen no post, and the first of a few may be far down among all
        self.story_posts = story_posts
        self._earliest = story_posts.earliest if story_posts.whole else None
        self.placeholder = "No posts."
        self.update(story_posts.groups[self.order])
        count = counted(len(story_posts.posts), "post")
        self.border_title = f"{count} · {self.order}" if story_posts.whole else f"The newest {count} · reading on…"

    def reorder(self, order: Order) -> None:
        self.order = order
        if self.story_posts:
            self.show(())
            self.present(self.story_posts)

    def go_to_earliest(self) -> None:
        if not self._earliest:
            tell(self, "None of these posts has a time that can be relied on.")
            return
        self.reorder(Order.OLDEST)
        self.move_to(self.items.index(self._earliest))
