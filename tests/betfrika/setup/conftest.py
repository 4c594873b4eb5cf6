import pytest

from betfrika.lib import setting


@pytest.fixture
def known(db):
    """We have said who we are."""
    setting.save("CONTROLLER_NAME", "Livres sans Murs")
    setting.save("CONTROLLER_ADDRESS", "Rue du Livre 1, 4000 Liège")
    setting.save("CONTROLLER_PHONE", "+32 4 555 01 23")
    setting.save("PRIVACY_CONTACT_EMAIL", "privacy@livres.example")
    setting.save("CRAWLER_CONTACT_EMAIL", "privacy@livres.example")
