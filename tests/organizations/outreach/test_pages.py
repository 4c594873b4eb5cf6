import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from organizations import objections, tasks
from organizations.models import Contact, Event, Organization
from organizations.models.outreach import Consent, Mailing, Outgoing, PartnerContact
from organizations.outreach import mailings
from organizations.outreach.approach import assess_one
from organizations.values.emails import email
from tests.helpers import make_contact, save_relationship
from tests.organizations.outreach.helpers import (
    act,
    club,
    club_with_address,
    draft,
    outcomes,
    page_of,
    recipients,
    send,
)

pytestmark = pytest.mark.usefixtures("staff")
TEXT = {"name": "Spring", "language": "en", "follow_up_days": 7, "subject_en": "Books", "body_en": "Dear {name}"}
ORGANIZATIONS, RECIPIENTS = "admin:organizations_organization_changelist", "admin:organizations_recipient_changelist"


def test_a_long_selection_is_checked_by_the_worker_before_it_can_be_sent(admin_client, smtp, monkeypatch):
    monkeypatch.setattr(mailings, "CHUNK", 2)
    first, *_ = [club(word) for word in "abc"]
    club("elsewhere", country="FR")
    choice = {"action": "start_mailing", "select_across": 1, "index": 0, "_selected_action": first.pk}
    admin_client.post(admin_client.post(f"{reverse(ORGANIZATIONS)}?country=BE", choice).url, TEXT)
    assert "still checking" in admin_client.post(page_of(Mailing.objects.get(), "send"), follow=True).text
    tasks.send_mailings()
    assert (outcomes(Mailing.objects.get()), smtp.messages) == ([("waiting", "", "mail")] * 3, [])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"body_en": "Dear {nom}"}, "body_en"),
        ({"body_en": "Dear {name"}, "body_en"),
        ({"subject_en": "{% now 'Y' %}"}, "subject_en"),
        ({"subject_fr": "Livres"}, "body_fr"),
        ({"language": "de", "body_de": "Guten Tag"}, "subject_de"),
    ],
)
def test_a_faulty_text_is_shown_again_with_its_fault(admin_client, change, field):
    answer = admin_client.post(page_of(draft({}), "write"), TEXT | change)
    assert (list(answer.context["form"].errors), Mailing.objects.get().texts) == ([field], {})


def test_a_text_that_names_the_town_leaves_out_those_without_one(admin_client):
    club(city="")
    admin_client.post(page_of(mailing := draft(), "write"), TEXT | {"body_en": "To { Town }"})
    assert outcomes(mailing) == [("left_out", "no_town", "")]


def test_changing_the_text_pauses_the_sending(admin_client):
    mailings.start(mailing := draft(), at_once=True)
    admin_client.post(page_of(mailing, "write"), TEXT)
    assert Mailing.objects.get().state == "paused"


def test_the_page_previews_each_language_and_says_who_is_left_out(admin_client):
    club("a", languages="fr")
    club("b", languages="en")
    club("c", country="DE")
    text = admin_client.get(page_of(draft(), "change")).text
    for expected in [
        "Des livres pour Club a",
        "Books for Club b",
        "needs consent",
        "Your right to object",
        "the mailbox that we send from",
    ]:
        assert expected in text


def test_the_preview_shows_who_sends_and_who_gets_the_replies(admin_client, smtp):
    club()
    text = admin_client.get(page_of(draft(), "change")).text
    assert "Betfrika ASBL/e.V. &lt;partners@betfrika.example&gt;" in text
    assert "Odile Mbarga &lt;odile@betfrika.example&gt;" in text


def test_a_finished_mailing_shows_its_name_and_the_text_that_went_out(admin_client, smtp):
    club(languages="en")
    admin_client.post(page_of(mailing := send(), "write"), TEXT | {"body_en": "Second thoughts"})
    text = admin_client.get(page_of(mailing, "change")).text
    assert "would you like books?" in text and "Second thoughts" not in text
    assert "Spring" in text and f"Mailing {mailing.pk}" not in text


def test_leaving_out_can_be_undone_and_reopens_a_finished_mailing(admin_client, smtp):
    club("a")
    club("b")
    row = (mailing := draft()).recipients.last()
    act(admin_client, "leave_out", row)
    assert send(mailing).state == "done"
    assert "Put back: 1." in act(admin_client, "put_back", *mailing.recipients.all())
    assert (Mailing.objects.get().state, outcomes(mailing)[1]) == ("paused", ("waiting", "", "mail"))
    send(mailing)
    assert recipients(smtp) == ["info@a.example", "info@b.example"]


def test_the_code_in_the_subject_of_an_unsubscribe_finds_its_recipient(admin_client, smtp):
    club("a")
    club("b")
    row = send().recipients.last()
    assert list(admin_client.get(reverse(RECIPIENTS), {"q": row.outgoing.token}).context["cl"].result_list) == [row]


def test_a_row_blames_the_countrys_rule_only_where_that_leaves_no_way(admin_client):
    make_contact(club("a", mailbox=False, country="DE"), "form", "https://a.example/contact")
    make_contact(club("b", stage="partner"), "phone", "04 222 70 18")
    draft()
    pages = [admin_client.get(reverse(RECIPIENTS), {"q": f'"Club {word}"'}).text for word in "ab"]
    assert ["closes the other ways" in page for page in pages] == [True, False]


def test_a_row_that_waits_shows_its_date(admin_client, smtp):
    club()
    send()
    text = admin_client.get(reverse(RECIPIENTS), {"mailing__id__exact": draft().pk}).text
    assert f"We may write again on {date_format(assess_one(Organization.objects.get().pk).waits_until)}" in text


def test_a_message_by_hand_has_its_text_and_notice_and_counts_once_it_is_done(admin_client):
    for word in "ab":
        make_contact(club(word, mailbox=False, languages="en"), "form", f"https://{word}.example/contact")
    first, second = (mailing := draft()).recipients.order_by("pk")
    text = admin_client.get(page_of(first, "by_hand")).text
    assert "Dear Club a," in text and "Your right to object" in text and "crm.betfrika.example/privacy/object/" in text
    assert not Outgoing.objects.exists()
    assert {admin_client.post(page_of(first, "by_hand")).url for _ in range(2)} == {page_of(second, "by_hand")}
    assert (outcomes(mailing)[0], outcomes(draft())[0][1]) == (("by_hand", "no_mailbox", "form"), "recent")
    assert Event.objects.values_list("kind", "organization__stage").get() == ("form", "contacted")
    admin_client.post(page_of(first, "by_hand"), {"undo": ""})
    assert outcomes(mailing) == outcomes(draft()) == [("left_out", "no_mailbox", "form")] * 2
    assert Event.objects.values_list("code", "organization__stage").get() == ("taken_back", "new")


def test_no_text_by_hand_for_one_that_objected_since(admin_client):
    make_contact(club(mailbox=False), "form", "https://lire.example/contact")
    row = draft().recipients.get()
    objections.record("form", website="https://lire.example/")
    assert "lire.example/contact" not in admin_client.post(page_of(row, "by_hand")).text
    assert not Outgoing.objects.exists()


def test_whoever_objected_hides_neither_the_preview_nor_the_next_message_by_hand(admin_client):
    for word in "ab":
        club(word)
    for word in "cd":
        make_contact(club(word, mailbox=False), "form", f"https://{word}.example/contact")
    mailing = draft()
    for word in "ac":
        objections.record("form", website=f"https://{word}.example/")
    text = admin_client.get(page_of(mailing, "change")).text
    assert "Des livres pour Club b" in text and page_of(mailing.recipients.order_by("pk").last(), "by_hand") in text


def test_the_home_page_names_a_mailing_that_is_paused(admin_client):
    club()
    mailings.start(mailing := draft(), at_once=True)
    mailings.pause(mailing)
    assert "It is paused, and e-mails are waiting." in admin_client.get(reverse("admin:index")).text


def test_withdrawn_consent_is_on_the_timeline_once(admin_client):
    organization = club()
    consent = Consent.objects.create(organization=organization, step="call", given_by="the chair", how="by phone")
    for _ in range(2):
        text = admin_client.post(page_of(organization, "withdraw_consent"), {"consent": consent.pk}, follow=True).text
    assert text.count("Consent withdrawn") == 1


def test_a_test_goes_to_staff_alone_and_counts_for_nothing(admin_client, smtp, staff):
    club(languages="fr")
    admin_client.post(page_of(draft(), "send_test"), {"language": "fr"})
    assert (recipients(smtp), smtp.messages[0]["Subject"]) == ([staff.email], "[Test] Des livres pour Club lire")
    assert not Outgoing.objects.exists()


def test_checking_again_takes_up_consent_but_not_those_whom_staff_left_out(admin_client):
    german = club("a", country="DE")
    club("b")
    mailing = draft()
    admin_client.post(reverse(RECIPIENTS), {"action": "leave_out", "_selected_action": mailing.recipients.last().pk})
    given = {"step": "mail", "given_by": "the chair", "given_on": timezone.localdate(), "how": "by phone"}
    admin_client.post(page_of(german, "consent"), given)
    admin_client.post(page_of(mailing, "check_again"))
    assert outcomes(mailing) == [("waiting", "", "mail"), ("left_out", "by_staff", "")]


def test_staff_mark_a_later_bounce(admin_client, smtp):
    make_contact(club_with_address(), "email", "info@lire.example")
    mailing = send()
    admin_client.post(reverse(RECIPIENTS), {"action": "mark_bounced", "_selected_action": mailing.recipients.get().pk})
    assert outcomes(mailing) == [("left_out", "bounced", "letter")]
    assert Contact.objects.get(kind="email").bounced_at
    assert "Marked as bounced" in admin_client.get(page_of(Organization.objects.get(), "change")).text


def test_the_list_of_recipients_shows_no_way_to_reach_one_that_objected_since(admin_client):
    for word in "ab":
        make_contact(club(word, mailbox=False), "form", f"https://{word}.example/contact")
    mailing = draft()
    objections.record("form", website="https://a.example/")
    text = admin_client.get(reverse(RECIPIENTS), {"mailing__id__exact": mailing.pk, "step__in": "form,social"}).text
    assert "b.example/contact" in text and "a.example/contact" not in text


def test_deleting_a_mailing_keeps_its_links(admin_client, smtp):
    club()
    admin_client.post(page_of(send(), "delete"), {"post": "yes"})
    assert (Mailing.objects.count(), Outgoing.objects.count()) == (0, 1)


def test_a_reader_can_change_and_download_nothing(client):
    reader = User.objects.create_user("reader", is_staff=True)
    reader.user_permissions.set(Permission.objects.filter(codename__in=["view_mailing", "view_organization"]))
    client.force_login(reader)
    organization, mailing = club(), draft()
    of_organization = ["save_relationship", "partner_contact", "consent", "withdraw_consent"]
    urls = [
        *(page_of(mailing, name) for name in ["write", "check_again", "send_test", "send", "pause", "download_calls"]),
        *(page_of(mailing, name, 1) for name in ["make_letters", "download_letters", "take_back_letters"]),
        page_of(mailing.recipients.get(), "by_hand"),
        *(page_of(organization, name) for name in of_organization),
    ]
    assert {client.post(url).status_code for url in urls} == {403}
    assert client.get(page_of(mailing, "change")).status_code == 200


@pytest.mark.parametrize(
    ("before", "kind", "after"),
    [("new", "call", "contacted"), ("contacted", "meeting", "in_talks"), ("in_talks", "letter", "in_talks")],
)
def test_logging_moves_the_stage_on_and_sets_the_next_follow_up(admin_client, staff, before, kind, after):
    organization = club(stage=before, follow_up_on=timezone.localdate())
    save_relationship(admin_client, organization, happened=kind)
    organization.refresh_from_db()
    assert (organization.stage, organization.owner, Event.objects.get().kind) == (after, staff, kind)
    assert organization.follow_up_on == timezone.localdate() + timedelta(14)


def test_declining_ends_the_follow_up(admin_client):
    organization = club(follow_up_on=timezone.localdate())
    save_relationship(admin_client, organization, stage="declined", offers=["books"])
    organization.refresh_from_db()
    assert (organization.follow_up_on, organization.offers) == (None, ["books"])
    assert dict(Event.objects.values_list("kind", "code")) == {"interest": "books", "stage": "declined"}


def test_who_replies_becomes_a_partner_contact_until_they_object(admin_client):
    organization = club(mailbox=False)
    form_url = save_relationship(admin_client, organization, happened="reply").url
    person = {"name": "Anne Dupuis", "email": "Anne@Lire.example", "phone": "0470 12 34 56", "basis": "answered"}
    assert "Anne Dupuis" in admin_client.post(form_url, person | {"given_on": timezone.localdate()}, follow=True).text
    assert PartnerContact.objects.values_list("email", "phone").get() == ("anne@lire.example", "+32470123456")
    assert assess_one(organization.pk).reason == "no_mailbox"
    objections.record("mail", values=[email("anne@lire.example")], own_details_only=True)
    assert "Anne Dupuis" not in admin_client.get(page_of(organization, "change")).text


def test_consent_needs_who_when_and_how(admin_client):
    tomorrow = timezone.localdate() + timedelta(1)
    answer = admin_client.post(page_of(club(), "consent"), {"step": "mail", "given_on": tomorrow})
    assert (set(answer.context["form"].errors), Consent.objects.count()) == ({"given_by", "given_on", "how"}, 0)


def test_a_new_country_rule_needs_a_chosen_country_and_starts_cautious(admin_client):
    form = admin_client.get(reverse("admin:organizations_countryrule_add")).context["adminform"].form
    assert next(iter(form.fields["country"].choices))[0] == ""
    assert (form["mail"].value(), form["call"].value()) == ("consent", "consent")


def test_the_home_page_shows_my_due_follow_ups_and_the_funnel(admin_client, staff):
    today = timezone.localdate()
    club("due", owner=staff, follow_up_on=today, stage="in_talks")
    club("later", owner=staff, follow_up_on=today + timedelta(7), stage="in_talks")
    club("theirs", owner=User.objects.create_user("jo"), follow_up_on=today)
    club("restricted", owner=staff, follow_up_on=today, restricted_at=timezone.now(), stage="in_talks")
    text = admin_client.get(reverse("admin:index")).text
    assert [word for word in ("due", "later", "theirs", "restricted") if f"Club {word}" in text] == ["due"]
    assert re.search(r"In talks</a>\s*<progress[^>]* value=.(\d+)", text)[1] == "2"
    mine = admin_client.get(reverse(ORGANIZATIONS), {"owner": staff.pk, "follow_up_on__lte": today})
    assert [row.name for row in mine.context["cl"].result_list] == ["Club due"]
