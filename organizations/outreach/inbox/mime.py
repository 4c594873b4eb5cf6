"""Taking an e-mail apart within fixed limits: its headers, its text, and the names of its attachments."""

import contextlib
import email
import email.policy
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from typing import Any

from w3lib.encoding import resolve_encoding

from organizations.outreach.inbox.html_text import text_of_html
from organizations.values.emails import email as normal_email

MAX_BYTES = 10_000_000
MAX_LINES = 200_000  # ten megabytes of attachments have 130,000
MAX_PARTS, MAX_DEPTH = 300, 12
MAX_HEAD_BYTES = 200_000
MAX_HEADERS, MAX_HEADER_LENGTH = 500, 3000
MAX_BARE_MAILBOX = 254  # characters; Python follows comments within comments by recursion
MAX_MARKUP = 500_000  # characters, in all the parts that are read
MAX_TEXT = 100_000  # characters

MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,248}>")
# Control characters but for the line break and the tab, surrogates, and what hides text or turns it around.
UNPRINTABLE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
EMBEDDED_PICTURE = re.compile(r";base64,[\w+/=\r\n]+")


class Unreadable(ValueError):
    """Past a limit, or malformed."""


class Part(Message):
    """Python's parser takes quadratic time for some headers and for deep nesting, so it is stopped as it builds."""

    depth = 0

    def __init__(self, policy: Any = email.policy.compat32) -> None:
        super().__init__(policy)
        self.all_parts = [self]  # one list for the whole e-mail

    def attach(self, payload: Any) -> None:
        payload.depth, payload.all_parts = self.depth + 1, self.all_parts
        self.all_parts.append(payload)
        if payload.depth > MAX_DEPTH or len(self.all_parts) > MAX_PARTS:
            raise Unreadable
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if len(value) > MAX_HEADER_LENGTH:  # of a long thread, the first and the last messages matter
            value = f"{value[: MAX_HEADER_LENGTH // 2]} {value[-MAX_HEADER_LENGTH // 2 :]}"
        if len(self) < MAX_HEADERS:
            super().set_raw(name, value.encode(errors="surrogateescape").decode(errors="replace"))


def head_of(raw: bytes) -> Message:
    head = BytesHeaderParser(Part).parsebytes(raw[:MAX_HEAD_BYTES])
    head.set_payload("")
    return head


def whole(raw: bytes) -> Message:
    if len(raw) > MAX_BYTES or max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise Unreadable
    return email.message_from_bytes(raw, Part)


def header(part: Message, name: str) -> str:
    return _decoded(part.get(name, ""))


def mailbox(part: Message, name: str) -> tuple[str, str]:
    """The name and the address in this header, the address in its normal form."""
    value = part.get(name, "")
    # Python's parser gives up at a comma that is not quoted, as in "Okafor, Ada <ada@…>".
    person, bracket, address = value.rpartition("<")
    if not bracket:
        person, address = parseaddr(value[:MAX_BARE_MAILBOX])
    return _decoded(person).strip('" '), normal_address(address.partition(">")[0])


def normal_address(address: str) -> str:
    value = normal_email(address)
    return value.key if value and len(value.key) <= 254 else ""


def message_ids(text: str) -> list[str]:
    return MESSAGE_ID.findall(text)


def parts(part: Message) -> list[Message]:
    """Those directly within it."""
    return [inner for inner in part.get_payload() if isinstance(inner, Message)] if part.is_multipart() else []


def own_parts(part: Message) -> Iterator[Message]:
    """All that have content, without looking into an enclosed message."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in parts(part):
            yield from own_parts(inner)
    else:
        yield part


def text_of(mail: Message) -> str:
    """What a mail program would show, as plain text."""
    texts, room = [], MAX_MARKUP
    for part in _shown(mail):
        is_html = part.get_content_type() == "text/html"
        content = (EMBEDDED_PICTURE.sub("", content_of(part)) if is_html else content_of(part))[:room]
        room -= len(content)
        texts.append(text_of_html(content) if is_html else content)
    return plain("\n\n".join(texts))


def content_of(part: Message) -> str:
    content = part.get_payload(decode=True)
    if not (content and isinstance(content, bytes)):
        return ""
    return content.decode(resolve_encoding(part.get_content_charset("utf-8")) or "utf-8", errors="replace")


def attachment_names(mail: Message) -> list[str]:
    shown = _shown(mail)
    others = (part for part in own_parts(mail) if part not in shown)
    return [name for part in others if (name := _name_of(part))]


def plain(text: str) -> str:
    lines = (UNPRINTABLE.sub("", line).rstrip() for line in text[: MAX_TEXT * 2].splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()[:MAX_TEXT]


def _shown(part: Message) -> list[Message]:
    if part.get_content_type() == "multipart/alternative" and part.is_multipart():
        # The plainest comes first, but some programs leave it empty.
        versions = map(_shown, parts(part))
        return next((shown for shown in versions if any(content_of(inner).strip() for inner in shown)), [])
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        return [shown for inner in parts(part) for shown in _shown(inner)]
    # What calls itself multipart and has no parts is shown as it stands.
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return [part] if is_text and part.get_content_disposition() != "attachment" else []


def _name_of(part: Message) -> str:
    if name := _decoded(part.get_filename("")):
        return name
    if part.get_content_type() == "message/rfc822" and parts(part):
        return f"{header(parts(part)[0], 'Subject') or 'message'}.eml"
    return part.get_content_type() if part.get_content_disposition() == "attachment" else ""


def _decoded(value: str) -> str:
    """On one line, and with its encoded words spelled out."""
    value = " ".join(value.split())
    with contextlib.suppress(ValueError):  # an encoded word that stands for no text
        value = str(email.policy.default.header_factory("Subject", value))
    return " ".join(plain(value).split())
