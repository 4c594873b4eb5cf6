"""The keys that a value may have had. A keyed hash cannot be computed again, so each look-up asks for all of them.

Whoever spells a kind of value anew adds its old spelling here.
"""

from functools import lru_cache

from organizations.values import addresses
from organizations.values.emails import email, mail_domain
from organizations.values.phones import before_renumbering, renumbered
from organizations.values.types import Value


def keys_of(value: Value) -> list[str]:
    """Today's key, then the earlier ones. The value may itself be a stored one that still has an earlier key.

    All keys of a mailbox or number lead to the same reader. An address's earlier key may have lacked its door.
    """
    match value.kind:
        case "email":
            keys = _mailbox_keys(value.key)
        case "phone":
            today = renumbered(value.key)
            keys = [today, before_renumbering(today)]
        case "address":
            keys = [value.key, *_address_keys(value, frozenset(value.parts.items()))]
        case _:
            keys = []
    return list(dict.fromkeys(filter(None, [*keys, value.key])))


def _mailbox_keys(key: str) -> list[str]:
    """An accented domain was kept as it was written."""
    if key.isascii() and "xn--" not in key:
        return [key]
    today = email(key)
    return [today.key if today else key, f"{key.rpartition('@')[0]}@{mail_domain(key)}"]


@lru_cache(maxsize=2048)
def _address_keys(value: Value, _parts: frozenset[tuple[str, str]]) -> list[str]:
    """The fullest first. An address has many, and a visit or an import asks for them several times."""
    return sorted(addresses.earlier_keys(value), key=lambda key: (-len(key), key))
