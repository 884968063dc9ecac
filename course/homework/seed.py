"""The instructor's secret, and what is derived from it."""

import hashlib
import hmac
import secrets
import unicodedata

import numpy as np

WEAK_BELOW = 16  # characters


class Seed:
    """A seed's key. scrypt makes each guess at the words slow."""

    def __init__(self, words: str) -> None:
        plain = unicodedata.normalize("NFC", " ".join(words.split()))
        self._key = hashlib.scrypt(
            plain.encode(), salt=b"alteach-homework", n=2**14, r=8, p=2
        )

    def tag(self, text: str) -> str:
        """A short digest that only the holder of the seed can make."""
        return self._digest(f"tag {text}").hex()[:8]

    def rng(self, name: str) -> np.random.Generator:
        """A question's own generator, which adding another question does not disturb."""
        return np.random.default_rng(int.from_bytes(self._digest(f"rng {name}")))

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self._key, text.encode(), "sha256")


def strong_seed() -> str:
    """Twenty random letters and digits, of which none looks like another."""
    letters = "abcdefghjkmnpqrstuvwxyz23456789"
    return "-".join("".join(secrets.choice(letters) for _ in range(5)) for _ in range(4))
