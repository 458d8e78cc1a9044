"""An aiohttp application on a thread of its own, with a record of its requests and a way to make it fail."""

import asyncio
import ssl
import threading
import time
from datetime import UTC, datetime

from aiohttp import web


def iso(at):
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S.%f}"[:-3] + "Z"


def eventually(check, seconds=30):
    """The first true value of `check()`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Server:
    """Use in a `with` block. Subclasses give `routes`."""

    def __init__(self):
        self.requests = []  # (path, query)
        self.fault = None  # an async handler that answers in place of every route
        self.refused = {}  # a request with one of these words in its address gets that status
        self.certificate = None  # a trustme certificate makes it speak TLS
        self.url = None

    def routes(self):
        raise NotImplementedError

    def fail(self, status, body="", **headers):
        async def fault(request):
            return web.Response(
                status=status, text=body, headers={k.replace("_", "-"): str(v) for k, v in headers.items()}
            )

        self.fault = fault

    def stall(self):
        async def fault(request):
            await asyncio.sleep(3600)

        self.fault = fault

    def asked(self, ending):
        return [query for path, query in self.requests if path.endswith(ending)]

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        @web.middleware
        async def record(request, handler):
            self.requests.append((request.path, request.query))
            for word, status in self.refused.items():
                if word in request.path_qs:
                    return web.json_response({"error": "Refused"}, status=status)
            return await (self.fault or handler)(request)

        app = web.Application(middlewares=[record])
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await self._runner.setup()
        context = None
        if self.certificate:
            self.certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=context).start()
        self.url = f"{'https' if context else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
