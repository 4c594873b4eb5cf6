from datetime import datetime

import pytest
import time_machine

from tests.organizations.outreach.helpers import set_up_outreach


@pytest.fixture
def staff(db, settings, admin_user):
    """Everything is set up for mailings but the mail server, and this is who writes them."""
    return set_up_outreach(settings, admin_user)


@pytest.fixture
def clock():
    """It begins on a Monday at ten in Brussels, three weeks before Easter. `.shift()` moves it on."""
    with time_machine.travel(datetime.fromisoformat("2027-03-01T10:00+01:00").timestamp()) as traveller:
        yield traveller


@pytest.fixture
def browse(client, staff):
    """Opens a page or, with data, presses its button. It signs in each time, since the clock may have moved."""

    def open_page(url, data=None):
        client.force_login(staff)
        return client.get(url, follow=True) if data is None else client.post(url, data, follow=True)

    return open_page


@pytest.fixture(autouse=True)
def long_round(monkeypatch):
    """These tests expect one round to send a whole mailing, on a busy machine too."""
    monkeypatch.setattr("organizations.outreach.sending.ROUND_SECONDS", 120)
