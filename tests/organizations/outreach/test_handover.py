import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils import translation

from organizations import objections
from organizations.models import Event, Organization
from organizations.models.colleagues import Handover, StaffLanguage
from organizations.models.message import Message
from organizations.outreach.handover import hand_over
from privacy import notices
from privacy.models import Notice
from tests.helpers import make_contact, make_organization, undo

EVERY = Organization.objects.all


@pytest.fixture
def amina(db):
    user = User.objects.create_user("amina", "amina@betfrika.example", "her password", is_staff=True)
    user.groups.set(Group.objects.filter(name="Outreach"))
    return user


@pytest.fixture
def her_client(amina):
    client = Client()
    client.force_login(amina, "django.contrib.auth.backends.ModelBackend")
    return client


def test_only_what_changes_hands_is_logged_and_told_once(amina, her_client, admin_user):
    make_organization("Nobody's", ""), make_organization("Mine", "", owner=admin_user)
    make_organization("Hers", "", owner=amina)
    objections.record("form", organizations=[make_organization("Objected", "")])
    assert [hand_over(EVERY(), amina, admin_user, "Call in March") for _click in range(2)] == [2, 0]
    entries = Event.objects.filter(kind="handover").values_list("organization__name", "code", "text", "user")
    assert set(entries) == {(name, str(amina.pk), "Call in March", admin_user.pk) for name in ("Nobody's", "Mine")}
    assert Organization.objects.get(name="Objected").owner is None

    home = her_client.get("/admin/")
    (told,) = home.context["handovers"]
    assert told.number == 2 and "admin has handed work over to you" in home.text and "Call in March" in home.text
    assert {one.name for one in her_client.get(told.url).context["cl"].result_list} == {"Nobody's", "Mine"}
    assert not Notice.objects.exists()  # there is no mail server


def test_only_the_colleague_can_dismiss_it(amina, her_client, admin_client, admin_user):
    make_organization()
    hand_over(EVERY(), amina, admin_user)
    url = f"/admin/handovers/{Handover.objects.get().pk}/dismiss/"
    admin_client.post(url), her_client.get(url)
    assert her_client.get("/admin/").context["handovers"]
    her_client.post(url)
    assert not her_client.get("/admin/").context["handovers"]


def test_its_note_hides_personal_values_and_goes_with_an_objection(amina, her_client, admin_user):
    organization = make_organization()
    make_contact(organization, "email", "karin@buecherkiste.example", personal=True)
    hand_over(EVERY(), amina, admin_user, "Write to karin@buecherkiste.example")
    assert "Write to •••••" in her_client.get("/admin/").text
    objections.record("form", organizations=[organization])
    assert not her_client.get("/admin/").context["handovers"]


def test_its_note_hides_the_personal_values_of_records_that_it_does_not_name(amina, her_client, admin_user):
    *_named, school, church = (make_organization(f"Library {number}", "", country="BE") for number in range(5))
    make_contact(school, "phone", "+32470123456", personal=True)
    make_contact(church, "address", "Rue des Sorbiers 18, 4000 Liège", personal=True)
    hand_over(EVERY(), amina, admin_user, "Call 0470 12 34 56 or 04 222 33 44. Go to Rue des Sorbiers 18, 4000 Liège")
    (told,) = her_client.get("/admin/").context["handovers"]
    assert told.note.startswith("Call ••••• or 04 222 33 44. Go to •••••")


def test_she_is_told_only_of_what_is_still_hers(amina, her_client, admin_user):
    make_organization("Library", ""), make_organization("School", "")
    hand_over(EVERY(), amina, admin_user)
    hand_over(EVERY().filter(name="School"), admin_user, admin_user)
    (told,) = her_client.get("/admin/").context["handovers"]
    assert (told.number, [one.name for one in her_client.get(told.url).context["cl"].result_list]) == (1, ["Library"])
    hand_over(EVERY(), None, admin_user)
    assert not her_client.get("/admin/").context["handovers"]


def test_one_mail_tells_her_in_her_language_and_names_nobody_else(amina, admin_user, smtp):
    Client(headers={"accept-language": "fr"}).post("/admin/login/", {"username": "amina", "password": "her password"})
    make_organization("Library", ""), make_organization("School", "")
    hand_over(EVERY(), amina, admin_user, "Ask for Karin")
    notice = Notice.objects.get()
    with translation.override("fr"):
        french = translation.gettext("A colleague has handed work over to you")
    assert StaffLanguage.objects.get(user=amina).language == "fr"
    assert notice.recipient == amina.email and notice.subject == french
    assert "2" in notice.body and "Karin" not in notice.body and "Library" not in notice.body
    notices.send_due()
    assert Notice.objects.get().state == Notice.State.SENT


def test_taking_a_record_or_giving_it_up_tells_nobody(admin_user, smtp):
    make_organization()
    assert [hand_over(EVERY(), to, admin_user) for to in (admin_user, None, None)] == [1, 1, 0]
    assert not Handover.objects.exists() and not Notice.objects.exists()


def test_a_waiting_reply_follows_its_record(amina, admin_user):
    reply = Message.objects.create(digest="1", kind="reply", organization=make_organization(owner=admin_user))
    hand_over(EVERY(), amina, admin_user)
    assert [list(Message.objects.to_answer_by(user)) for user in (amina, admin_user)] == [[reply], []]


def test_it_keeps_no_record_of_an_import_that_is_undone(amina, admin_user, load):
    upload = load("name\nLibrary")
    hand_over(EVERY(), amina, admin_user, "Yours")
    undo(upload)
    assert not EVERY().exists()
