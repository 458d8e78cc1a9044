"""Lists in which every row has a post behind it, and what can be done with that post."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from engine import Post, counted
from tui.app import outside
from tui.app.backroom import job, tell
from tui.app.dialogs import Sheet
from tui.app.drawing import MUTED, NAME, backdated_flag, dotted, plain
from tui.app.row import Row
from tui.app.rows import Rows
from tui.wording import attribution, citation, exact_time, paragraphs

T = TypeVar("T")


class PostRows(Rows[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "open_link", "Open", tooltip="Open the post in the browser"),
        Binding("p", "open_picture", "Picture", show=False, tooltip="Open the picture in the browser"),
        Binding("y", "cite", "Cite", tooltip="Copy the post's text, handle, time and link"),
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
            self.app.push_screen(Sheet("Post", PostDetails(post), "o opens · p picture · y cites"))

    @job()
    async def action_open_link(self) -> None:
        await self._open(self.post.link if self.post else None, "This post came without a link.")

    @job()
    async def action_open_picture(self) -> None:
        await self._open(self.picture, "There is no picture.")

    @job()
    async def action_cite(self) -> None:
        if self.post:
            await outside.copy(self, citation(self.post), "Citation copied")

    async def _open(self, address: str | None, otherwise: str) -> None:
        if address:
            await outside.open_link(self, address)
        elif self.post:
            tell(self, otherwise)


class SearchFor(Message):
    """The reader chose a keyword or hashtag."""

    def __init__(self, words: str) -> None:
        super().__init__()
        self.words = words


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


def _details(post: Post) -> Sequence[Row]:
    author = post.author
    counts = {"repost": post.reposts, "like": post.likes}
    reach = {"follower": author.followers, "post": author.posts}
    facts = [
        ("By", dotted(plain(attribution(post), f"bold {NAME}"), post.source, "★ trusted" * author.trusted)),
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
