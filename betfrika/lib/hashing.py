"""Keyed hashes, by which we recognize a value that we may no longer hold."""

import hmac

from django.conf import settings


def digest(kind: str, key: str) -> str:
    """`kind` is a contact's kind, "scope" or "name"."""
    return hmac.digest(settings.HASH_KEY.encode(), f"{kind}:{key}".encode(), "sha256")[:16].hex() if key else ""
