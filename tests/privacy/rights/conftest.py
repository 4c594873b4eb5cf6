import pytest

from tests.helpers import make_contact, make_organization
from tests.privacy.rights.asking import FORM, OFFICE, OTHER, PERSON, link_in, mail_to


@pytest.fixture
def organization():
    organization = make_organization()
    make_contact(organization, "email", OFFICE)
    make_contact(organization, "phone", "0661 480213")
    for address in (PERSON, OTHER):
        make_contact(organization, "email", address, personal=True).sightings.update(snippet=f"{PERSON} {OTHER}")
    return organization


@pytest.fixture
def ask(client, smtp):
    def ask(kind, email, details=""):
        client.post(FORM, {"kind": kind, "email": email, "details": details})
        return link_in(mail_to(smtp, email)[-1])

    return ask
