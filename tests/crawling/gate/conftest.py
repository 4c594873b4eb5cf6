import uuid

import pytest
from django.utils import timezone

from betfrika.lib.jobs import LAPSE
from crawling.gate.answer import NotRead
from crawling.gate.gate import Gate
from crawling.queue.dispatch import request_visit


@pytest.fixture
def new_gate(db, web):
    """Opens a gate for a visit of its own."""
    gates = []

    def open_one(kind="contact", organization=None):
        visit = request_visit(kind, "https://a.example/", organization, by_staff=kind != "contact")
        visit.state, visit.claim, visit.claimed_until = "running", uuid.uuid4(), timezone.now() + LAPSE
        visit.save()
        gates.append(Gate(visit))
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
