"""A proxy that speaks SOCKS 5 and HTTP on one port, and connects only to loopback."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class ProxyServer(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.ports = set()  # that it was asked for
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        port, first = self._socks() if self.request.recv(1, socket.MSG_PEEK) == b"\5" else self._http()
        self.server.ports.add(port)
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as far:
            far.sendall(first)
            while data := (ready := select.select([far, self.request], [], [])[0][0]).recv(65536):
                (self.request if ready is far else far).sendall(data)

    def _socks(self):
        self.request.recv(300)
        self.wfile.write(b"\5\0")
        asked = self.request.recv(300)
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        return int.from_bytes(asked[-2:]), b""

    def _http(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n"
        method, target = head.decode().split()[:2]
        if method != "CONNECT":
            return urlsplit(target).port, head
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return int(target.rpartition(":")[2]), b""
