from datetime import timedelta

import pytest
from django.utils import timezone

from organizations import objections
from organizations.duplicates import merging
from organizations.models import Contact, Event
from organizations.outreach import interest, letters, mailings, outgoing, recipients, relationship, results
from organizations.outreach.inbox import deciding
from tests.helpers import erase, make_contact
from tests.organizations.outreach.helpers import (
    arrives,
    club,
    club_with_address,
    draft,
    message_from,
    page_of,
    send,
    sent_to,
)

pytestmark = pytest.mark.usefixtures("clock", "staff", "smtp")
MONTH = timedelta(days=31)


def names(rows):
    return sorted(row.organization.name.removeprefix("Club ") for row in rows)


def who(mailing, result):
    return names(results.rows(mailing, results.Result(result)))


def to_partners_too():
    mailing = draft()
    mailing.includes_partners = True
    mailing.save()
    mailings.check_again(mailing)
    return send(mailing)


def test_each_figure_opens_the_list_that_it_counts(browse, staff):
    replied, partner, objector, unsure, away = map(club, ["replied", "partner", "objector", "unsure", "away"])
    by_letter, by_hand = club_with_address("letter"), club("form", mailbox=False)
    make_contact(by_hand, "form", "https://form.example/contact")
    club("nothing", mailbox=False)
    mailing = draft()
    assert 'id="results"' not in browse(page_of(mailing, "change")).text
    send(mailing)
    letters.make_batch(mailing, 1, staff)
    recipients.mark_written_by_hand(mailing.recipients.get(organization=by_hand), staff)
    for _twice in range(2):
        arrives(replied, outgoing=sent_to(replied, mailing))
    arrives(unsure, outgoing=sent_to(unsure, mailing), is_uncertain=True)
    arrives(away, "automatic", outgoing=sent_to(away, mailing))
    arrives(by_letter, "interest", outgoing=sent_to(by_letter, mailing))
    relationship.update(by_hand.pk, staff, {"offers": ["books"]}, "reply")
    relationship.update(partner.pk, staff, {"stage": "partner"})
    outgoing.unsubscribe(sent_to(objector, mailing).token)

    expected = {
        "sent": ["away", "form", "letter", "objector", "partner", "replied", "unsure"],
        "bounced": [],
        "replied": ["form", "letter", "replied"],
        "interested": ["form", "letter"],
        "partner": ["partner"],
        "objected": ["objector"],
    }
    page = browse(page_of(mailing, "change")).text
    assert all(f">{part}<" in page for part in ("5 by e-mail", "1 by letter", "1 by hand"))
    for result, organizations in expected.items():
        assert f'&amp;result={result}"><strong>{len(organizations)}</strong>' in page
        listed = browse(f"/admin/organizations/recipient/?mailing__id__exact={mailing.pk}&result={result}")
        assert names(listed.context["cl"].result_list) == organizations


def test_bounced_covers_refusals_and_late_bounces_but_no_address_known_to_be_dead(smtp):
    _dead, _full, late, failed, delayed, known = map(club, ["dead", "full", "late", "failed", "delayed", "known"])
    Contact.objects.filter(organization=known).update(bounced_at=timezone.now())
    smtp.refuse = {"info@dead.example": "550 5.1.1 No such user", "info@full.example": "552 5.2.2 Mailbox full"}
    mailing = send()
    recipients.mark_bounced(mailing.recipients.get(organization=late))
    message_from(failed, "failed", outgoing=sent_to(failed, mailing))
    message_from(delayed, "delayed", outgoing=sent_to(delayed, mailing))
    mailings.check_again(mailing)
    assert who(mailing, "bounced") == ["dead", "failed", "full", "late"]
    assert who(mailing, "sent") == ["dead", "delayed", "failed", "full", "late"]


def test_a_bounce_counts_for_the_mailing_that_met_it(smtp, clock):
    club()
    first = send()
    clock.shift(MONTH)
    smtp.refuse = {"info@lire.example": "550 5.1.1 No such user"}
    second = send()
    assert (who(first, "bounced"), who(second, "bounced")) == ([], ["lire"])


def test_an_answer_counts_for_one_mailing_only(clock, staff):
    early, late, to_first, before = map(club, ["early", "late", "to-first", "before"])
    before.events.create(kind=Event.Kind.REPLY)
    first = send()
    early.events.create(kind=Event.Kind.REPLY)
    clock.shift(MONTH)
    second = send()
    arrives(late)
    arrives(to_first, outgoing=sent_to(to_first, first))
    assert (who(first, "replied"), who(second, "replied")) == (["early", "to-first"], ["late"])


def test_an_objection_counts_for_one_mailing_until_it_is_lifted(clock, staff):
    old_link, by_form, false = map(club, ["old-link", "by-form", "false"])
    first = send()
    clock.shift(MONTH)
    second = send()
    outgoing.unsubscribe(sent_to(old_link, first).token)
    objections.record("form", website=by_form.website)
    objections.lift(objections.record("phone", organizations=[false]), staff, "Not theirs")
    assert (who(first, "objected"), who(second, "objected")) == (["old-link"], ["by-form"])


def test_who_was_a_partner_before_or_is_none_now_did_not_become_one(staff):
    old, mistake, new = club("old", stage="partner"), club("mistake"), club("new", stage="in_talks")
    old.events.create(kind=Event.Kind.STAGE, code="partner", text="Old sheet")
    mailing = to_partners_too()
    for organization, stages in {old: ["in_talks", "partner"], mistake: ["partner", "new"], new: ["partner"]}.items():
        for stage in stages:
            relationship.update(organization.pk, staff, {"stage": stage})
    assert who(mailing, "partner") == ["new"]


def test_merged_records_count_once_and_an_erased_one_no_longer(staff):
    one, double, erased = everyone = [club(word) for word in ("one", "double", "erased")]
    mailing = send()
    for organization in everyone:
        arrives(organization, outgoing=sent_to(organization, mailing))
    merging.merge(one, double, staff)
    erase(erased, staff)
    assert who(mailing, "sent") == who(mailing, "replied") == ["one"]


def test_interest_counts_for_the_mailing_after_which_they_showed_it(clock, staff):
    early, late, mistake = map(club, ["early", "late", "mistake"])
    old = club("old", stage="partner", offers=["books"])
    first = to_partners_too()
    for organization in (early, late, old):
        relationship.update(organization.pk, staff, {}, "reply")
    for organization, offers in [(early, ["books"]), (mistake, ["books"]), (mistake, [])]:
        relationship.update(organization.pk, staff, {"offers": offers})
    clock.shift(MONTH)
    second = to_partners_too()
    interest.note(message_from(late, "interest", outgoing=sent_to(late, second)), "books")
    assert (who(first, "interested"), who(second, "interested")) == (["early"], ["late"])


def test_a_request_to_stop_is_no_reply(staff):
    stop, seeming, both = everyone = [club(word) for word in ("stop", "seeming", "both")]
    mailing = send()
    arrives(both)
    messages = {one: arrives(one, seems_stop=True) for one in everyone}
    assert who(mailing, "replied") == ["both"]
    deciding.take_as_reply(messages[seeming], staff)
    for organization in (stop, both):
        deciding.take_as_objection(messages[organization], staff)
    assert (who(mailing, "replied"), who(mailing, "objected")) == (["both", "seeming"], ["both", "stop"])
