"""What a page uses in place of the secret, so that a program that takes our port later hears nothing of worth.

A page sends the secret once, for a key that ends with this run. It also gets a challenge and its answer. When the
connection breaks, the page sends the secret again only to a listener that can give that answer.
"""

import hmac
import secrets

START_PATH, PROOF_PATH = "/v1/sessions", "/proof"


class Sessions:
    def __init__(self, secret: str) -> None:
        self._secret = secret
        self._key = secrets.token_urlsafe(32)

    def start(self) -> dict[str, str]:
        """The key, and a new challenge with its answer."""
        challenge = secrets.token_urlsafe(16)
        return {"key": self._key, "challenge": challenge, "answer": self.answer(challenge)}

    def answer(self, challenge: str) -> str:
        """A keyed hash, which takes the secret to compute and doesn't give it away."""
        return hmac.new(self._secret.encode(), challenge.encode(errors="replace"), "sha256").hexdigest()

    def admits(self, offered: str) -> bool:
        """Whether it is the secret, or this run's key."""
        given = offered.encode(errors="replace")
        return any(hmac.compare_digest(given, known.encode()) for known in (self._key, self._secret))
