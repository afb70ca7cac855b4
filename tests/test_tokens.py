"""Token counts, and the cache that may speed them up but never change them."""

import base64
import hashlib
import random
import sys
import unicodedata
from pathlib import Path

import pytest
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st
from tiktoken_ext import openai_public

from rulescope.core import tokenizer, tokens, vocabulary
from tests.support import WINE

FRAGMENTS = [
    *"aAzZsS09 \t\r\n\x0b\x1c\x85\xa0\u2028/'#-_.éÉǅʰ中\u0301²٣ſ\u212a😀\ufeff",
    "'s",
    "'LL",
    "'ve",
    " the",
    "ing",
    "```",
]


@pytest.fixture(scope="module")
def reference():
    """tiktoken as it defines o200k_base itself, given the ranks that it would download."""
    if WINE:
        pytest.skip("no tiktoken that defines o200k_base loads under Wine")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: dict(vocabulary.entries()))
        return tiktoken.Encoding(**openai_public.o200k_base())


def test_the_vocabulary_is_the_one_that_tiktoken_pins():
    ranked = sorted(vocabulary.entries(), key=lambda entry: entry[1])
    data = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in ranked)
    assert hashlib.sha256(data).hexdigest() == "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
    assert vocabulary.packed([token for token, _ in ranked]) == Path(vocabulary.FILE).read_bytes()


def test_text_is_split_as_tiktoken_splits_it(reference):
    assert reference._pat_str == tokenizer._SPLIT


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.characters(exclude_categories=["Cn", "Cs"]), max_size=40).map("".join))
def test_words_looked_up_count_as_tiktoken_counts_them(reference, text):
    assert tokenizer._Lookups().count(text) == len(reference.encode_ordinary(text))


def test_every_known_character_is_of_the_kind_that_tiktoken_takes_it_for():
    known = [
        each for each in map(chr, range(128, sys.maxunicode + 1)) if unicodedata.category(each) not in ("Cn", "Cs")
    ]
    kinds = {
        r"[\p{Lu}\p{Lt}]": "A",
        r"\p{Ll}": "as",
        r"[\p{Lm}\p{Lo}]": "\x80",
        r"\p{M}": "\x81",
        r"\p{N}": "0",
        r"\s": "\t",
    }
    stand_ins = {each: tokenizer._stand_in(each) for each in known}
    for pattern, wanted in kinds.items():
        single_bytes = {bytes([byte]): byte for byte in range(256)}
        matcher = tiktoken.Encoding("kind", pat_str=pattern, mergeable_ranks=single_bytes, special_tokens={})
        matched = matcher.decode(matcher.encode_ordinary("".join(known)))
        assert matched == "".join(each for each in known if stand_ins[each] in wanted)


@pytest.mark.parametrize(
    "text",
    ["a\U000e0080b", "half \ud83d", "x" * 1001, base64.encodebytes(random.Random(0).randbytes(300_000)).decode()],
    ids=["unassigned", "surrogate", "long word", "many new words"],
)
def test_what_is_slow_or_unknown_is_left_to_tiktoken(reference, text):
    assert tokenizer._Lookups().count(text) is None
    assert tokenizer.count(text) == len(reference.encode_ordinary(text))


@pytest.mark.parametrize(("text", "number"), [("", 0), ("hello world", 2), ("<|endoftext|>", 7), ("\ud83d", 1)])
def test_counts(text, number):
    assert tokens.count(text) == number


def test_a_million_spaces_are_counted():
    assert tokens.count(" " * 1_000_000) == pytest.approx(1_000_000 / 128, rel=0.01)


@pytest.mark.parametrize(("number", "text"), [(999, "999"), (2000, "2k"), (12_345, "12.3k"), (999_999, "1M")])
def test_short_numbers(number, text):
    assert tokens.short(number) == text


def recount(monkeypatch, folder):
    monkeypatch.setattr(tokens, "_counts", {})
    tokens.keep_counts_in(str(folder))
    return tokens.count("one two three")


def test_a_warm_cache_needs_no_vocabulary(tmp_path, monkeypatch):
    assert recount(monkeypatch, tmp_path) == 3
    monkeypatch.setattr(tokenizer, "count", None)
    assert recount(monkeypatch, tmp_path) == 3


def test_damage_to_any_byte_of_the_cache_costs_only_time(tmp_path, monkeypatch):
    recount(monkeypatch, tmp_path)
    [file] = tmp_path.iterdir()
    good = file.read_bytes()
    for at in range(len(good)):
        for damaged in (good[:at], good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]):
            file.write_bytes(damaged)
            assert recount(monkeypatch, tmp_path) == 3


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    assert recount(monkeypatch, tmp_path / "file" / "cache") == 3
