"""Records as compressed bytes, for the workspace and for the trip to a worker."""

import threading
from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
import zstandard

Record = TypeVar("Record")


class _Contexts(threading.local):
    """One thread's zstd contexts, which cost more to make than a small record does to pack."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=1)
        self.decompressor = zstandard.ZstdDecompressor()


_zstd = _Contexts()


def pack(record: object) -> bytes:
    return _zstd.compressor.compress(msgspec.msgpack.encode(record))


def unpack(data: bytes, kind: type[Record]) -> Record:
    record: Record = _decoder(kind).decode(_zstd.decompressor.decompress(data))  # type: ignore[arg-type]
    return record


def fingerprint(data: bytes | str) -> int:
    """A hash that is the same in every process, and fits SQLite's integers."""
    raw = data.encode(errors="replace") if isinstance(data, str) else data
    return int.from_bytes(blake2b(raw, digest_size=8).digest()) >> 1


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)
