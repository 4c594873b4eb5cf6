"""Two requests for the privacy officer, one that is answered, and a dormant organization."""

from datetime import timedelta

from django.utils import timezone

from betfrika import policy
from organizations.models import Organization
from organizations.outreach.door import usable_contacts
from privacy import notices
from privacy.models import Correction, RightsRequest
from privacy.rights import cases

Kind = RightsRequest.Kind


def fill() -> None:
    office = usable_contacts().filter(kind="email").earliest("pk")
    correction = Correction(
        organization=office.organization, field="description", text="We lend and give away books, every Saturday."
    )
    requests = [
        cases.receive(Kind.ACCESS, office.key, "", "en"),
        cases.receive(Kind.RECTIFICATION, office.key, "", "en"),
        cases.receive(Kind.ERASURE, "maelle@post.example", "Please erase my name too: Maëlle Tessandier.", "fr"),
    ]
    notices.send_due()
    cases.confirm(requests[0])
    cases.confirm(requests[1], proposed=[correction])
    cases.confirm(requests[2])

    long_ago = timezone.now() - policy.DORMANT_AFTER - timedelta(days=30)
    Organization.objects.create(name="Lesekreis Altenau", city="Altenau", country="DE", created_at=long_ago)
