"""Counts tokens offline in the o200k_base vocabulary, and remembers counts by content hash."""

import os
import zlib
from contextlib import suppress
from importlib.util import source_hash

# Counts kept, in memory and on disk alike. Both start afresh when full, so neither grows without bound.
_KEPT = 20_000
_KEY_BYTES, _RECORD_BYTES = 12, 20


class _Store:
    """Counts on disk: appended records of key, count and checksum. Damage loses a record, never falsifies it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._records = b""
        with suppress(OSError):
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    self._records = file.read((_KEPT + 1) * _RECORD_BYTES)

    def get(self, key: bytes) -> int | None:
        at = self._records.rfind(key)
        number = int.from_bytes(self._records[at + _KEY_BYTES : at + _KEY_BYTES + 4])
        return number if at >= 0 and self._records.startswith(self._record(key, number), at) else None

    def put(self, key: bytes, number: int) -> None:
        with suppress(OSError):
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            if os.path.exists(self._path) and not os.path.isfile(self._path):
                return
            with open(self._path, "ab") as file:
                if file.tell() >= _KEPT * _RECORD_BYTES:
                    file.truncate(0)
                file.write(self._record(key, number))

    @staticmethod
    def _record(key: bytes, number: int) -> bytes:
        body = key + number.to_bytes(4)
        return body + zlib.crc32(body).to_bytes(4)


_counts: dict[bytes, int] = {}
_store: _Store | None = None


def keep_counts_in(folder: str | None) -> None:
    """Lets counts outlive the process. The commands ask for this; the library never writes to a disk."""
    global _store
    _store = _Store(os.path.join(folder, "o200k_base.v1.counts")) if folder else None


def count(text: str) -> int:
    """The number of o200k_base tokens in the text. Special tokens are ordinary text here."""
    if not text:
        return 0
    key = _key(text)
    number = _counts.get(key)
    if number is None:
        number = _store.get(key) if _store else None
        if number is None:
            from rulescope.core import tokenizer

            number = tokenizer.count(text)
            if _store:
                _store.put(key, number)
        if len(_counts) >= _KEPT:
            _counts.clear()
        _counts[key] = number
    return number


def short(number: int) -> str:
    """A count as people read it: 640, 12.3k, 1.2M."""
    if number < 1000:
        return str(number)
    scaled, unit = (number / 1000, "k") if number < 999_950 else (number / 1_000_000, "M")
    return f"{scaled:.1f}".removesuffix(".0") + unit


def counted(number: int, noun: str) -> str:
    """A count in full with its noun: 1 file, 1,200 files."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def joined(names: list[str]) -> str:
    """Names in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(text: str) -> str:
    """Enough of a line to recognise it in a message."""
    most, text = 60, " ".join(text.split())
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 1]}…"'


def or_more(amount: str, *, partial: bool) -> str:
    """A worded count, marked where it leaves out a file that was not read."""
    return amount if not partial else "?" if amount == "0" else f"{amount}+"


def tokens_of(number: int, *, exact: bool) -> str:
    """A cost, marked as an estimate unless the agent's model uses our vocabulary."""
    return ("" if exact else "≈") + counted(number, "token")


def _key(text: str) -> bytes:
    """Eight bytes of SipHash and four of CRC. `hashlib` would load OpenSSL, which slows every command."""
    data = text.encode("utf-8", "surrogatepass")
    return source_hash(data) + zlib.crc32(data).to_bytes(4)
