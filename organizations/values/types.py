"""What a contact detail is, whether it came from a page, a list or a member of staff."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["email", "phone", "address", "registration", "vat", "social", "form"]


@dataclass(frozen=True)
class Value:
    kind: Kind
    key: str  # equal for two spellings of one value; at most 500 characters
    text: str  # as shown and exported: a lower-case mailbox, E.164, a URL, an address on one line
    # Of an address: street, postcode, city, country, and use ("mail" or "meeting").
    # Of a registration: register, court. Of a phone: whatsapp. Of an account: network.
    parts: dict[str, str] = field(default_factory=dict, compare=False)


Span = tuple[int, int, Value]  # where in a text a value begins and ends


@dataclass(frozen=True)
class Verdict:
    """Whose a value is. A doubtful one is personal, and put before staff."""

    personal: bool
    reasons: tuple[str, ...] = ()  # codes from organizations/contacts.py
    doubtful: bool = False
    rank: int = 50  # from 0, the best for a partnership offer, to 100


@dataclass(frozen=True)
class Subject:
    """The organization that values are judged for."""

    name: str
    city: str = ""
    country: str = ""
    kind: str = ""
    scope: str = ""  # of its website; with a path where it is one tenant of a shared host
