"""A name server on loopback, which says only what it was told. Point DNS_RESOLVER at its `address`."""

import socket
import socketserver
import threading

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset


class NameServer(socketserver.UDPServer):
    """`with NameServer() as server`, then `server.records["a.example"] = ["MX 10 mail.a.example.", 'TXT "v=spf1"']`.

    A name in `missing` does not exist, and one in `silent` gets no answer. For any other, the server fails at once.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.records: dict[str, list[str]] = {}
        self.missing: set[str] = set()
        self.silent: set[str] = set()
        self.otherwise = dns.rcode.SERVFAIL
        self.asked: list[str] = []

    def start(self) -> "NameServer":
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __enter__(self) -> "NameServer":
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, query: dns.message.Message) -> dns.message.Message | None:
        question, response = query.question[0], dns.message.make_response(query)
        name, kind = question.name.to_text(omit_final_dot=True).lower(), dns.rdatatype.to_text(question.rdtype)
        self.asked.append(name)
        if name in self.silent:
            return None
        if name not in self.records:
            response.set_rcode(dns.rcode.NXDOMAIN if name in self.missing else self.otherwise)
        elif values := [line.partition(" ")[2] for line in self.records[name] if line.startswith(f"{kind} ")]:
            response.answer.append(dns.rrset.from_text_list(question.name, 60, "IN", kind, values))
        return response


class _Handler(socketserver.BaseRequestHandler):
    server: NameServer
    request: tuple[bytes, socket.socket]

    def handle(self) -> None:
        packet, line = self.request
        if response := self.server.answer(dns.message.from_wire(packet)):
            line.sendto(response.to_wire(max_size=65535), self.client_address)
