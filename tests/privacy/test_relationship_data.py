"""Next steps, goods, handover notes, saved views and a list's answers fall under the same rights as any other text."""

from datetime import date

import pytest
from django.utils import timezone

from organizations.models import Event, Organization
from organizations.models.goods import Goods
from organizations.models.lists import Import
from organizations.models.saved_view import SavedView
from organizations.outreach import handover, relationship
from organizations.values.normalize import normalize
from privacy.erasure import searches
from privacy.rights import report
from tests.helpers import make_organization

pytestmark = pytest.mark.django_db
MAILBOX = "tove.marklund@post.example"


@pytest.fixture
def organization(admin_user):
    organization, text = make_organization(), f"Tove Marklund, {MAILBOX}"
    relationship.update(organization.pk, admin_user, {"follow_up_on": date(2020, 1, 6), "follow_up_task": text})
    relationship.record_goods(Goods(direction="given", books=40, destination=text), organization.pk, admin_user)
    relationship.update(organization.pk, admin_user, {"follow_up_task": f"Call {text}"})
    handover.hand_over(Organization.objects.all(), None, admin_user, note=text)
    return Organization.objects.get()


def test_erasing_a_name_reaches_them_all(organization, preview):
    SavedView.objects.create(name="Hers", query="q=Tove+Marklund")
    preview("Name;Assigned to\nLesehaus;Tove Marklund\n")

    def holding():
        models = (Organization, Event, Goods, SavedView, Import)
        return [model for model in models if "marklund" in str(list(model.objects.values())).lower()]

    assert len(holding()) == 5
    searches.erase(searches.begin("Tove Marklund", None), None)
    searches.run_due()
    assert holding() == []


def test_an_access_report_knows_them(organization):
    places = {mention["place"] for mention in report.about(normalize("email", MAILBOX))["mentions"]}
    assert places == {"organization", "timeline entry", "goods or money"}
    shown = report.notes(organization, timezone.now())
    texts = " ".join(note["text"] for note in shown.values())
    assert "books: 40" in texts and "Call" in texts and "arklund" not in texts
    assert "Call" not in str(report.notes(organization, timezone.now(), edited={}))
