"""Short ids that are the same in every run, since they derive from what they name."""

from functools import lru_cache
from hashlib import blake2b

from engine.errors import InputError

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's, with no letters that are easily misread
_LENGTH = 10  # 50 bits: a million-post day founds some 100,000 stories


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest()) >> 6


@lru_cache(maxsize=20_000)
def format_id(number: int) -> str:
    return "".join(_DIGITS[number >> 5 * place & 31] for place in range(_LENGTH))


def parse_id(text: str) -> int:
    """The number that `format_id` wrote, in either letter case."""
    digits = text.strip().lower()
    if len(digits) != _LENGTH or digits.strip(_DIGITS):
        raise InputError(f"'{text[:40]}' is not a story's id; `wiredesk stories` shows each one's ten characters.")
    return sum(_DIGITS.index(digit) << 5 * place for place, digit in enumerate(digits))
