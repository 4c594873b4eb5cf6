from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from betfrika.lib import throttle
from betfrika.models import Allowance

pytestmark = pytest.mark.django_db


def test_it_allows_the_limit_and_starts_anew_after_the_period():
    assert [throttle.allow("form", "ada@example.org", 2) for _ in range(3)] == [True, True, False]
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert throttle.allow("form", "ada@example.org", 2)


def test_keys_and_purposes_count_apart_and_are_not_stored():
    assert throttle.allow("form", "ada@example.org", 1)
    assert throttle.allow("form", "ben@example.org", 1)
    assert throttle.allow("mail", "ada@example.org", 1)
    assert "example" not in str(list(Allowance.objects.values()))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("2001:db8:0:1::1", "2001:db8:0:1::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_a_client_is_an_address_or_an_ipv6_network(rf, first, second, same):
    assert throttle.allow_client(rf.get("/", REMOTE_ADDR=first), "form", 1)
    assert throttle.allow_client(rf.get("/", REMOTE_ADDR=second), "form", 1) is not same
