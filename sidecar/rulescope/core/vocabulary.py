"""The o200k_base vocabulary, stored so that one token can be looked up without building all 200,000.

The file is a hash table. It opens with the offset of each bucket and that of the file's end, as 32-bit numbers. A
bucket is a run of records: a token's length in one byte, its rank in three, and its bytes.
"""

import os
import struct
from collections.abc import Iterator
from functools import cache
from zlib import crc32

FILE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", "o200k_base.table")
# The rank of bytes that are no token. It is above every real one.
NO_RANK = 1 << 24
_BUCKETS = 1 << 16
_OFFSETS = struct.Struct(f"<{_BUCKETS + 1}I")
_BOUNDS = struct.Struct("<2I")


def rank(token: bytes) -> int:
    table = _table()
    at, end = _BOUNDS.unpack_from(table, crc32(token) % _BUCKETS * 4)
    while at < end:
        after = at + 4 + table[at]
        if table[at + 4 : after] == token:
            return int.from_bytes(table[at + 1 : at + 4])
        at = after
    return NO_RANK


def entries() -> Iterator[tuple[bytes, int]]:
    """Every token, with its rank."""
    table, at = _table(), _OFFSETS.size
    while at < len(table):
        after = at + 4 + table[at]
        yield table[at + 4 : after], int.from_bytes(table[at + 1 : at + 4])
        at = after


def packed(tokens: list[bytes]) -> bytes:
    """The file, from the tokens in the order of their ranks."""
    buckets = [bytearray() for _ in range(_BUCKETS)]
    for number, token in enumerate(tokens):
        buckets[crc32(token) % _BUCKETS] += bytes([len(token)]) + number.to_bytes(3) + token
    offsets = [_OFFSETS.size]
    for bucket in buckets:
        offsets.append(offsets[-1] + len(bucket))
    return _OFFSETS.pack(*offsets) + b"".join(buckets)


@cache
def _table() -> bytes:
    with open(FILE, "rb") as file:
        return file.read()
