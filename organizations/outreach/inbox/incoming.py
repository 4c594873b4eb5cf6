"""What one e-mail says, judged from the message alone. It is hostile input: every text here is plain and bounded."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Kind(StrEnum):
    REPLY = "reply"
    AUTOMATIC = "automatic"
    BOUNCE = "bounce"
    OTHER = "other"  # such as a newsletter, a read receipt or a complaint report


@dataclass
class Failure:
    """What a bounce reports."""

    is_dead: bool = False  # it says that the address does not exist
    is_delay: bool = False  # the server is still trying
    addresses: list[str] = field(default_factory=list)  # that failed, in their normal form
    message_ids: list[str] = field(default_factory=list)  # of the message that came back
    words: str = ""  # the server's own


@dataclass
class Incoming:
    kind: Kind
    identity: str  # the same for every copy of one message, in the mailbox or in a file
    name: str = ""
    address: str = ""  # the sender's, in its normal form
    reply_to: str = ""  # where they want the answer, in its normal form, if that is another address
    subject: str = ""
    sent_at: datetime | None = None
    message_id: str = ""  # with its angle brackets, as are the others
    references: list[str] = field(default_factory=list)  # its thread, the message that it answers last
    own_words: str = ""
    whole_text: str = ""
    attachments: list[str] = field(default_factory=list)  # their names
    quoted_tokens: list[str] = field(default_factory=list)  # of the links of ours that it holds
    unsubscribe_token: str = ""  # in its subject, as our `mailto:` header words it
    seems_stop: bool = False
    failure: Failure | None = None  # of a bounce
    is_skipped: bool = False  # too large or malformed, so that only its headers are known
