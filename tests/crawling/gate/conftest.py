import pytest

from crawling.gate.answer import NotRead
from crawling.gate.gate import Gate
from crawling.queue.dispatch import request_visit
from crawling.queue.runner import reserve


@pytest.fixture
def new_gate(db, web):
    """Opens a gate for a visit of its own."""
    gates = []

    def open_one(kind="contact", organization=None):
        by_staff = kind != "contact"
        gates.append(Gate(reserve(request_visit(kind, "https://a.example/", organization, by_staff=by_staff))))
        return gates[-1]

    yield open_one
    for gate in gates:
        gate.close()


@pytest.fixture
def why_not(new_gate):
    """The reason for which a new visit does not get an address."""

    def ask(url, gate=None):
        with pytest.raises(NotRead) as caught:
            (gate or new_gate()).get(url)
        return caught.value.reason

    return ask
