"""Keep the libraries' language tables unpacked in the user's cache folder.

Unpacking them takes longer than all the rest of a small command. A kept table is mapped and not read, so processes
share it, and load only the parts that they use. It holds nothing of the user's, and is made again if it is missing.
"""

import mmap
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from msgspec import DecodeError, msgpack

from engine.errors import InputError
from engine.outputs import saving
from engine.paths import cache_path

T = TypeVar("T")

FORMAT = 1  # raise this when a table is to be unpacked differently


def unpacked(name: str, source: bytes, kind: type[T], unpack: Callable[[], T]) -> T:
    """What `unpack` makes of `source`, as a type that msgspec knows. Its large parts should be memoryviews."""
    path = cache_path() / f"{name}-{zlib.crc32(source, FORMAT):08x}"
    with suppress(OSError, ValueError, DecodeError), path.open("rb") as file:
        return msgpack.decode(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), type=kind)
    packed = msgpack.encode(unpack())
    with suppress(OSError, InputError):  # without a place to keep it, commands are only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with saving(path, overwrite=True) as draft, draft.open("wb") as output:
            output.write(packed)
            output.flush()
            os.fsync(output.fileno())  # or a power cut could leave it whole in length, with zeros inside
    return msgpack.decode(packed, type=kind)
