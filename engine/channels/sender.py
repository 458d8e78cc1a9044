"""Hand one message to Apprise, in the markup that its service wants."""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine.channels.failures import Failure, watching_apprise
from engine.channels.markup import HTML, MARKDOWN, TEXT, Markup, Page, size
from engine.errors import InputError
from engine.settings import ChannelSettings

if TYPE_CHECKING:
    from apprise import NotifyBase

TIMEOUT_SECONDS = 20.0  # for an answer; with Apprise's own 4, a slow service would be sent everything twice
TITLE_ROOM = 80  # some services count the title as part of the body

_PLAINEST = {markup.format: markup for markup in (TEXT, MARKDOWN, HTML)}
# By Apprise's class. Where its limit is not the one that matters, these have their own.
_SERVICES = {
    "NotifySlack": replace(MARKDOWN, line_break="\n", limit=2800),  # a block holds 3,000 characters
    "NotifyDiscord": replace(MARKDOWN, line_break="\n", link_form="[{label}](<{url}>)", limit=1850),  # <>: no preview
    "NotifyWorkflows": replace(MARKDOWN, line_break="\n\n", limit=6000),  # Teams ignores a single line break
    "NotifyMatrix": replace(HTML, limit=9000),  # an event holds 65,536 bytes, and has the body twice, escaped
    "NotifyEmail": replace(HTML, limit=100_000, has_subject=True),
}


class ChannelSender:
    """Sends to one channel. Nothing that it returns, raises or logs holds any part of the address."""

    def __init__(self, settings: ChannelSettings) -> None:
        self._plugin = plugin = _plugin_for(settings)
        self.service = str(plugin.service_name)
        self.markup = _markup_for(plugin)

    def send(self, page: Page) -> Failure | None:
        """Send a message, and wait for the answer. One line that is too long for the service goes in pieces."""
        from apprise import NotifyFormat, OverflowMode

        overflow = OverflowMode.SPLIT if size(page.body) > self.markup.limit else OverflowMode.UPSTREAM
        with watching_apprise() as seen:
            try:
                body_format = NotifyFormat(self.markup.format)
                if self._plugin.notify(body=page.body, title=page.title, body_format=body_format, overflow=overflow):
                    return None
            except Exception as error:  # its words may hold the address
                seen.errors.append(error)
        return seen.failure(has_several_recipients=len(self._plugin) > 1)


def _plugin_for(settings: ChannelSettings) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset, NotifyBase

    # With no pictures of Apprise's, a message fetches nothing.
    asset = AppriseAsset(app_id="Wiredesk", app_desc="Wiredesk", app_url="", image_url_mask="", image_url_logo="")
    with watching_apprise():
        try:
            plugin = Apprise.instantiate(settings.url.strip(), asset)
        except Exception:  # its words may hold the address
            plugin = None
    if plugin is None:
        is_web = settings.scheme in ("http", "https")
        remedy = "begin a webhook's with json:// or jsons://" if is_web else "compare it with docs/channels.md"
        raise InputError(f"its url is not an address that Apprise can use; {remedy}.")
    if plugin.socket_connect_timeout == NotifyBase.socket_connect_timeout:  # for mail, this is the only timeout
        plugin.socket_connect_timeout = TIMEOUT_SECONDS
    if plugin.socket_read_timeout == NotifyBase.socket_read_timeout:
        plugin.socket_read_timeout = TIMEOUT_SECONDS
    plugin.redirects = False  # a redirected POST becomes a GET, whose success would hide that nothing arrived
    return plugin


def _markup_for(plugin: "NotifyBase") -> Markup:
    """The service's own markup, unless the address asks for another format."""
    own = _SERVICES.get(type(plugin).__name__)
    plainest = _PLAINEST[plugin.resolve_format(own.format if own else None).value]
    if own:
        return own if own.format == plainest.format else replace(plainest, limit=own.limit, has_subject=own.has_subject)
    if plugin.body_max_line_count:  # Apprise drops any further lines
        plainest = replace(plainest, line_break=" ", paragraph_break=" ")
    return replace(plainest, limit=plugin.body_maxlen - TITLE_ROOM)
