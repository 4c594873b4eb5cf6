"""The notes of a long list must follow the changes that add nothing to a timeline."""

from datetime import timedelta

import pytest
from django.utils import timezone

from betfrika.backups import ledger
from crawling.visits import outcome
from organizations import objections
from organizations.imports import undoing
from organizations.models import Organization
from organizations.outreach import corrections, letters, reach, relationship
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, club_with_address, draft, later, set_up_outreach


@pytest.fixture(autouse=True)
def long_list(settings, admin_user, monkeypatch):
    set_up_outreach(settings, admin_user)
    monkeypatch.setattr(reach, "LARGE", 1)


def open_after_a_round():
    reach.refresh()
    assert not reach.Reach().is_behind
    return sorted(Organization.objects.filter(reach.Reach().may_be_mailed_now()).values_list("name", flat=True))


def test_the_first_reading_of_a_website_counts():
    one = club(mailbox=False)
    assert open_after_a_round() == []
    make_contact(one, "email", "info@lire.example")
    outcome.note_outcome(one, None)
    one.save(update_fields=outcome.OUTCOME_FIELDS)
    assert open_after_a_round() == ["Club lire"]


def test_an_import_and_its_undoing_count(load, admin_user):
    club(mailbox=False)
    assert open_after_a_round() == []
    upload = load("name,website,email\nClub lire,lire.example,info@lire.example")
    assert open_after_a_round() == ["Club lire"]
    undoing.start(upload)
    undoing.run(upload)
    assert reach.Reach().is_behind
    assert open_after_a_round() == []


def test_a_lifted_restriction_and_an_objection_to_a_shared_mailbox_count():
    first = club("a", restricted_at=timezone.now())
    club("twin", mailbox="info@a.example")
    assert open_after_a_round() == []
    Organization.objects.update(restricted_at=None)
    assert open_after_a_round() == ["Club a", "Club twin"]
    objections.record("form", organizations=[first])
    assert open_after_a_round() == []


def test_a_corrected_or_removed_entry_counts(admin_user):
    one = club()
    relationship.update(one.pk, admin_user, {}, "mail", "Sent our offer")
    entry = one.events.get(kind="mail")
    for days_ago, expected in (0, []), (40, ["Club lire"]), (5, []):
        corrections.correct(entry.pk, admin_user, {"day": timezone.localdate() - timedelta(days_ago)})
        assert open_after_a_round() == expected
    corrections.remove(entry.pk, admin_user)
    assert open_after_a_round() == ["Club lire"]


def test_letters_taken_back_count(admin_user):
    one = club_with_address()
    mailing = draft()
    letters.make_batch(mailing, 1, admin_user)
    make_contact(one, "email", "info@lire.example")
    assert open_after_a_round() == []
    letters.take_back(mailing, 1)
    assert open_after_a_round() == ["Club lire"]


def test_the_list_knows_that_it_is_behind_when_the_job_stands_still_and_after_a_restore():
    club()
    reach.refresh()
    with later(hours=1):
        assert reach.Reach().is_behind
    ledger.replay(ledger.read())
    assert reach.Reach().is_behind
