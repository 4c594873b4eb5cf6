import pytest

from tests.organizations.outreach.helpers import set_up_outreach


@pytest.fixture
def staff(db, settings, admin_user):
    """Everything is set up for mailings but the mail server, and this is who writes them."""
    return set_up_outreach(settings, admin_user)
