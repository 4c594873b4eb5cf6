"""Invented organizations, and visits made on the test's own thread."""

from crawling.queue import dispatch, runner
from organizations.contacts import new_contact
from organizations.models import Organization
from organizations.values.normalize import normalize
from organizations.values.types import Verdict


def make_organization(name="Bücherkiste Fulda", website="https://buecherkiste.example/", **fields):
    fields = {"kind": "association", "city": "Fulda", "country": "DE"} | fields
    return Organization.objects.create(name=name, website=website, **fields)


def make_contact(organization, kind, raw, personal=False, **fields):
    contact = new_contact(organization, normalize(kind, raw, organization.country), Verdict(personal=personal))
    for name, value in fields.items():
        setattr(contact, name, value)
    contact.save()
    contact.sightings.create(source="import", label="list.csv")
    return contact


def run_due_visits():
    """Make every visit that is due, one after the other."""
    while visits := dispatch.claim(threads=20):
        for visit in visits:
            runner.run(visit.pk, visit.claim, by_staff=True)


def visit(organization):
    """Ask for a contact visit, make it, and give the organization as it is afterwards."""
    dispatch.visit_now(Organization.objects.filter(pk=organization.pk))
    run_due_visits()
    organization.refresh_from_db()
    return organization
