"""The keyed hashes by which a value is looked up."""

from betfrika.lib.hashing import digest
from organizations.values.earlier import keys_of
from organizations.values.types import Value


def digests_of(value: Value) -> list[str]:
    """That of today's spelling, then those of the earlier ones."""
    return [digest(value.kind, key) for key in keys_of(value)]


def other_digests(value: Value) -> list[str]:
    """Without that of the key which it has. Most values have none."""
    return [digest(value.kind, key) for key in keys_of(value) if key != value.key]
