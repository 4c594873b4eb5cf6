"""What staff type into a record: dated entries, follow-ups, goods, and corrections of them."""

from datetime import date, timedelta
from decimal import Decimal
from importlib import import_module

import lxml.html
import pytest
from django.apps import apps
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from organizations.duplicates import merging
from organizations.models import Contact, Event, Organization
from organizations.models.goods import Goods
from organizations.models.lists import Import, Imported
from organizations.models.outreach import Outgoing, Reminder
from organizations.outreach import corrections, relationship, reminders
from organizations.outreach.approach import assess_one
from organizations.redacting import HIDDEN
from tests.helpers import form_in, form_on, make_contact, record_url, save_relationship
from tests.organizations.outreach.helpers import club, draft_with_reminders, message_from, page_of, send

pytestmark = pytest.mark.usefixtures("clock", "staff")
TODAY = date(2027, 3, 1)
PRIVATE = "anne.dupuis@gmail.com"


def days(number):
    return TODAY + timedelta(number)


def standing(organization):
    organization.refresh_from_db()
    return organization.stage, organization.follow_up_on, organization.follow_up_task


def log(organization, happened="", text="", day=None):
    relationship.update(organization.pk, User.objects.earliest("pk"), {}, happened, text, day)
    return organization.events.latest("pk")


def correct(client, entry, opened=None, **typed):
    url = page_of(entry.organization, "entry", entry.pk)
    return client.post(url, (opened or form_on(client, url)) | typed, follow=True)


@pytest.mark.parametrize(
    ("typed", "after"),
    [
        ({"happened": "mail"}, ("contacted", days(-3), "Send the list")),
        ({"happened": "reply"}, ("in_talks", days(-3), "Send the list")),
        ({"happened": "call", "done": "on"}, ("contacted", days(14), "")),
        ({"happened": "call", "done": "on", "day": days(-2)}, ("contacted", days(12), "")),
        ({"happened": "call", "day": days(-5), "follow_up_task": ""}, ("contacted", days(-3), "")),
        ({"follow_up_on": "0027-03-08"}, ("new", days(-3), "Send the list")),
        ({"happened": "call", "follow_up_on": days(2)}, ("contacted", days(2), "Send the list")),
        ({"happened": "call", "follow_up_task": "Visit"}, ("contacted", days(14), "Visit")),
        ({"text": "A note"}, ("new", days(-3), "Send the list")),
        ({"done": "on"}, ("new", None, "")),
        ({"done": "on", "follow_up_task": "Visit"}, ("new", days(14), "Visit")),
        ({"follow_up_on": ""}, ("new", None, "")),
        ({"stage": "declined"}, ("declined", None, "")),
        ({"happened": "call", "day": days(1)}, ("new", days(-3), "Send the list")),
    ],
)
def test_what_becomes_of_a_follow_up_that_is_due(admin_client, typed, after):
    organization = club(follow_up_on=days(-3), follow_up_task="Send the list")
    save_relationship(admin_client, organization, **typed)
    assert standing(organization) == after


def test_a_follow_up_stays_due_until_it_is_ticked_and_then_stands_on_the_timeline_once(admin_client):
    organization = club(follow_up_on=TODAY, follow_up_task="Send the list")
    relationship.record_goods(Goods(direction="given", books=3), organization.pk, User.objects.get())
    save_relationship(admin_client, organization, happened="call")
    page = admin_client.get(record_url(organization))
    assert "is still due" in page.text
    for _click in range(2):
        save_relationship(admin_client, organization, form_in(page.text), done="on", follow_up_task="Visit")
    assert standing(organization) == ("in_talks", days(14), "Visit")
    assert Event.objects.get(code=Event.DONE).text == "Send the list"


def test_done_spares_the_follow_up_that_a_colleague_has_set_meanwhile(admin_client):
    organization = club(follow_up_on=TODAY, follow_up_task="Call")
    opened = form_on(admin_client, record_url(organization))
    save_relationship(admin_client, organization, follow_up_on=days(3))
    save_relationship(admin_client, organization, opened, done="on")
    assert standing(organization) == ("new", days(3), "Call")


@pytest.mark.parametrize("stage", ["contacted", "partner"])
def test_their_message_leaves_a_follow_up_that_says_what_to_do(stage):
    organization = club(stage=stage, owner=User.objects.get(), follow_up_on=TODAY, follow_up_task="Send the list")
    relationship.note_answer(message := message_from(organization), Event.Kind.REPLY)
    assert standing(organization)[1:] == (TODAY, "Send the list")
    relationship.take_back(message)
    assert standing(organization) == (stage, TODAY, "Send the list")


def test_an_old_entry_overrules_nothing_that_came_later(staff):
    organization = club()
    log(organization, "call")
    relationship.update(organization.pk, staff, {"stage": "contacted", "follow_up_on": None})
    log(organization, "meeting", day=days(-40))
    assert standing(organization) == ("contacted", None, "")


@pytest.mark.parametrize(("before", "counted_on"), [({}, days(-70)), ({"stage": "declined"}, TODAY)])
def test_a_partner_counts_from_the_meeting_that_is_logged_with_it(staff, before, counted_on):
    organization = club()
    relationship.update(organization.pk, staff, before)
    relationship.update(organization.pk, staff, {"stage": "partner"}, "meeting", day=days(-70))
    assert timezone.localdate(Event.objects.partnerships().get().at) == counted_on


def test_a_double_click_logs_once_but_another_day_is_another_entry():
    organization = club()
    for day in (days(-1), days(-1), days(-2)):
        log(organization, "call", day=day)
    assert [timezone.localdate(one.at) for one in organization.events.order_by("at")] == [days(-2), days(-1)]


def test_many_are_set_by_the_same_rules(staff):
    due, declined = club("due", follow_up_on=TODAY, follow_up_task="Call"), club("no", stage="declined")
    restricted = club("restricted", restricted_at=timezone.now())
    assert relationship.update_many(Organization.objects.all(), staff, {"stage": "declined"}) == 1
    assert [standing(one) for one in (due, declined, restricted)] == [*[("declined", None, "")] * 2, ("new", None, "")]
    assert Event.objects.values_list("organization", "code").get() == (due.pk, "declined")
    relationship.update_many(Organization.objects.filter(pk=due.pk), staff, {"follow_up_on": days(3)})
    assert (standing(due)[1], due.owner) == (days(3), staff)


def test_the_day_of_a_reply_decides_about_reminders_and_the_thirty_days(smtp, clock, staff):
    organization = club()
    mailing = send(draft_with_reminders(7))
    clock.shift(timedelta(days=2))

    def state():
        reminders.drop_needless(mailing)
        return Reminder.objects.get().reason, assess_one(organization.pk).reason

    entry = log(organization, "reply", day=days(-1))
    assert state() == ("", "recent")
    corrections.correct(entry.pk, staff, {"day": TODAY})
    assert state() == ("answered", "")
    corrections.correct(entry.pk, staff, {"kind": "mail"})
    assert state() == ("written_to", "recent")
    corrections.remove(entry.pk, staff)
    assert (state(), standing(organization)[0]) == (("", "recent"), "contacted")


def test_a_corrected_entry_takes_effect_anew_and_a_removed_one_not_at_all(admin_client):
    organization = club(owner=User.objects.get(), follow_up_on=days(-5))
    entry = log(organization, "meeting", "Tuesday")
    page = correct(admin_client, entry, kind="call", day=days(-2), text="Saturday")
    assert standing(organization) == ("contacted", days(12), "")
    assert "Saturday" in page.text and "Tuesday" not in page.text
    correct(admin_client, entry, remove="")
    assert standing(organization) == ("new", days(-5), "")
    assert list(Event.objects.order_by("pk").values_list("code", flat=True)) == ["entry_corrected", "entry_removed"]


@pytest.mark.parametrize(("kind", "corrected"), [("call", {"day": days(-9)}), ("note", {"kind": "call"})])
@pytest.mark.parametrize("second_kind", ["call", "meeting"])
def test_a_corrected_entry_still_counts_when_a_later_one_is_removed(staff, clock, kind, corrected, second_kind):
    first = log(organization := club(), kind, "One")
    clock.shift(timedelta(minutes=5))
    second = log(organization, second_kind, "Two")
    corrections.correct(first.pk, staff, corrected)
    corrections.remove(second.pk, staff)
    assert standing(organization)[0] == "contacted"
    corrections.remove(first.pk, staff)
    assert (standing(organization), organization.owner) == (("new", None, ""), None)


def test_what_was_typed_before_a_merge_goes_to_the_record_that_stayed(admin_client, staff):
    kept, entry = club("kept"), log(club("gone"), "call", "Monday")
    opened = form_on(admin_client, page_of(entry.organization, "entry", entry.pk))
    merging.merge(kept, entry.organization, staff)
    correct(admin_client, entry, opened, text="Tuesday")
    admin_client.post(page_of(entry.organization, "goods"), {"direction": "given", "day": TODAY, "books": "3"})
    assert (kept.events.get(kind="call").text, Goods.objects.get().event.organization) == ("Tuesday", kept)


@pytest.mark.parametrize("order", [("call", "meeting"), ("meeting", "call")])
def test_two_mistakes_can_be_removed_one_after_the_other(order, staff):
    organization = club()
    first, second = (log(organization, kind) for kind in order)
    corrections.remove(first.pk, staff)
    assert standing(organization)[:2] == (relationship.DEALINGS[order[1]], days(14))
    corrections.remove(second.pk, staff)
    assert (standing(organization), organization.owner) == (("new", None, ""), None)


def test_a_correction_leaves_the_follow_up_that_staff_have_worded_or_cleared(staff):
    worded, cleared = club("worded"), club("cleared")
    entries = [log(one, "call") for one in (worded, cleared)]
    relationship.update(worded.pk, staff, {"follow_up_task": "Send the list"})
    relationship.update(cleared.pk, staff, {"follow_up_on": None})
    corrections.remove(entries[0].pk, staff)
    corrections.correct(entries[1].pk, staff, {"day": days(-1)})
    assert (standing(worded), standing(cleared)) == (("new", days(14), "Send the list"), ("contacted", None, ""))


def test_an_old_page_neither_overwrites_nor_removes_a_colleagues_correction(admin_client):
    entry = log(club(), "call", "Monday")
    opened = form_on(admin_client, page_of(entry.organization, "entry", entry.pk))
    correct(admin_client, entry, text="Tuesday")
    assert "changed to “Tuesday”" in correct(admin_client, entry, opened, text="Friday").text
    assert "corrected in the meantime" in correct(admin_client, entry, opened, remove="").text
    correct(admin_client, entry, opened, kind="meeting")
    assert Event.objects.values_list("kind", "text").get(pk=entry.pk) == ("meeting", "Tuesday")


def test_a_hidden_value_is_neither_shown_nor_lost_by_a_correction(admin_client):
    organization = club(follow_up_on=days(5), follow_up_task=f"Ask {PRIVATE}")
    make_contact(organization, "email", PRIVATE, personal=True)
    entry = log(organization, text=f"Write to {PRIVATE} on Mnday")
    pages = [
        correct(admin_client, entry, day=days(-1)),
        correct(admin_client, entry, text=f"Write to {HIDDEN} on Monday"),
        correct(admin_client, entry, text=f"Write to x{HIDDEN}x on Monday"),
        correct(admin_client, entry, text=f"{HIDDEN} {HIDDEN}"),
    ]
    assert [PRIVATE in page.text for page in pages] == [False] * 4
    assert Event.objects.get(pk=entry.pk).text == f"Write to {PRIVATE} on Monday"
    save_relationship(admin_client, organization, follow_up_on=days(6))
    assert standing(organization)[1:] == (days(6), f"Ask {PRIVATE}")

    opened = form_on(admin_client, page_of(organization, "entry", entry.pk))
    Contact.objects.filter(key=PRIVATE).update(restricted_at=timezone.now())
    assert "must stay as it is" in correct(admin_client, entry, opened, remove="").text
    assert Event.objects.filter(pk=entry.pk).exists()


def test_only_a_typed_entry_of_an_open_record_is_corrected_and_only_by_who_may(admin_client, client):
    organization = club()
    typed, sent = log(organization, "call"), organization.events.create(kind="mail", text="Spring")
    opened = form_on(admin_client, url := page_of(organization, "entry", typed.pk)) | {"remove": ""}
    correct(admin_client, sent, opened)
    admin_client.post(page_of(club("other"), "entry", typed.pk), opened)
    reader = User.objects.create_user("reader", is_staff=True)
    reader.user_permissions.set(Permission.objects.filter(codename__in=["view_organization", "view_event"]))
    client.force_login(reader)
    assert {client.post(one, opened).status_code for one in (url, page_of(organization, "goods"))} == {403}
    Organization.objects.update(restricted_at=timezone.now())
    assert (admin_client.post(url, opened).status_code, Event.objects.count()) == (404, 2)


def test_goods_are_recorded_once_corrected_and_added_up(admin_client):
    organization = club()
    url, given = page_of(organization, "goods"), {"direction": "given", "day": days(-1), "destination": "Douala"}
    assert "Enter books, boxes or euros" in admin_client.post(url, given | {"books": "0"}).text
    assert "read in two ways" in admin_client.post(url, given | {"euros": "1.250"}).text
    for typed in ({"books": "1 200", "euros": "1.250,50"}, {"books": "1200", "euros": "1250.5"}, {"books": "30"}):
        admin_client.post(url, given | typed)
    assert '<option value="Douala">' in admin_client.get(url).text
    correct(admin_client, Goods.objects.get(books=1200).event, boxes="1")
    page = correct(admin_client, Goods.objects.get(books=30).event, direction="received", euros="12,5 €")
    totals = [one.text for one in lxml.html.fromstring(page.text).xpath("//*[@id='totals']/*")]
    assert totals == ["Given in all", "1,200 books, 1 box, €1,250.50", "Received in all", "30 books, €12.50"]
    correct(admin_client, Goods.objects.get(books=30).event, remove="")
    assert (Goods.objects.get().euros, standing(organization)[0]) == (Decimal("1250.50"), "in_talks")


def test_the_crawlers_lines_do_not_crowd_out_our_dealings(admin_client):
    organization = club()
    log(organization, "call", "They have boxes.", day=days(-30))
    Event.objects.bulk_create(Event(organization=organization, kind="found") for _line in range(20))
    page = admin_client.get(record_url(organization))
    assert [entry.text for entry in page.context["timeline"]] == ["They have boxes."]
    assert page.context["more_upkeep"] and timezone.localdate(page.context["last_contact"]) == days(-30)
    assert form_in(page.text)["day"] == [str(TODAY)]


def test_an_upgrade_lets_staff_correct_what_they_typed_before_it(staff, clock):
    organization = club()
    typed = {organization.events.create(kind=kind, user=staff) for kind in ("note", "call", "letter", "reply")}
    clock.shift(timedelta(hours=1))
    Outgoing.objects.create(token="k3y", step="letter", fingerprints=[], organization=organization)
    _letter, _mail, note, reply = (organization.events.create(kind=one) for one in ("letter", "mail", "note", "reply"))
    message_from(organization, event=reply)
    Imported.objects.create(organization=organization, upload=Import.objects.create(), changes={"events": [note.pk]})
    import_module("organizations.migrations.0015_typed_entries").mark_typed(apps, None)
    assert set(Event.objects.filter(logged_at__isnull=False)) == typed
