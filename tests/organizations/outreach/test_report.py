import html
import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import Permission, User
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from betfrika.backups import ledger
from organizations import objections
from organizations.duplicates import merging
from organizations.models import Event, Organization
from organizations.models.goods import Goods
from organizations.outreach import handover, letters, recipients, relationship, results
from organizations.outreach.inbox import deciding
from organizations.report.figures import By, Figure, Outcome, Total
from organizations.report.periods import QUARTER, Period
from organizations.report.tables import Report
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import arrives, club, club_with_address, draft, message_from, send, sent_to

pytestmark = pytest.mark.usefixtures("clock", "staff", "smtp")
WINTER, SPRING = (Period.around(date(2027, month, 1), QUARTER) for month in (3, 4))
AUTUMN = WINTER.before
PAGE = "/admin/report/"


def who(outcome, period=WINTER):
    counted = Organization.objects.filter(pk__in=Figure(Outcome(outcome), period).organizations())
    return sorted(one.name.removeprefix("Club ") for one in counted)


def rows(by, period=WINTER):
    table = Report(period).table(By(by))
    return {row.name: [pair.now.value for _title, pairs in row.cells for pair in pairs] for row in table.rows}


def give(organization, user, day=None, direction="given", **fields):
    relationship.record_goods(Goods(direction=direction, **fields), organization.pk, user, day)


def set_stages(organization, user, *stages):
    for stage in stages:
        relationship.update(organization.pk, user, {"stage": stage})


@pytest.mark.parametrize(
    ("period", "before"),
    [
        ("2027-01-01 2027-03-31", "2026-10-01 2026-12-31"),
        ("2028-03-01 2028-03-31", "2028-02-01 2028-02-29"),
        ("2029-01-01 2029-12-31", "2028-01-01 2028-12-31"),
        ("2027-03-01 2027-03-10", "2027-02-19 2027-02-28"),
    ],
)
def test_the_period_before(period, before):
    period, before = (Period(*map(date.fromisoformat, days.split())) for days in (period, before))
    assert period.before == before


def test_a_period_ends_at_midnight_by_the_offices_clock():
    for word, moment in {
        "old": "2026-12-31T22:59Z",
        "first": "2026-12-31T23:00Z",
        "last": "2027-03-31T21:59:59.5Z",
    }.items():
        club(word).events.create(kind="call", at=datetime.fromisoformat(moment))
    club("next").events.create(kind="call", at=datetime.fromisoformat("2027-03-31T22:00Z"))
    assert [who("approached", one) for one in (AUTUMN, WINTER, SPRING)] == [["old"], ["first", "last"], ["next"]]


def test_only_what_may_have_reached_them_is_an_approach(smtp, staff):
    _reached, _refused, dead, full = map(club, ["reached", "refused", "dead", "full"])
    club_with_address("unposted")
    smtp.refuse = {"info@refused.example": "550 5.1.1 No such user"}
    mailing = send()
    recipients.note_bounce(sent_to(dead, mailing))
    arrives(full, "failed", outgoing=sent_to(full, mailing))
    letters.make_batch(mailing, 1, staff)
    letters.take_back(mailing, 1)
    asked, called = club("asked"), club("called")
    arrives(asked)
    relationship.update(asked.pk, staff, {}, "mail")
    relationship.update(called.pk, staff, {}, "call", day=date(2026, 12, 31))
    assert (who("approached"), who("approached", AUTUMN)) == (["reached"], ["called"])
    assert set(Event.objects.contacts().values_list("organization__name", flat=True)) == {
        "Club reached",
        "Club asked",
        "Club called",
    }


def test_mail_that_only_a_restores_ledger_knows_is_an_approach():
    club()
    mailing = draft()
    with transaction.atomic():  # all that happened after the backup
        send(mailing)
        written = ledger.read()
        transaction.set_rollback(True)
    assert who("approached") == []
    for _time in range(2):
        ledger.replay(written)
    assert Event.objects.approaches().count() == 1
    assert (rows("mailing"), rows("colleague")) == ({mailing.name: [1, 0, 0]}, {"Odile Mbarga": [1, 0, 0]})


def test_entries_about_one_earlier_day_count_in_the_order_in_which_they_were_logged(staff):
    for word, kinds in {"offered": ["mail", "reply"], "asked": ["reply", "mail"]}.items():
        organization = club(word)
        for kind in kinds:
            relationship.update(organization.pk, staff, {}, kind, day=date(2027, 2, 3))
    assert (who("approached"), who("replied")) == (["offered"], ["asked", "offered"])


def test_replies_are_those_of_the_mailings_own_page(staff):
    wrote, twin, yes, met, away, stop, held, ticked = map(
        club, ["wrote", "twin", "yes", "met", "away", "stop", "held", "ticked"]
    )
    mailing = send()
    for organization, kind in {wrote: "reply", twin: "reply", yes: "interest", away: "automatic"}.items():
        arrives(organization, kind, outgoing=sent_to(organization, mailing))
    arrives(held, seems_stop=True)
    deciding.take_as_objection(arrives(stop, seems_stop=True), staff)
    relationship.update(met.pk, staff, {}, "meeting")
    relationship.update(ticked.pk, staff, {"offers": ["books"]})
    merging.merge(wrote, twin, staff)
    assert who("replied") == ["met", "wrote", "yes"]
    assert results.rows(mailing, results.Result.REPLIED).count() == 3
    assert rows("mailing") == {mailing.name: [7, 3, 0], "Without a mailing": [1, 0, 0]}
    mailing.delete()
    assert rows("mailing") == {"Deleted mailings": [7, 3, 0], "Without a mailing": [1, 0, 0]}


def test_a_partner_is_won_once_and_not_by_mistake_or_by_a_list(clock, staff):
    twice, mistake, later, ended, merged, twin = map(club, ["twice", "mistake", "later", "ended", "merged", "twin"])
    listed = club("listed", stage="partner")
    listed.events.create(kind="stage", code="partner", text="Old sheet")
    set_stages(twice, staff, "partner", "partner")
    for organization in (mistake, later):
        set_stages(organization, staff, "partner", "contacted")
    set_stages(listed, staff, "in_talks", "partner")
    for organization, stage in [(ended, "partner"), (merged, "partner"), (twin, "in_talks")]:
        set_stages(organization, staff, stage)
    merging.merge(merged, twin, staff)
    clock.shift(timedelta(days=60))
    for organization, stage in [(twice, "partner"), (later, "partner"), (ended, "declined")]:
        set_stages(organization, staff, stage)
    assert (who("partners"), who("partners", SPRING)) == (["ended", "merged", "twice"], ["later"])


def test_a_colleague_keeps_their_figures_after_a_handover(staff):
    bea = User.objects.create(username="bea", is_staff=True)
    organization = club()
    relationship.update(organization.pk, bea, {}, "call")
    arrives(organization)
    set_stages(organization, staff, "partner")
    handover.hand_over(Organization.objects.all(), staff, staff)
    assert rows("colleague") == {"bea": [1, 1, 0], "Odile Mbarga": [0, 0, 1]}
    bea.delete()
    assert rows("colleague") == {"Nobody named, or a deleted account": [1, 1, 0], "Odile Mbarga": [0, 0, 1]}


def test_a_reply_from_a_clock_that_is_slow_counts_for_whoever_wrote_to_them():
    organization = club()
    sent = sent_to(organization, send())
    arrives(organization, outgoing=sent, at=sent.at - timedelta(minutes=5))
    assert rows("colleague") == {"Odile Mbarga": [1, 1, 0]}


def test_each_figure_opens_the_list_that_it_counts(browse, staff):
    liege, lille, objector = club("liege"), club("lille", country="FR"), club("objector")
    mailing = send()
    arrives(lille, outgoing=sent_to(lille, mailing))
    set_stages(lille, staff, "partner")
    relationship.update(liege.pk, staff, {}, "call")
    club("nowhere", country="").events.create(kind="contact", at=timezone.now() - timedelta(days=90), user=staff)
    give(liege, staff, books=1200, boxes=3, destination="Kinshasa")
    give(lille, staff, books=40, destination="kinshasa ")
    give(lille, staff, date(2026, 11, 2), "received", euros=Decimal("10.10"), destination="Ask jean@home.example")
    give(objector, staff, books=5, destination="Their cellar")
    objections.record("phone", organizations=[objector])

    page = browse(PAGE).text
    assert rows("place")["Kinshasa"] == [1240, 3]
    assert "the rows add up to more" in page
    links = dict(re.findall(r'<a href="([^"]*\?figure=[^"]*)">€?([\d,.]+)', page))
    assert links[f"{PAGE}goods/?figure={Figure(Total.BOOKS_GIVEN, WINTER)}"] == "1,245"
    for address, number in links.items():
        listed = browse(html.unescape(address))
        if "cl" in listed.context:
            assert listed.context["cl"].result_count == int(number)
        else:
            amounts = [re.sub("[€,]", "", amount) for _entry, amount in listed.context["rows"]]
            assert sum(map(Decimal, amounts)) == Decimal(number.replace(",", ""))
        page += listed.text
    assert "Replied · 1st quarter 2027 · France" in page
    assert "Their cellar" not in page
    assert "jean@" not in page


def test_a_persons_address_is_no_place(browse, staff):
    organization = club()
    make_contact(organization, "address", "Rue des Sorbiers 18, 4000 Liège", personal=True)
    give(organization, staff, books=7, destination="Garage, rue des Sorbiers 18 à Liège")
    for page in (PAGE, f"{PAGE}goods/?figure={Figure(Total.BOOKS_GIVEN, WINTER)}"):
        text = browse(page).text
        assert "Garage, •••••" in text and "Sorbiers" not in text


def test_a_long_list_of_goods_has_pages_and_one_total(browse, staff, monkeypatch):
    monkeypatch.setattr("organizations.admin.report.ROWS_PER_PAGE", 2)
    organization = club()
    for books in (1, 20, 300):
        give(organization, staff, books=books)
    first = browse(f"{PAGE}goods/?figure={Figure(Total.BOOKS_GIVEN, WINTER)}")
    second = browse(f"{PAGE}goods/" + html.unescape(re.search(r'href="([^"]*page=2)', first.text)[1]))
    assert ([amount for _entry, amount in second.context["rows"]], second.context["in_all"]) == (["300"], "321")


def test_more_rows_take_no_more_queries():
    def queries(*countries):
        for country in countries:
            user, organization = User.objects.create(username=country), club(country.lower(), country=country)
            send()
            give(organization, user, books=1, destination=country)
        with CaptureQueriesContext(connection) as asked:
            Report(WINTER).tables()
        return len(asked)

    assert queries("BE") == queries("FR", "NL", "LU")


def test_it_refuses_what_is_no_period_or_no_figure(browse):
    club().events.create(kind="call")
    assert "still running" in browse(PAGE).text
    assert "still running" not in browse(f"{PAGE}?first=2026-10-01&last=2026-12-31").text
    for query in ["first=2027-03-02&last=2027-03-01", "first=0001-01-01&last=9999-12-31", "first=soon"]:
        refused = browse(f"{PAGE}?{query}").context
        assert refused["form"].errors
        assert not refused["report"]
    days = "2027-01-01.2027-03-31"
    for figure in [
        "x",
        "approached.2027-02-30.2027-03-31",
        f"approached.{days}.mailing.x",
        f"approached.{days}.place.a",
    ]:
        assert browse(f"/admin/organizations/organization/?figure={figure}").context["cl"].result_count == 0
        assert browse(f"{PAGE}goods/?figure={figure}").status_code == 404


@pytest.mark.parametrize("only", ["view_organization", "view_event"])
def test_it_needs_both_permissions(client, only):
    club().events.create(kind="call")
    user = User.objects.create(username="bea", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename=only))
    client.force_login(user)
    assert client.get(PAGE).status_code == 403
    assert client.get(f"{PAGE}goods/?figure={Figure(Total.BOOKS_GIVEN, WINTER)}").status_code == 403
    listed = client.get(f"/admin/organizations/organization/?figure={Figure(Outcome.APPROACHED, WINTER)}")
    assert "Club lire" not in listed.text


def test_an_upgrade_ties_earlier_entries_to_what_was_sent(clock, staff):
    mailed, posted = club(), club_with_address("posted")
    letters.make_batch(send(), 1, staff)
    clock.shift(timedelta(days=31))
    send()
    posted.events.create(kind="letter", text="A card")
    message_from(mailed, "ours", event=mailed.events.create(kind="mail"))
    links = dict(Event.objects.values_list("pk", "outgoing"))
    assert len(set(filter(None, links.values()))) == 3
    Event.objects.update(outgoing=None)
    import_module("organizations.migrations.0017_entries_know_what_was_sent").link(apps, None)
    assert dict(Event.objects.values_list("pk", "outgoing")) == links
