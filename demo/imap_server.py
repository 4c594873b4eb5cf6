"""An IMAP server on loopback, for the demo and the tests. It knows only what our reader asks, and changes nothing."""

import contextlib
import re
import socketserver
import ssl
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime, parsedate_to_datetime
from urllib.parse import quote

import trustme

HOST = "127.0.0.1"
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"|(\S+)')


@dataclass
class Folder:
    flag: str = ""  # what it is used for, such as \Junk
    uid_validity: int = 1
    next_uid: int = 1
    messages: dict[int, tuple[datetime, bytes]] = field(default_factory=dict)  # by UID: when it arrived, and its bytes


class ImapServer:
    """`with ImapServer(authority, user, password) as server`, and then `server.deliver(raw)`. It speaks TLS."""

    encryption = "tls"

    def __init__(self, authority: trustme.CA, user: str, password: str) -> None:
        self.user, self.password = user, password
        self.folders = {"INBOX": Folder(), "Junk": Folder(r"\Junk"), "Archive": Folder(), "Sent": Folder(r"\Sent")}
        self.commands: list[str] = []  # all that it was asked
        # Sees each command first. It may give an answer such as "NO Try later", or raise OSError to break off.
        self.interfere: Callable[[str], str | None] = lambda command: None

        self._context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(HOST).configure_cert(self._context)
        self._listener = socketserver.ThreadingTCPServer((HOST, 0), self._serve)  # type: ignore[arg-type]
        self._listener.daemon_threads = True
        self.port = self._listener.server_address[1]

    @property
    def url(self) -> str:
        """For IMAP_URL."""
        return f"imap+ssl://{quote(self.user, safe='')}:{quote(self.password, safe='')}@{HOST}:{self.port}"

    def start(self) -> "ImapServer":
        threading.Thread(target=self._listener.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __enter__(self) -> "ImapServer":
        return self.start()

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown()
        self._listener.server_close()

    def deliver(self, raw: bytes, folder: str = "INBOX", at: datetime | None = None) -> int:
        """Gives its UID."""
        box = self.folders[folder]
        uid = box.next_uid
        box.next_uid += 1
        box.messages = box.messages | {uid: (at or datetime.now(UTC), re.sub(rb"\r?\n", b"\r\n", raw))}
        return uid

    def move(self, uid: int, to: str, out_of: str = "INBOX") -> int:
        at, raw = self.folders[out_of].messages.pop(uid)
        return self.deliver(raw, to, at)

    def change_uid_validity(self, folder: str = "INBOX") -> None:
        """As a server does that has lost its index: the messages are numbered anew."""
        old = self.folders[folder]
        messages = dict(enumerate(old.messages.values(), 1))
        self.folders[folder] = Folder(old.flag, old.uid_validity + 1, len(messages) + 1, messages)

    def _serve(self, connection: object, *_: object) -> None:
        with (
            contextlib.suppress(OSError),
            self._context.wrap_socket(connection, server_side=True) as secured,  # type: ignore[arg-type]
            secured.makefile("rb") as lines,
        ):
            session = Session(self)
            secured.sendall(b"* OK Ready\r\n")
            for line in lines:
                tag, _space, command = line.decode().strip().partition(" ")
                self.commands.append(command)
                *data, result = [answer] if (answer := self.interfere(command)) else session.answer(command)
                secured.sendall("".join([*(f"* {one}\r\n" for one in data), f"{tag} {result}\r\n"]).encode("latin-1"))


class Session:
    def __init__(self, server: ImapServer) -> None:
        self.server, self.is_logged_in, self.folder = server, False, Folder()

    def answer(self, command: str) -> list[str]:
        """The lines of data, then the result."""
        words = [re.sub(r"\\(.)", r"\1", quoted) or bare for quoted, bare in QUOTED.findall(command)]
        match words:
            case ["CAPABILITY"]:
                return ["CAPABILITY IMAP4rev1", "OK Done"]
            case ["LOGOUT"]:
                return ["BYE Goodbye", "OK Done"]
            case ["LOGIN", user, password]:
                self.is_logged_in = (user, password) == (self.server.user, self.server.password)
                return ["OK Done" if self.is_logged_in else "NO [AUTHENTICATIONFAILED] Wrong password"]
            case _ if not self.is_logged_in:
                return ["BAD Log in first"]
            case ["LIST", *_]:
                return [*(f'LIST ({box.flag}) "/" "{name}"' for name, box in self.server.folders.items()), "OK Done"]
            case ["EXAMINE", name] if name in self.server.folders:
                box = self.folder = self.server.folders[name]
                numbers = [f"OK [UIDVALIDITY {box.uid_validity}] Valid", f"OK [UIDNEXT {box.next_uid}] Next"]
                return [f"{len(box.messages)} EXISTS", *numbers, "OK [READ-ONLY] Done"]
            case ["UID", "SEARCH", "UID", uids, "SINCE", day]:
                return [" ".join(["SEARCH", *map(str, self._search(int(uids.removesuffix(":*")), day))]), "OK Done"]
            case ["UID", "FETCH", uids, *_]:
                return [*self._fetch([int(uid) for uid in uids.split(",")], command), "OK Done"]
        return ["NO Not here"]

    def _search(self, first: int, day: str) -> list[int]:
        since = parsedate_to_datetime(f"{day.replace('-', ' ')} 00:00 +0000")
        messages = self.folder.messages
        first = min(first, max(messages, default=0))  # "*" is the last message, even if its UID is lower
        return [uid for uid, (at, _raw) in messages.items() if uid >= first and at >= since]

    def _fetch(self, uids: list[int], command: str) -> Iterator[str]:
        for number, (uid, (at, raw)) in enumerate(self.folder.messages.items(), 1):
            if uid not in uids:
                continue
            if section := re.search(r"BODY\.PEEK\[(HEADER|)\]", command):
                content = raw.partition(b"\r\n\r\n")[0] + b"\r\n\r\n" if section[1] else raw
                facts = f"BODY[{section[1]}] {{{len(content)}}}\r\n{content.decode('latin-1')}"
            else:
                date = format_datetime(at)[5:].replace(" ", "-", 2)
                facts = f'INTERNALDATE "{date}" RFC822.SIZE {len(raw)}'
            yield f"{number} FETCH (UID {uid} {facts})"
