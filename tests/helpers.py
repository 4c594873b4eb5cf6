"""Invented organizations, visits made on the test's own thread, and forms as a browser sends them."""

import io
import json

import lxml.html
from django.core.management import call_command

from crawling.queue import dispatch, runner
from organizations.contacts import new_contact
from organizations.imports import undoing
from organizations.models import Organization
from organizations.values.normalize import normalize
from organizations.values.types import Verdict
from privacy.erasure import searches
from privacy.rights import cases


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
    while visits := dispatch.claim(20):
        for visit in visits:
            runner.run(visit)


def visit(organization):
    """Ask for a contact visit, make it, and give the organization as it is afterwards."""
    dispatch.visit_now(Organization.objects.filter(pk=organization.pk))
    run_due_visits()
    organization.refresh_from_db()
    return organization


def exported():
    output = io.StringIO()
    call_command("export_organizations", format="json", stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue())


def record_url(organization, page="change"):
    return f"/admin/organizations/organization/{organization.pk}/{page}/"


def form_in(html):
    """What a browser would send of the page's form that saves only changes."""
    (form,) = (form for form in lxml.html.fromstring(html).forms if "shown" in form.fields)
    data = {}
    for name, value in form.form_values():
        data.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
    return data


def form_on(client, url):
    return form_in(client.get(url).text)


def edit(client, organization, **typed):
    url = record_url(organization, "edit")
    response = client.post(url, form_on(client, url) | typed, follow=True)
    assert response.redirect_chain, response.context["form"].errors
    organization.refresh_from_db()
    return response


def save_relationship(client, organization, form=None, **typed):
    """`form` is that of a page which was opened earlier."""
    form = form or form_on(client, record_url(organization))
    response = client.post(record_url(organization, "relationship"), form | typed)
    organization.refresh_from_db()
    return response


def undo(upload):
    assert undoing.start(upload)
    undoing.run(upload)


def erase(what, user=None, namesakes=()):
    """A value, a name or an organization, as the officer's click and then the worker do. Gives the finished job."""
    if isinstance(what, Organization):
        search = searches.erase_organization(what, user)
    else:
        searches.erase(search := searches.begin(what, user), user, namesakes)
    cases.erase_due()
    search.refresh_from_db()
    assert search.state == "erased"
    return search
